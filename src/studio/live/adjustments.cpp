#include "studio/live/adjustments.h"

#include <algorithm>

#include "core/named.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "core/text.h"
#include "dialect/directives.h"
#include "program/chain.h"

namespace kiln {
namespace {

// Where a line starts in a file as it was saved, with whichever line ends.
size_t startOfLine(std::string_view bytes, int line) {
    size_t at = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (; line > 1 && at < bytes.size(); --line) {
        at = std::min(bytes.find_first_of("\r\n", at), bytes.size());
        at += bytes.substr(at).starts_with("\r\n") ? 2 : 1;
    }
    return std::min(at, bytes.size());
}

void replaceDefault(std::string& bytes, const Parameter& parameter) {
    const Location& place = parameter.location;
    const size_t line = startOfLine(bytes, place.line);
    if (bytes.compare(line, place.lineText.size(), place.lineText) != 0) {
        fail("line {} of '{}' has changed since it was loaded, so nothing was written", place.line, place.file);
    }
    std::string_view rest = std::string_view(place.lineText).substr(place.column - 1);
    bytes.replace(line + place.column - 1, takeWord(rest).size(), formatValue(parameter));
}

void appendDefault(std::string& bytes, const Parameter& parameter) {
    const char* lineEnd = bytes.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    if (!bytes.ends_with('\n')) bytes += lineEnd;
    bytes +=
        fmt::format("// @param {} {}{}", nameInStage(parameter.name, parameter.stage), formatValue(parameter), lineEnd);
}

// The file may have gained the same line since it was loaded, and @param cannot name every uniform.
void checkDirectives(const std::filesystem::path& path, const std::string& bytes) {
    try {
        readDirectives({path, path, withUnixLineEnds(bytes)}, true);
    } catch (const Error& error) {
        const Diagnostic& fault = error.diagnostics().front();
        fail("nothing was written, since '{}' would not load with the line `{}`: {}", path.filename().string(),
             trim(fault.location.lineText), fault.message);
    }
}

}  // namespace

void Adjustments::rebase(std::vector<Parameter> defaults, bool isSameFile) {
    parameters_ = defaults;
    for (Parameter& parameter : parameters_) {
        const Parameter* before = findNamed(defaults_, parameter.name);
        if (isSameFile && before && before->value != parameter.value) texts_.erase(parameter.name);
        if (!texts_.contains(parameter.name)) continue;
        try {
            parameter.value = settingFor(parameter, texts_[parameter.name]);
        } catch (const Error&) {
            // Its type has changed.
            texts_.erase(parameter.name);
        }
    }
    defaults_ = std::move(defaults);
}

bool Adjustments::isAdjusted(const std::string& name) const {
    return findNamed(parameters_, name)->value != findNamed(defaults_, name)->value;
}

void Adjustments::set(const std::string& name, Setting value) {
    Parameter& parameter = *findNamed(parameters_, name);
    parameter.value = std::move(value);
    texts_[name] = formatSetting(parameter.value);
}

void Adjustments::setFromText(const std::string& name, std::string_view text) {
    const Parameter* parameter = findNamed(parameters_, name);
    if (!parameter) fail("no parameter is named '{}'{}", name, suggestion(name, namesOf(parameters_)));
    set(name, settingFor(*parameter, text));
}

void Adjustments::reset(const std::string& name) {
    findNamed(parameters_, name)->value = findNamed(defaults_, name)->value;
    texts_.erase(name);
}

std::vector<std::pair<std::string, std::string>> Adjustments::settings() const {
    std::vector<std::pair<std::string, std::string>> settings;
    for (const Parameter& parameter : parameters_) {
        if (isAdjusted(parameter.name)) settings.emplace_back(parameter.name, formatValue(parameter));
    }
    return settings;
}

std::vector<std::string> writeDefaults(const Adjustments& adjustments, const std::vector<Stage>& stages) {
    std::map<std::filesystem::path, std::string> files;
    for (const Parameter& parameter : adjustments.parameters()) {
        if (!adjustments.isAdjusted(parameter.name)) continue;
        const std::filesystem::path& mainFile = stages.at(parameter.stage).file;
        if (extensionOf(mainFile) == ".json") fail("a JSON export has no @param lines; copy the command instead");
        const std::string_view name = nameInStage(parameter.name, parameter.stage);
        const auto sharesLine = [&](const Parameter& other) {
            return equivalent(stages[other.stage].file, mainFile) && nameInStage(other.name, other.stage) == name;
        };
        if (std::ranges::count_if(adjustments.parameters(), sharesLine) > 1)
            fail("one @param line of '{}' would set '{}' in two stages; copy the command instead",
                 mainFile.filename().string(), name);
        const bool hasLine = parameter.location.lineText.find("@param") != std::string::npos;
        const std::filesystem::path path = hasLine ? std::filesystem::path(parameter.location.file) : mainFile;
        if (!files.contains(path)) files[path] = readFile(path, maxSourceBytes);
        (hasLine ? replaceDefault : appendDefault)(files[path], parameter);
    }
    for (const auto& [path, bytes] : files) checkDirectives(path, bytes);
    std::vector<std::string> names;
    for (const auto& [path, bytes] : files) {
        writeFile(path, bytes);
        names.push_back(path.filename());
    }
    return names;
}

}  // namespace kiln
