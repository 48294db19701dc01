#include "dialect/load.h"

#include "dialect/metal/metal_dialect.h"

namespace kiln {

const std::vector<std::string>& dialectNames() {
    static const std::vector<std::string> names = {"metal"};
    return names;
}

Program loadProgram(const std::filesystem::path& path, const LoadOptions& options) {
    return loadMetalProgram(readSource(path), options);
}

std::vector<Entry> loadEntries(const std::filesystem::path& path, const LoadOptions& options) {
    return loadMetalEntries(readSource(path), options);
}

}  // namespace kiln
