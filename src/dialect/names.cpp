#include "dialect/names.h"

#include "core/text.h"
#include "dialect/embedded.h"

namespace kiln {

std::string_view sourceForName(std::string_view language, std::string_view plainName, int components) {
    for (std::string_view line : split(embedded::names_txt, '\n')) {
        if (const std::string_view languages = takeWord(line); languages != "both" && languages != language) continue;
        if (takeWord(line).find(static_cast<char>('0' + components)) == std::string_view::npos) continue;
        const std::string_view source = takeWord(line);
        while (!line.empty()) {
            if (takeWord(line) == plainName) return source;
        }
    }
    return {};
}

}  // namespace kiln
