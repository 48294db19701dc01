// Every file is given to glslang as an include named by its number, so that its output and its messages say which file
// each line is from.

#include "program/preprocess.h"

#include <algorithm>
#include <set>
#include <span>

#include "core/text.h"
#include "core/unicode.h"
#include "program/glslang_log.h"
#include "program/glslang_worker.h"

namespace kiln {
namespace {

constexpr size_t maxIncludeDepth = 64;
constexpr int preprocessorCpuSeconds = 4;
constexpr std::string_view strayMark = "kiln_stray_";

std::string_view directiveOf(std::string_view line) {
    line = trim(line);
    return line.starts_with('#') ? takeWord(line = line.substr(1)) : "";
}

// glslang does not say which character it cannot read, or where. So each run of them becomes a name that holds its
// file's number and its offset, and is an error only if it outlives comments, #if and unused macros.
std::string withStraysMarked(const std::string& text, size_t file) {
    std::string marked;
    for (const std::string_view line : split(text, '\n')) {
        const bool holdsProse = directiveOf(line).starts_with("include") || directiveOf(line) == "error";
        bool followsStray = false;
        for (const char& byte : line) {
            const bool isStray = !holdsProse && static_cast<unsigned char>(byte) >= 0x80;
            if (!isStray) marked += byte;
            if (isStray && !followsStray) marked += fmt::format(" {}{}_{} ", strayMark, file, &byte - text.data());
            followsStray = isStray;
        }
        marked += '\n';
    }
    return marked;
}

void refuseStrays(std::string_view output, const SourceFiles& files) {
    const size_t start = output.find(strayMark);
    if (start == std::string_view::npos) return;
    output.remove_prefix(start + strayMark.size());
    const std::vector<std::string_view> numbers = split(output.substr(0, output.find_first_not_of("0123456789_")), '_');
    const auto below = [](std::string_view digits, size_t limit) -> std::optional<size_t> {
        const double value = parseNumber(digits).value_or(static_cast<double>(limit));
        return value < static_cast<double>(limit) ? std::optional(static_cast<size_t>(value)) : std::nullopt;
    };
    const std::optional<size_t> number = numbers.size() == 2 ? below(numbers[0], files.size()) : std::nullopt;
    if (!number) return;
    const SourceFile& file = *files[*number];
    if (const std::optional<size_t> offset = below(numbers[1], file.text.size())) {
        failAt(file.locateOffset(*offset), "{} is allowed only in a comment",
               describeFirstCharacter(std::string_view(file.text).substr(*offset)));
    }
}

// Keeps every line in its place.
std::string withoutHostDirectives(const std::string& text) {
    std::string kept;
    for (std::string_view line : split(text, '\n')) {
        const std::string_view directive = directiveOf(line);
        // glslViewer and three.js pass over a semicolon after the name.
        if (directive == "include" && trim(line).ends_with(';')) line = line.substr(0, line.rfind(';'));
        const bool isDropped =
            directive == "version" || directive == "extension" || directive == "line" || directive == "pragma";
        kept.append(isDropped ? line.substr(std::min(line.find("/*"), line.size())) : line).push_back('\n');
    }
    return kept;
}

// glslang refuses M() for a macro with one parameter, which browsers take as an empty argument. A macro that expands to
// nothing is put there. `macros` gathers the names of such macros from file to file.
std::string withEmptyArgumentsFilled(const std::string& text, std::set<std::string, std::less<>>& macros) {
    for (std::string_view line : split(text, '\n')) {
        if (takeWord(line) != "#define") continue;
        const size_t open = line.find('(');
        const size_t close = line.find(')');
        if (open > close || close == std::string_view::npos || !isIdentifier(line.substr(0, open))) continue;
        if (isIdentifier(trim(line.substr(open + 1, close - open - 1)))) macros.emplace(line.substr(0, open));
    }
    std::string filled;
    for (size_t at = 0; at < text.size();) {
        const size_t open = std::min(text.find('(', at), text.size() - 1);
        const std::string_view before = trim(std::string_view(text).substr(at, open - at));
        const std::string_view name(std::find_if_not(before.rbegin(), before.rend(), isIdentifierCharacter).base(),
                                    before.end());
        const size_t next = text.find_first_not_of(" \t", open + 1);
        filled.append(text, at, open + 1 - at);
        if (next != std::string::npos && text[next] == ')' && macros.contains(name)) filled += "kiln_nothing";
        at = open + 1;
    }
    return filled;
}

bool saysPragmaOnce(const std::string& text) {
    return std::ranges::any_of(split(text, '\n'), [](std::string_view line) { return trim(line) == "#pragma once"; });
}

// Files are numbered in the order that they are first read.
class NumberedFiles {
public:
    NumberedFiles(SourceFiles files, const IncludeResolver& resolve) : files_(std::move(files)), resolve_(resolve) {}

    const SourceFiles& all() const { return files_; }

    // As a GlslangIncluder.
    std::pair<std::string, std::string> open(const GlslangInclude& include) {
        try {
            if (include.depth > maxIncludeDepth)
                fail("includes nest more than {} deep, or in a circle", maxIncludeDepth);
            const size_t known = files_.size();
            const size_t number = include.depth == 1 ? std::stoul(include.name) : numberOf(include);
            const std::string text = withStraysMarked(withAsciiBlanks(files_[number]->text), number);
            const bool isSpent = include.depth > 1 && number < known && saysPragmaOnce(text);
            // Files that include each other twice double the work at each level.
            bytesRead_ += text.size() + leastBytesOfFile;
            if (bytesRead_ > maxIncludedBytes) fail("the includes expand to too much text");
            return {std::to_string(number),
                    isSpent ? "\n" : withEmptyArgumentsFilled(withoutHostDirectives(text), macros_)};
        } catch (const Error& error) {
            return {"", error.diagnostics().front().message};
        }
    }

private:
    static constexpr size_t maxIncludedBytes = size_t{256} << 20;
    static constexpr size_t leastBytesOfFile = 4096;

    size_t numberOf(const GlslangInclude& include) {
        SourceFile file = resolve_({include.name, include.isSystem, files_.at(std::stoul(include.from))});
        const auto known = std::ranges::find_if(
            files_, [&](const auto& other) { return other->path == file.path && other->name == file.name; });
        if (known != files_.end()) return known - files_.begin();
        files_.push_back(std::make_shared<SourceFile>(std::move(file)));
        return files_.size() - 1;
    }

    SourceFiles files_;
    const IncludeResolver& resolve_;
    std::set<std::string, std::less<>> macros_;
    size_t bytesRead_ = 0;
};

std::string mainText(size_t fileCount, const std::vector<std::string>& defines) {
    // The second extension allows macros such as GL_ES to be defined.
    std::string text = fmt::format(
        "#version {}\n#extension GL_GOOGLE_include_directive : require\n"
        "#extension GL_EXT_spirv_intrinsics : enable\n#undef VULKAN\n#define kiln_nothing\n",
        glslVersion);
    for (const std::string& define : defines) {
        const size_t sign = std::min(define.find('='), define.size());
        text += fmt::format("#undef {0}\n#define {0} {1}\n", define.substr(0, sign),
                            sign < define.size() ? define.substr(sign + 1) : "1");
    }
    for (size_t i = 0; i < fileCount; ++i) text += fmt::format("#include \"{}\"\n", i);
    return text;
}

std::shared_ptr<const SourceFile> fileNamed(std::string_view number, const SourceFiles& files) {
    const std::optional<double> index = parseNumber(number);
    return index ? files.at(static_cast<size_t>(*index)) : nullptr;
}

// glslang writes each token on the line that it came from, and `#line N "FILE"` where the file changes.
GlslText readOutput(std::span<const std::string_view> lines, const SourceFiles& files) {
    GlslText glsl;
    std::shared_ptr<const SourceFile> file;
    int number = 0;
    for (const std::string_view line : lines) {
        std::string_view rest = line;
        if (takeWord(rest) == "#line") {
            number = static_cast<int>(parseNumber(takeWord(rest)).value_or(1));
            file = fileNamed(replaceAll(rest, "\"", ""), files);
            continue;
        }
        if (file && !trim(line).empty() && !trim(line).starts_with('#')) glsl.appendWritten(line, file, number);
        ++number;
    }
    return glsl;
}

}  // namespace

Preprocessed preprocess(const SourceFiles& files, const std::vector<std::string>& defines,
                        const IncludeResolver& resolve) {
    NumberedFiles numbered(files, resolve);
    const std::string text = mainText(files.size(), defines);
    const std::string tooLarge =
        fmt::format("the macros and includes of '{}' expand to too much text", files.back()->name);
    const auto [succeeded, body] = runGlslang(GlslangTask::Preprocess, text, preprocessorCpuSeconds, tooLarge,
                                              std::bind_front(&NumberedFiles::open, &numbered));
    if (body.size() > maxSourceBytes) throw Error(tooLarge);

    refuseStrays(body, numbered.all());
    if (!succeeded) {
        const GlslangMessage message = readGlslangErrors(body).front();
        const auto file = fileNamed(message.file, numbered.all());
        throw Error({diagnosticAt(file ? file->locate(message.line) : Location{files.back()->name}, message)});
    }
    Preprocessed result{readOutput(split(body, '\n'), numbered.all())};
    for (const auto& file : std::span(numbered.all()).subspan(files.size())) {
        if (!file->path.empty()) result.includedFiles.push_back(file->path);
    }
    return result;
}

}  // namespace kiln
