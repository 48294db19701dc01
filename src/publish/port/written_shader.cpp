#include "publish/port/written_shader.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/modernize.h"

namespace kiln::port {
namespace {

void appendRead(glsl::Preprocessed& whole, glsl::Preprocessed part) {
    for (glsl::Token& token : part.tokens) {
        if (token.spelling > 0) token.spelling += static_cast<uint32_t>(whole.transcript.size());
    }
    std::ranges::move(part.tokens, std::back_inserter(whole.tokens));
    std::ranges::move(part.transcript, std::back_inserter(whole.transcript));
}

void appendHostCode(glsl::Preprocessed& whole, std::string text) {
    const auto file = std::make_shared<const SourceFile>(SourceFile{{}, "the host's code", std::move(text)});
    appendRead(whole, glsl::preprocess({file}, {.keepsTranscript = true}));
}

// The body of its `main` will be the end of the entry point, where it is indented again.
std::string asWrapper(const std::string& code) {
    const size_t start = code.rfind("void main()");
    std::string wrapper = replaceAll(code.substr(start), "void main()", fmt::format("void {}()", wrapperName));
    wrapper = replaceAll(replaceAll(wrapper, "    kiln_output = vec4(0.0);\n", ""), "gl_FragCoord.xy", pixelName);
    if (wrapper.find("kiln_uv") == wrapper.rfind("kiln_uv"))
        wrapper = replaceAll(wrapper, fmt::format("    vec2 kiln_uv = {} / kiln_size;\n", pixelName), "");
    return code.substr(0, start) + replaceAll(wrapper, "\n    ", "\n");
}

}  // namespace

glsl::Preprocessed writtenShaderOf(const Pass& pass, const std::vector<glsl::Preprocessed>& reads) {
    std::string before;
    std::string after;
    std::set<const SourceFile*> files;
    int number = 0;
    for (const std::string_view line : split(pass.glsl.text(), '\n')) {
        if (pass.glsl.isWrittenByUser(++number)) {
            files.insert(pass.glsl.placeAt(number, 1).file.get());
        } else {
            (files.empty() ? before : after).append(line).push_back('\n');
        }
    }
    const auto read = std::find_if(reads.rbegin(), reads.rend(), [&](const glsl::Preprocessed& each) {
        std::set<const SourceFile*> missing = files;
        for (const glsl::Token& token : each.tokens) missing.erase(token.place.file.get());
        return !files.empty() && missing.empty();
    });

    glsl::Preprocessed whole;
    appendHostCode(whole,
                   fmt::format("uniform vec2 {};\nuniform vec4 gl_FragCoord;\nbool {};\n", pixelName, discardedName));
    if (read == reads.rend()) {
        appendHostCode(whole, asWrapper(pass.glsl.text()));
        return whole;
    }
    appendHostCode(whole, glsl::withWrittenNames(before));
    appendRead(whole, *read);
    appendHostCode(whole, glsl::withWrittenNames(asWrapper(after)));
    return whole;
}

}  // namespace kiln::port
