#include "dialect/glsl/source_reader.h"

#include <algorithm>

#include "dialect/glsl/driver_slips.h"
#include "dialect/glsl/glslify.h"
#include "dialect/glsl/three_chunks.h"
#include "glsl/lexer.h"

namespace kiln::glsl {

SourceReader::SourceReader(const std::filesystem::path& shader, const LoadOptions& options)
    : options_(options), folders_(shader, options), files_{shader} {}

std::shared_ptr<const SourceFile> SourceReader::include(const IncludeRequest& request) {
    const std::optional<std::string> chunk = request.isSystem ? threeChunk(request.name) : std::nullopt;
    const std::filesystem::path path = chunk ? "" : folders_.requireModule(request.name, request.from->path);
    const std::string name = chunk ? fmt::format("<{}>", request.name) : path.string();
    std::shared_ptr<const SourceFile>& file = included_[name];
    if (!file) file = std::make_shared<SourceFile>(chunk ? SourceFile{{}, name, *chunk} : readSource(path));
    return file;
}

Preprocessed SourceReader::read(const SourceFiles& files, std::vector<std::string> defines,
                                std::vector<std::string> hostDirectives) {
    defines.insert(defines.end(), options_.defines.begin(), options_.defines.end());
    GlslifyModules modules([&](const std::string& name, const SourceFile& from) {
        return readSource(folders_.requireModule(name, from.path));
    });
    Preprocessed result = preprocess(files, {.defines = std::move(defines),
                                             .include = std::bind_front(&SourceReader::include, this),
                                             .pragma = std::bind_front(&GlslifyModules::obey, &modules),
                                             .prepare = withLoopsUnrolled,
                                             .hostDirectives = std::move(hostDirectives),
                                             .keepsTranscript = options_.onGlslRead != nullptr});
    modules.link(result.tokens);
    result.tokens = withoutSpareDefinitions(std::move(result.tokens));
    for (const SourceFiles& list : {result.includedFiles, files}) {
        for (const auto& file : list) {
            if (!file->path.empty() && std::ranges::count(files_, file->path) == 0) files_.push_back(file->path);
        }
    }
    return result;
}

Preprocessed SourceReader::readFor(const Host& host, const SourceFiles& files,
                                   const std::vector<std::string>& defines) {
    std::vector<std::string> all = host.defines;
    all.insert(all.end(), defines.begin(), defines.end());
    Preprocessed result = read(files, std::move(all), host.directives);
    Tokens& tokens = result.tokens;
    if (host.mendsSlips) tokens = withDriverSlipsMended(std::move(tokens));
    if (host.wrapsBody && !tokens.empty() && std::ranges::count(tokens, "main", &Token::text) == 0) {
        const Tokens opening = lexAt("void main() {", tokens.front());
        tokens.push_back(lexAt("}", tokens.back()).front());
        tokens.insert(tokens.begin(), opening.begin(), opening.end());
    }
    if (options_.onGlslRead) options_.onGlslRead(result);
    return result;
}

}  // namespace kiln::glsl
