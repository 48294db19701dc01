#include "studio/live/adjustments.h"

#include <algorithm>
#include <cmath>

#include "core/encoding.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "core/text.h"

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
    bytes.replace(line + place.column - 1, takeWord(rest).size(), valueText(parameter));
}

void appendDefault(std::string& bytes, const Parameter& parameter) {
    const char* lineEnd = bytes.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    if (!bytes.ends_with('\n')) bytes += lineEnd;
    bytes += fmt::format("// @param {} {}{}", parameter.name, valueText(parameter), lineEnd);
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
        if (isAdjusted(parameter.name)) settings.emplace_back(parameter.name, valueText(parameter));
    }
    return settings;
}

std::string valueText(const Parameter& parameter) {
    const auto* numbers = std::get_if<Numbers>(&parameter.value);
    if (!numbers || !parameter.isColor || parameter.type.arrayLength > 0) return formatSetting(parameter.value);
    std::string hex = "#";
    for (const double channel : *numbers)
        hex += fmt::format("{:02x}", std::lround(std::clamp(channel, 0.0, 1.0) * 255));
    const bool isExact =
        (numbers->size() == 3 || numbers->size() == 4) && settingFor(parameter, hex) == parameter.value;
    return isExact ? hex : formatSetting(parameter.value);
}

size_t writeDefaults(const Adjustments& adjustments, const std::filesystem::path& mainFile) {
    if (extensionOf(mainFile) == ".json") fail("a JSON export has no @param lines; copy the command instead");
    std::map<std::filesystem::path, std::string> files;
    size_t count = 0;
    for (const Parameter& parameter : adjustments.parameters()) {
        if (!adjustments.isAdjusted(parameter.name)) continue;
        const bool hasLine = parameter.location.lineText.find("@param") != std::string::npos;
        const std::filesystem::path path = hasLine ? std::filesystem::path(parameter.location.file) : mainFile;
        if (!files.contains(path)) files[path] = readFile(path, maxSourceBytes);
        (hasLine ? replaceDefault : appendDefault)(files[path], parameter);
        ++count;
    }
    for (const auto& [path, bytes] : files) writeFile(path, bytes);
    return count;
}

std::string renderCommandLine(const std::filesystem::path& file, const ArtworkOptions& artwork,
                              const ExportOptions& exporting) {
    const auto pathWord = [](const std::filesystem::path& path) {
        return shellWord(path.string().starts_with('-') ? "./" + path.string() : path.string());
    };
    std::string line = fmt::format("kiln render {} -o {}", pathWord(file), pathWord(exporting.output));
    const auto add = [&]<typename Value>(std::string_view option, const Value& value, const Value& usual = {}) {
        if (value != usual) line += fmt::format(" {} {}", option, shellWord(fmt::format("{}", value)));
    };
    add("--size", fmt::format("{}x{}", exporting.size.width, exporting.size.height));
    if (exporting.time) line += fmt::format(" --time {}", *exporting.time);
    add("--duration", exporting.duration.value_or(0));
    if (exporting.rate) add("--fps", fmt::format("{}/{}", exporting.rate->numerator, exporting.rate->denominator));
    if (exporting.progress) line += fmt::format(" --progress {}", *exporting.progress);
    add("--scale", exporting.pixelsPerPoint, 1.0);
    if (exporting.mouse) add("--mouse", fmt::format("{},{}", (*exporting.mouse)[0], (*exporting.mouse)[1]));
    add("--samples", exporting.samples.value_or(1), 1);
    add("--shutter", exporting.shutterDegrees);
    add("--loop", exporting.loopSeconds);
    if (exporting.dither) line += " --dither";

    const LoadOptions& load = artwork.load;
    add("--entry", load.entry);
    add("--effect", load.effect);
    add("--dialect", load.dialect);
    for (const std::filesystem::path& folder : load.includeFolders) add("-I", folder.string());
    for (const std::string& macro : load.defines) add("-D", macro);
    add("--media", load.mediaFolder.string());
    add("--audio", artwork.audio.string());
    if (load.sound == SoundPrecision::Single) line += " --sound-precision single";
    if (artwork.kernel.math != Math::Strict)
        line += artwork.kernel.math == Math::Fast ? " --math fast" : " --math portable";
    add("--max-steps", artwork.kernel.maxSteps, defaultMaxSteps);
    for (const auto& [name, path] : artwork.inputs) add("--input", fmt::format("{}={}", name, path));
    for (const auto& [name, value] : artwork.settings) add("--set", fmt::format("{}={}", name, value));
    return line;
}

}  // namespace kiln
