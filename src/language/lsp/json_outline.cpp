#include "language/lsp/json_outline.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace kiln::language {
namespace {

// One that is not closed ends with its line.
size_t endOfString(std::string_view text, size_t quote) {
    size_t at = quote + 1;
    while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
    return at < text.size() && text[at] == '"' ? at + 1 : std::min(at, text.size());
}

}  // namespace

std::vector<JsonEntry> outlineOf(std::string_view text) {
    constexpr std::string_view separators = " \t\n,:{}[]\"";
    std::vector<JsonEntry> entries;
    size_t open = noParent;
    bool awaitsValue = false;
    for (size_t at = 0, end = 0; (at = text.find_first_not_of(" \t\n", end)) != std::string_view::npos;) {
        const char first = text[at];
        end =
            first == '"' ? endOfString(text, at) : std::clamp(text.find_first_of(separators, at), at + 1, text.size());
        std::string_view inside = text.substr(at, end - at);
        if (first == '"')
            inside = inside.substr(1, inside.size() - (inside.size() > 1 && inside.ends_with('"') ? 2 : 1));
        if (first == ',' || first == ':') {
            awaitsValue = first == ':' && !entries.empty() && entries.back().opening == 0;
            if (awaitsValue) entries.back().hasColon = true;
            if (awaitsValue) entries.back().begin = entries.back().end = end;
        } else if (first == '}' || first == ']') {
            awaitsValue = false;
            if (open == noParent) continue;
            entries[open].end = end;
            open = entries[open].parent;
        } else if (!awaitsValue && open != noParent && entries[open].opening == '{' && first != '{' && first != '[') {
            entries.push_back({open, inside, at, end});
        } else {
            JsonEntry& entry =
                std::exchange(awaitsValue, false) ? entries.back() : entries.emplace_back(JsonEntry{open});
            const bool isContainer = first == '{' || first == '[';
            entry.opening = first;
            entry.begin = at;
            entry.end = isContainer ? text.size() + 1 : end;
            entry.text = first == '"' ? inside : "";
            if (isContainer) open = entries.size() - 1;
        }
    }
    return entries;
}

const JsonEntry* entryNamedBy(std::string_view message, const std::vector<JsonEntry>& entries) {
    size_t found = 0;
    const auto descend = [&](std::string_view step) {
        size_t index = 0;
        for (size_t child = found + 1; child < entries.size(); ++child) {
            if (entries[child].parent != found) continue;
            if (step != (entries[found].opening == '[' ? std::to_string(index++) : entries[child].key)) continue;
            found = child;
            return;
        }
    };
    const std::string path = replaceAll(replaceAll(message.substr(0, message.find_first_of(" :")), "]", ""), "[", ".");
    for (const std::string_view step : split(path, '.')) descend(step);
    const size_t name = message.find("\"): ");
    const std::vector<std::string_view> quoted =
        split(message.substr(name == std::string_view::npos ? 0 : name + 1), '"');
    if (quoted.size() > 2) descend(quoted[1]);
    return found == 0 ? nullptr : &entries[found];
}

}  // namespace kiln::language
