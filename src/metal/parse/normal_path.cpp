#include "metal/parse/normal_path.h"

namespace kiln::metal {

std::filesystem::path normalPath(const std::filesystem::path& file) {
    std::error_code ignored;
    const auto realFolder = [&](const std::filesystem::path& path) {
        return weakly_canonical(absolute(path).parent_path(), ignored);
    };
    const std::filesystem::path lexical = file.lexically_normal();
    return realFolder(lexical) == realFolder(file) ? lexical : realFolder(file) / file.filename();
}

}  // namespace kiln::metal
