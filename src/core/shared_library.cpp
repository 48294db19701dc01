#include "core/shared_library.h"

#include <dlfcn.h>

#include "core/diagnostic.h"

namespace kiln {

SharedLibrary::SharedLibrary(const char* fileName, const std::string& whenMissing)
    : handle_(dlopen(fileName, RTLD_NOW | RTLD_LOCAL)) {
    if (!handle_) fail("{} ({})", whenMissing, dlerror());
}

void* SharedLibrary::address(const char* name) const {
    void* function = dlsym(handle_, name);
    if (!function) fail("a library is older than Kiln needs: {}", dlerror());
    return function;
}

}  // namespace kiln
