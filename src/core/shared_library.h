#pragma once

#include <string>

namespace kiln {

// A library that is loaded at its first use, because loading it with the program would slow every start. It stays
// loaded.
class SharedLibrary {
public:
    // `whenMissing` begins the error if it cannot be loaded.
    SharedLibrary(const char* fileName, const std::string& whenMissing);

    template <typename Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(address(name));
    }

private:
    void* address(const char* name) const;

    void* handle_;
};

// The function `name` of `library`, with the type that its header declares.
#define KILN_FUNCTION_OF(library, name) (library).find<decltype(name)>(#name)

}  // namespace kiln
