#include "device/cpu/codegen/machine_code.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "core/diagnostic.h"
#include "device/cpu/codegen/emitter.h"

namespace kiln::cpu {
namespace {

void check(llvm::Error error) {
    if (error) fail("the CPU engine could not compile a kernel: {}", llvm::toString(std::move(error)));
}

template <typename Result>
Result check(llvm::Expected<Result> result) {
    check(result.takeError());
    return std::move(*result);
}

const llvm::orc::JITTargetMachineBuilder& hostTarget() {
    static const llvm::orc::JITTargetMachineBuilder target = [] {
        llvm::InitializeNativeTarget();
        llvm::InitializeNativeTargetAsmPrinter();
        auto host = check(llvm::orc::JITTargetMachineBuilder::detectHost());
        host.setRelocationModel(llvm::Reloc::PIC_);
        host.setCodeModel(llvm::CodeModel::Small);
        host.setCodeGenOptLevel(llvm::CodeGenOptLevel::Default);
        return host;
    }();
    return target;
}

// All that decides the object code, so that no change to Kiln can leave a stale entry in the cache.
std::string describe(const llvm::Module& module, const llvm::TargetMachine& machine) {
    std::string description = LLVM_VERSION_STRING;
    llvm::raw_string_ostream stream(description);
    stream << machine.getTargetCPU() << machine.getTargetFeatureString();
    llvm::WriteBitcodeToFile(module, stream);
    return description;
}

}  // namespace

VectorShape hostVectorShape() {
    const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
    if (features.lookup("avx512f") && features.lookup("avx512dq")) return {16, 2, true};
    if (features.lookup("avx2")) return {8, 2, false};
    return {4, 2, false};
}

// No optimisation passes run on the LLVM IR. The Builder has done their work in a fraction of the time.
MachineCode::MachineCode(const Code& code, const Analysis& analysis, const VectorShape& shape,
                         const KernelCache& cache) {
    llvm::orc::JITTargetMachineBuilder target = hostTarget();
    const std::unique_ptr<llvm::TargetMachine> machine = check(target.createTargetMachine());
    llvm::LLVMContext context;
    llvm::Module module("kernel", context);
    module.setTargetTriple(machine->getTargetTriple().str());
    module.setDataLayout(machine->createDataLayout());
    savedBytes_ = Emitter(code, analysis, shape, module).run();

    const std::string object = cache.findOrMake(describe(module, *machine), [&] {
        std::string problems;
        llvm::raw_string_ostream stream(problems);
        if (llvm::verifyModule(module, &stream))
            fail("the CPU engine wrote invalid code, which is a bug in Kiln: {}", problems);
        return check(llvm::orc::SimpleCompiler(*machine)(module))->getBuffer().str();
    });

    // JITLink keeps an object's sections together, within reach of the small code model.
    jit_ = check(llvm::orc::LLJITBuilder()
                     .setJITTargetMachineBuilder(std::move(target))
                     .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                     .setObjectLinkingLayerCreator([](llvm::orc::ExecutionSession& session, const llvm::Triple&) {
                         return std::make_unique<llvm::orc::ObjectLinkingLayer>(session);
                     })
                     .create());
    check(jit_->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)));
    entryPoint_ = check(jit_->lookup(entryPointName)).toPtr<EntryPoint>();
}

MachineCode::~MachineCode() = default;

}  // namespace kiln::cpu
