#include "program/spirv/module.h"
#include "publish/translate/translate.h"

namespace kiln {
namespace {

// Kiln runs a pass as a kernel, where its output needs no location. A graphics pipeline wants one.
std::string bytesOf(const Pass& pass) {
    spirv::Module module(pass.spirv);
    for (const spirv::Instruction& each : module.globals()) {
        const bool isOutput = each.op == spv::OpVariable && each.operands[0] == spv::StorageClassOutput;
        if (!isOutput || module.decoration(each.result, spv::DecorationLocation)) continue;
        module.decorate(each.result, spv::DecorationLocation, {0});
    }
    const spirv::Words words = module.words();
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

}  // namespace

std::filesystem::path companionPath(const std::filesystem::path& output, std::string_view part) {
    if (output == "-") failUsage("this shader becomes several files, so the output cannot be -");
    return std::filesystem::path(output).replace_extension(fmt::format("{}{}", part, output.extension().string()));
}

TranslatedFiles translateToSpirv(const Program& program, const std::filesystem::path& output) {
    TranslatedFiles files = {{output, bytesOf(program.passes.back())}};
    for (size_t i = 0; i + 1 < program.passes.size(); ++i) {
        files.push_back({companionPath(output, fmt::format("pass-{}", i + 1)), bytesOf(program.passes[i])});
    }
    if (program.sound && output != "-") files.push_back({companionPath(output, "sound"), bytesOf(program.sound->pass)});
    return files;
}

}  // namespace kiln
