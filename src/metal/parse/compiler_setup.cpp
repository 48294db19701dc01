#include "metal/parse/compiler_setup.h"

#include <clang/Basic/Builtins.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/ParseAST.h>
#include <clang/Serialization/ASTWriter.h>
#include <clang/Serialization/InMemoryModuleCache.h>

#include <atomic>

#include "core/unsaved_text.h"
#include "metal/parse/prelude.h"

namespace kiln::metal {
namespace {

constexpr const char* precompiledFile = "/<kiln>/prelude.pch";

std::string precompilePrelude() {
    const SourceFile empty{"/<kiln>/empty.metal"};
    clang::IgnoringDiagConsumer silence;
    clang::CompilerInstance compiler;
    compiler.createDiagnostics(&silence, false);
    configureForMetal(compiler, false);
    supplyFiles(compiler, empty, {});
    compiler.getPreprocessorOpts().Includes = {preludeFiles()[0].path};
    clang::Preprocessor& preprocessor = startPreprocessor(compiler, empty);
    preprocessor.getBuiltinInfo().initializeBuiltins(preprocessor.getIdentifierTable(), compiler.getLangOpts());
    compiler.createASTContext();
    const auto buffer = std::make_shared<clang::PCHBuffer>();
    compiler.setASTConsumer(
        std::make_unique<clang::PCHGenerator>(preprocessor, compiler.getModuleCache(), precompiledFile, "", buffer,
                                              llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>()));
    compiler.createSema(clang::TU_Complete, nullptr);
    clang::ParseAST(compiler.getSema());
    return {buffer->Data.begin(), buffer->Data.end()};
}

}  // namespace

void configureForMetal(clang::CompilerInstance& compiler, bool withAddressSpaces) {
    // The target only fixes the sizes of types, which on this one are Metal's.
    std::vector<const char*> arguments = {"-triple",
                                          "x86_64-unknown-linux-gnu",
                                          "-x",
                                          "c++",
                                          "-std=c++17",
                                          "-undef",
                                          "-fno-builtin",
                                          "-nostdsysteminc",
                                          "-nobuiltininc",
                                          "-cl-single-precision-constant",
                                          "-ftemplate-depth=256",
                                          "-fno-elide-type",
                                          "-w",
                                          "-Wno-c++11-narrowing",
                                          "-Wno-elaborated-enum-base",
                                          "-Wno-invalid-constexpr",
                                          "-Wno-register"};
    if (withAddressSpaces) arguments.insert(arguments.end(), {"-fsycl-is-device", "-D__KILN_ADDRESS_SPACES"});
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics());
    clang::ProcessWarningOptions(compiler.getDiagnostics(), compiler.getDiagnosticOpts());

    for (const std::string& macro : swizzleMacros()) compiler.getPreprocessorOpts().addMacroDef(macro);
}

void searchIn(clang::CompilerInstance& compiler, const std::vector<std::filesystem::path>& folders) {
    for (const std::filesystem::path& folder : folders)
        compiler.getHeaderSearchOpts().AddPath(folder.string(), clang::frontend::Angled, false, true);
}

void supplyFiles(clang::CompilerInstance& compiler, const SourceFile& source, const ParseOptions& options) {
    clang::PreprocessorOptions& preprocessor = compiler.getPreprocessorOpts();
    const auto supply = [&](const std::string& path, std::string_view text) {
        preprocessor.addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
    };
    const std::vector<PreludeFile> prelude = preludeFiles();
    for (const PreludeFile& file : prelude) supply(file.path, file.text);
    for (const PreludeFile& file : appleHeaders()) supply(file.path, file.text);
    compiler.getHeaderSearchOpts().AddPath(appleHeaderFolder, clang::frontend::System, false, true);

    std::string host;
    for (const ParseOptions::HostLine& line : options.hostLines) host += line.text + "\n";
    // After the prelude, whose own names they would otherwise replace.
    for (const std::string& define : options.defines) {
        const size_t sign = define.find('=');
        host += fmt::format("#define {} {}\n", define.substr(0, sign),
                            sign == std::string::npos ? "1" : define.substr(sign + 1));
    }
    supply(hostFile, host);
    if (const std::shared_ptr<const UnsavedTexts> texts = unsavedTexts(); texts && !source.text.empty()) {
        for (const auto& [path, text] : *texts) {
            if (path != source.path) supply(path.string(), text);
        }
    }
    supply(source.path.string(), source.text);
    preprocessor.Includes = {prelude[0].path, hostFile};
}

clang::Preprocessor& startPreprocessor(clang::CompilerInstance& compiler, const SourceFile& source) {
    compiler.createTarget();
    compiler.createSourceManager(*compiler.createFileManager());
    compiler.createPreprocessor(clang::TU_Complete);
    compiler.InitializeSourceManager(clang::FrontendInputFile(source.path.string(), clang::Language::CXX));
    return compiler.getPreprocessor();
}

void usePrecompiledPrelude(clang::CompilerInstance& compiler) {
    // One render parses its file once for the picture, and perhaps again for the sound.
    constexpr int parsesBeforeItPays = 2;
    static std::atomic<int64_t> parses = 0;
    if (parses++ < parsesBeforeItPays) return;
    // Never freed, since an abandoned parse may outlive main().
    static const std::string& precompiled = *new std::string(precompilePrelude());

    compiler.getFileManager().getVirtualFileRef(precompiledFile, static_cast<off_t>(precompiled.size()), 0);
    compiler.getModuleCache().addBuiltPCM(precompiledFile,
                                          llvm::MemoryBuffer::getMemBuffer(precompiled, precompiledFile, false));
    compiler.createPCHExternalASTSource(precompiledFile, clang::DisableValidationForModuleKind::All, false, nullptr,
                                        false);
}

}  // namespace kiln::metal
