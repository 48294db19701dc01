#include "media/numbered_path.h"

#include <fmt/format.h>

#include <charconv>

namespace kiln {
namespace {

struct NumberField {
    size_t begin = 0;
    size_t end = 0;
    int digits = 0;
};

std::optional<NumberField> findNumberField(const std::string& name) {
    for (size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const size_t end = name.find_first_not_of("0123456789", at + 1);
        const std::string digits = name.substr(at + 1, end - at - 1);
        // "%20d" is more likely an escaped space.
        const bool isField = digits.size() <= 1 || (digits[0] == '0' && digits.size() <= 3);
        if (end != std::string::npos && name[end] == 'd' && isField)
            return NumberField{at, end + 1, std::stoi("0" + digits)};
    }
    return std::nullopt;
}

}  // namespace

bool hasNumberField(const std::filesystem::path& path) {
    return findNumberField(path.filename()).has_value();
}

std::filesystem::path numberedPath(const std::filesystem::path& pattern, int64_t frame) {
    std::string name = pattern.filename();
    const NumberField field = *findNumberField(name);
    name.replace(field.begin, field.end - field.begin, fmt::format("{:0{}}", frame, std::max(field.digits, 1)));
    return pattern.parent_path() / name;
}

std::optional<int64_t> numberInName(const std::filesystem::path& pattern, const std::string& name) {
    const std::string form = pattern.filename();
    const NumberField field = *findNumberField(form);
    const size_t tail = form.size() - field.end;
    if (name.size() <= field.begin + tail) return std::nullopt;
    int64_t number = -1;
    std::from_chars(&name[field.begin], &name[name.size() - tail], number);
    return number >= 0 && numberedPath(pattern, number).filename() == name ? std::optional(number) : std::nullopt;
}

}  // namespace kiln
