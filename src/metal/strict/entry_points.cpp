// What a host can call. SwiftUI's part follows Apple's documentation of Shader and Shader.Argument.
#include <algorithm>

#include "metal/lower/type_table.h"
#include "metal/parse/core_image.h"
#include "metal/strict/rules.h"

namespace kiln::metal {
namespace {

std::string passableInstead(const std::string& type) {
    if (type == "bool") return "take a 'float', and compare it with 0";
    const char lanes = type.back();
    if (type.find_first_of("<*[") == std::string::npos && type.size() > 2 && type[type.size() - 2] != 'x') {
        if (lanes >= '2' && lanes <= '4') return fmt::format("take a 'float{}', and convert it", lanes);
        if (type == "half" || type.ends_with("int") || type.ends_with("short")) return "take a 'float', and convert it";
    }
    if (type.starts_with("texture")) return "an Image arrives as 'texture2d<half>'";
    if (type == "sampler") return "declare a 'constexpr sampler' in the function";
    return "take its numbers one by one, or as 'device const void* data, int size'";
}

}  // namespace

void checkStitchable(Findings& findings, const clang::FunctionDecl& function) {
    if (isCoreImageKernel(function, findings.unit())) return;
    const llvm::ArrayRef<clang::ParmVarDecl*> parameters = function.parameters();
    const auto typeAt = [&](size_t i) {
        return i < parameters.size() ? findings.nameOf(parameters[i]->getType()) : "";
    };
    // Metal's own function stitching uses the attribute too, for functions of any form.
    if (typeAt(0) != "float2") return;
    if (const std::string result = findings.nameOf(function.getReturnType()); result != "half4" && result != "float2") {
        findings.add(function.getLocation(),
                     fmt::format("SwiftUI cannot take a '{}' from a shader; return 'half4' for a colour, or 'float2' "
                                 "for a position",
                                 result));
    }
    int images = 0;
    for (size_t i = typeAt(1) == "SwiftUI::Layer" ? 2 : 1; i < parameters.size(); ++i) {
        const clang::ParmVarDecl& parameter = *parameters[i];
        const std::string type = typeAt(i);
        const std::string name = parameter.getNameAsString();
        const auto refuse = [&](const std::string& why) { findings.add(parameter.getLocation(), why); };
        if (parameter.getType()->isPointerType()) {
            if (typeAt(++i) != "int" || writtenAddressSpaceOf(findings.unit(), parameter) == "thread")
                refuse(fmt::format("Swift passes an array as 'device const {} {}, int count'",
                                   type.substr(type.starts_with("const ") ? 6 : 0), name));
        } else if (parameter.getType()->isReferenceType()) {
            refuse(fmt::format("Swift cannot pass '{}' by reference; take it by value", name));
        } else if (type.starts_with("texture2d<half")) {
            if (++images > 1) refuse("SwiftUI passes only one Image to a shader; make one of them the layer");
        } else if (type != "float" && type != "float2" && type != "float3" && type != "float4" && type != "half4") {
            refuse(fmt::format("Swift cannot pass '{}' as '{}'; {}", name, type, passableInstead(type)));
        }
    }
}

void checkEpisodeFunction(Findings& findings, const clang::FunctionDecl& function) {
    if (!function.getIdentifier() || (function.getName() != "shade" && function.getName() != "sound") ||
        function.isReferenced())
        return;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        const std::string type = findings.nameOf(parameter->getType());
        const std::string space = writtenAddressSpaceOf(findings.unit(), *parameter);
        if (!parameter->getType()->isReferenceType() || (type != "Uniforms" && type != "Params") || space.empty() ||
            space == "constant")
            continue;
        findings.add(parameter->getLocation(),
                     fmt::format("an episode's {0} are in the 'constant' address space; write 'constant {0}&'", type));
    }
}

}  // namespace kiln::metal
