#include "studio/live/write_back.h"

#include <algorithm>

#include "core/output_file.h"
#include "core/text.h"
#include "dialect/timeline_directives.h"
#include "program/animation.h"
#include "program/chain.h"
#include "studio/failure.h"

namespace kiln {
namespace {

// A file as it was saved, with whichever line ends, and the edits to make to it. Lines count as they were read.
class DirectiveFile {
public:
    explicit DirectiveFile(const std::filesystem::path& path)
        : source(readSource(path)), bytes_(readFile(path, maxSourceBytes)) {
        starts_.push_back(bytes_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        for (size_t at = bytes_.find_first_of("\r\n"); at != std::string::npos; at = bytes_.find_first_of("\r\n", at)) {
            const size_t length = bytes_.compare(at, 2, "\r\n") == 0 ? 2 : 1;
            if (starts_.size() == 1) lineEnd_ = bytes_.substr(at, length);
            starts_.push_back(at += length);
        }
    }

    // From one place up to `length` bytes after another.
    void replace(const Location& from, const Location& to, size_t length, const std::string& text) {
        edit(offsetOf(from), offsetOf(to) + length, text);
    }

    void removeLines(int first, int last) { edit(startOf(first), startOf(last + 1), ""); }

    // 0 is the end of the file.
    void addLineAfter(int line, const std::string& text) {
        const size_t at = line == 0 ? bytes_.size() : startOf(line + 1);
        const bool lacksEnd = at == bytes_.size() && at != starts_.back() && !std::exchange(hasAddedEnd_, true);
        edit(at, at, (lacksEnd ? "\n" : "") + text + "\n");
    }

    std::string edited() const {
        std::string result;
        size_t done = 0;
        for (const auto& [range, text] : edits_) {
            result += bytes_.substr(done, range.first - done) + text;
            done = range.second;
        }
        return result + bytes_.substr(done);
    }

    const SourceFile source;

private:
    void edit(size_t begin, size_t end, const std::string& text) {
        edits_[{begin, end}] += replaceAll(text, "\n", lineEnd_);
    }

    size_t startOf(int line) const { return line <= std::ssize(starts_) ? starts_[line - 1] : bytes_.size(); }

    size_t offsetOf(const Location& place) const {
        if (bytes_.compare(startOf(place.line), place.lineText.size(), place.lineText) != 0)
            fail("line {} of '{}' has changed since it was loaded, so nothing was written", place.line, place.file);
        return startOf(place.line) + place.column - 1;
    }

    std::string bytes_;
    std::string lineEnd_ = "\n";
    std::vector<size_t> starts_;
    // What takes the place of each range of bytes.
    std::map<std::pair<size_t, size_t>, std::string> edits_;
    bool hasAddedEnd_ = false;
};

// Long lists of keys go on in further comment lines, which they may within brackets.
std::string wrappedAsComment(std::string_view text, size_t column) {
    constexpr size_t widest = 116;
    constexpr std::string_view indent = "//     ";
    std::string result;
    int depth = 0;
    while (!text.empty()) {
        const std::string_view item = text.substr(0, std::min(text.find(", "), text.size() - 1) + 2);
        if (depth > 0 && column + item.size() > widest) {
            result.back() = '\n';
            result += indent;
            column = indent.size();
        }
        for (const char letter : item) depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
        result += item;
        column += item.size();
        text.remove_prefix(item.size());
    }
    return result;
}

class WriteBack {
public:
    WriteBack(const Adjustments& adjustments, const std::vector<Stage>& stages)
        : adjustments_(adjustments), stages_(stages) {
        for (const Parameter& parameter : adjustments.parameters()) {
            const Parameter& original = *findNamed(adjustments.defaults().parameters, parameter.name);
            if (parameter.value != original.value) writeValue(parameter);
            if (!hasSameAnimation(parameter, original)) writeAnimation(parameter, original);
            if (parameter.midi != original.midi) writeMidi(parameter);
        }
        if (adjustments.taps() != adjustments.defaults().taps) writeTaps();
    }

    std::map<std::filesystem::path, DirectiveFile> files;

private:
    static std::string ownName(const Parameter& parameter) {
        return std::string(nameInStage(parameter.name, parameter.stage));
    }
    static bool hasLine(const Parameter& parameter) {
        return parameter.location.lineText.find("@param") != std::string::npos;
    }

    DirectiveFile& open(const std::filesystem::path& path) {
        if (extensionOf(path) == ".json") fail("a JSON export has no @param lines; copy the command instead");
        if (extensionOf(path) == ".kiln") fail("a scene is saved from kiln edit; copy the command instead");
        return files.try_emplace(path, path).first->second;
    }

    DirectiveFile& fileOf(const Parameter& parameter) {
        const std::filesystem::path& path = stages_.at(parameter.stage).file;
        const auto sharesLine = [&](const Parameter& other) {
            return equivalent(stages_[other.stage].file, path) && ownName(other) == ownName(parameter);
        };
        if (std::ranges::count_if(adjustments_.parameters(), sharesLine) > 1)
            fail("one @param line of '{}' would set '{}' in two stages; copy the command instead",
                 path.filename().string(), ownName(parameter));
        return open(path);
    }

    void addLineFor(const Parameter& parameter, const std::string& text) {
        DirectiveFile& file = fileOf(parameter);
        file.addLineAfter(
            hasLine(parameter) && parameter.location.file == file.source.name ? parameter.location.line : 0, text);
    }

    void writeValue(const Parameter& parameter) {
        DirectiveFile& own = fileOf(parameter);
        if (!hasLine(parameter))
            return own.addLineAfter(0, fmt::format("// @param {} {}", ownName(parameter), formatValue(parameter)));
        const Location& place = parameter.location;
        std::string_view rest = std::string_view(place.lineText).substr(place.column - 1);
        open(place.file).replace(place, place, takeWord(rest).size(), formatValue(parameter));
    }

    std::string textInStage(const Parameter& parameter) const {
        Expression animation = *parameter.animation;
        forEachNode(animation, [&](Expression& node) {
            if (node.kind != Expression::Kind::Name) return;
            const Parameter& read = *findNamed(adjustments_.parameters(), node.name);
            if (read.stage != parameter.stage)
                fail("'{}' follows '{}' of another stage, which @animate cannot name; copy the command instead",
                     parameter.name, read.name);
            node.name = ownName(read);
        });
        return format(animation);
    }

    void writeAnimation(const Parameter& parameter, const Parameter& original) {
        DirectiveFile& file = fileOf(parameter);
        const std::vector<AnimateDirective> directives = findAnimateDirectives(file.source);
        const AnimateDirective* directive = findNamed(directives, ownName(parameter));
        Parameter onDisk;
        const Failure isBroken = attempt([&] {
            if (directive)
                onDisk.animation = std::make_shared<Expression>(
                    parseAnimate(*directive, adjustments_.defaults().parameters, original));
        });
        if (isBroken || !hasSameAnimation(onDisk, original))
            fail("the @animate line of '{}' has changed since it was loaded, so nothing was written", parameter.name);

        if (!directive) {
            const std::string head = fmt::format("// @animate {} = ", ownName(parameter));
            return addLineFor(parameter, head + wrappedAsComment(textInStage(parameter), head.size()));
        }
        const Location& first = directive->lines.front().second;
        const auto& [lastText, last] = directive->lines.back();
        if (!parameter.animation) return file.removeLines(first.line, last.line);
        file.replace(first, last, lastText.size(), wrappedAsComment(textInStage(parameter), first.column));
    }

    void writeMidi(const Parameter& parameter) {
        DirectiveFile& file = fileOf(parameter);
        for (const Directive& directive : findDirectives(file.source)) {
            std::string_view rest = directive.text;
            if (directive.name == "midi" && takeWord(rest) == ownName(parameter))
                file.removeLines(directive.location.line, directive.location.line);
        }
        if (!parameter.midi) return;
        const auto [controller, channel] = *parameter.midi;
        addLineFor(parameter, fmt::format("// @midi {} {}{}", ownName(parameter), controller,
                                          channel > 0 ? fmt::format(" {}", channel) : ""));
    }

    void writeTaps() {
        constexpr size_t toALine = 12;
        DirectiveFile& file = open(stages_.front().file);
        int lastLine = 0;
        for (const Directive& directive : findGraphDirectives(file.source)) {
            if (directive.name != "taps" || !parseTaps(directive.text)) continue;
            lastLine = directive.location.line;
            file.removeLines(lastLine, lastLine);
        }
        const std::vector<double>& taps = adjustments_.taps();
        for (size_t first = 0; first < taps.size(); first += toALine) {
            std::string line = "// @taps";
            for (size_t i = first; i < std::min(first + toALine, taps.size()); ++i) line += fmt::format(" {}", taps[i]);
            file.addLineAfter(lastLine, line);
        }
    }

    const Adjustments& adjustments_;
    const std::vector<Stage>& stages_;
};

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

std::vector<std::string> writeDefaults(const Adjustments& adjustments, const std::vector<Stage>& stages) {
    WriteBack writeBack(adjustments, stages);
    std::map<std::filesystem::path, std::string> contents;
    for (auto& [path, file] : writeBack.files) checkDirectives(path, contents[path] = file.edited());
    std::vector<std::string> names;
    for (const auto& [path, bytes] : contents) {
        writeFile(path, bytes);
        names.push_back(path.filename());
    }
    return names;
}

}  // namespace kiln
