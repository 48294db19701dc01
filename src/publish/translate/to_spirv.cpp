#include "publish/translate/translate.h"

namespace kiln {

std::filesystem::path companionPath(const std::filesystem::path& output, std::string_view part) {
    if (output == "-") failUsage("this shader becomes several files, so the output cannot be -");
    return std::filesystem::path(output).replace_extension(fmt::format("{}{}", part, output.extension().string()));
}

TranslatedFiles translateToSpirv(const Program& program, const std::filesystem::path& output) {
    const auto bytesOf = [](const Pass& pass) {
        return std::string(reinterpret_cast<const char*>(pass.spirv.data()), pass.spirv.size() * sizeof(uint32_t));
    };
    TranslatedFiles files = {{output, bytesOf(program.passes.back())}};
    for (size_t i = 0; i + 1 < program.passes.size(); ++i) {
        files.push_back({companionPath(output, fmt::format("pass-{}", i + 1)), bytesOf(program.passes[i])});
    }
    if (program.sound && output != "-") files.push_back({companionPath(output, "sound"), bytesOf(program.sound->pass)});
    return files;
}

}  // namespace kiln
