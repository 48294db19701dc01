#include "metal/library.h"

#include "metal/lower/describe.h"
#include "metal/lower/lowerer.h"

namespace kiln::metal {

struct Library::State {
    State(const SourceFile& source, ParseOptions options) : project(source, std::move(options)), types(project) {}

    void describeAll(const Unit& unit, std::vector<Signature>& signatures) {
        for (const clang::FunctionDecl* function : freeFunctionsOf(unit)) {
            signatures.push_back(describe(*function, project, types));
        }
    }

    Project project;
    TypeTable types;
    std::vector<Signature> functions;
};

Library::Library(const SourceFile& source, ParseOptions options)
    : state_(std::make_unique<State>(source, std::move(options))) {
    state_->describeAll(state_->project.mainUnit(), state_->functions);
}

Library::~Library() = default;

const std::vector<Signature>& Library::functions() const {
    return state_->functions;
}

std::vector<Signature> Library::functionsNearby(const std::vector<std::string>& words) {
    std::vector<Signature> signatures;
    for (const Unit* unit : state_->project.unitsMentioning(words)) state_->describeAll(*unit, signatures);
    return signatures;
}

std::vector<std::filesystem::path> Library::files() const {
    return state_->project.files();
}

Lowering::Lowering(Library& library, Builder& builder, ConstantSource constants)
    : lowerer_(
          std::make_unique<Lowerer>(library.state_->project, library.state_->types, builder, std::move(constants))) {}

Lowering::~Lowering() = default;

Value Lowering::call(const Signature& function, std::vector<Value> arguments) {
    return lowerer_->callEntry(*static_cast<const clang::FunctionDecl*>(function.declaration), std::move(arguments));
}

const std::optional<Diagnostic>& Lowering::fragmentOnlyUse() const {
    return lowerer_->fragmentOnlyUse();
}

}  // namespace kiln::metal
