#include "dialect/metal/thread_grid.h"

#include <algorithm>

#include "metal/transform/transforms.h"
#include "program/pixel_kernel.h"

namespace kiln::metal {
namespace {

using Storage = Variable::Storage;

constexpr int simdWidth = 32;
constexpr int quadWidth = 4;

Type uints(int lanes) {
    return numeric(Element::Uint, lanes);
}

Expr laneOf(const Expr& vector, int lane) {
    return swizzle(vector, {lane});
}

Expr productOfLanes(const Expr& size) {
    return binary("*", binary("*", laneOf(size, 0), laneOf(size, 1)), laneOf(size, 2));
}

Expr roundedUpQuotient(const Expr& count, const Expr& divisor) {
    return binary("/", binary("-", binary("+", count, divisor), convert(uintLiteral(1), count->type)), divisor);
}

// The place of the cell with this number, where cells are counted along x first. The last axis in use has no end.
Expr placeOfNumber(const Expr& number, const Expr& width, const Expr& height, int dimensions) {
    const Expr none = uintLiteral(0);
    if (dimensions == 1) return construct(uints(3), {number, none, none});
    const Expr column = binary("%", number, width);
    const Expr row = binary("/", number, width);
    if (dimensions == 2) return construct(uints(3), {column, row, none});
    return construct(uints(3), {column, binary("%", row, height), binary("/", row, height)});
}

bool isOfGroups(const std::string& attribute) {
    return attribute.find("group") != std::string::npos || attribute == "thread_execution_width";
}

int dimensionsOf(const ExtentFormula& threads) {
    return threads[2] != 1.0 ? 3 : threads[1] != 1.0 ? 2 : 1;
}

int dimensionsOf(const Grid& grid) {
    return std::max(dimensionsOf(grid.threads), dimensionsOf(fixedExtent(grid.group)));
}

// Nothing if the kernel takes no position.
std::optional<int> lanesOfPositions(const Signature& kernel) {
    for (const Slot& slot : kernel.parameters) {
        const auto isPosition = [](const std::string& attribute) {
            return attribute.find("_position_in_") != std::string::npos;
        };
        if (std::ranges::any_of(slot.attributes, isPosition)) return slot.type.rows;
    }
    return std::nullopt;
}

Grid gridFor(const Signature& kernel, ExtentFormula threads, const std::optional<Extent>& group, bool seesGroups) {
    const int lanes = lanesOfPositions(kernel).value_or(3);
    if (lanes == 1 && dimensionsOf(threads) > 1) {
        const kiln::Expression area = operate("*", {operate("floor", {threads[0]}), operate("floor", {threads[1]})});
        threads = {operate("*", {area, threads[2]}), 1.0, 1.0};
    }
    if (lanes == 2) threads[2] = 1.0;
    if (group) return {threads, lanes == 1 ? Extent{countOf(*group), 1, 1} : *group};
    constexpr std::array<Extent, 3> usual = {{{256, 1, 1}, {16, 16, 1}, {8, 8, 4}}};
    // Rows of neighbours are what memory and a processor's vectors like best.
    constexpr Extent inRows = {64, 4, 1};
    const int dimensions = dimensionsOf(threads);
    return {threads, seesGroups || dimensions == 1 ? usual.at(dimensions - 1) : inRows};
}

}  // namespace

bool isThreadArgument(const Slot& slot) {
    if (slot.kind == Slot::Kind::Struct) return !slot.pointee && std::ranges::any_of(slot.members, isThreadArgument);
    return slot.kind == Slot::Kind::Data && !slot.pointee &&
           std::ranges::any_of(slot.attributes, [](const std::string& name) {
               return isOfGroups(name) || name.starts_with("thread_") || name.starts_with("threads_") ||
                      name.starts_with("grid_");
           });
}

ThreadGrid::ThreadGrid(PassBuilder& pass, const Signature& kernel, ExtentFormula threads,
                       const std::optional<Extent>& group)
    : pass_(pass),
      code_(pass.code()),
      name_(kernel.name),
      seesGroups_(std::ranges::any_of(
          kernel.parameters, [](const Slot& slot) { return std::ranges::any_of(slot.attributes, isOfGroups); })),
      grid_(gridFor(kernel, std::move(threads), group, seesGroups_)),
      groupNumber_(use(code_.define("kilnGroup", uints(1), Storage::Global))),
      threadNumber_(use(code_.define("kilnThread", uints(1), Storage::Global))),
      isStopped_(use(code_.define("kilnIsStopped", numeric(Element::Bool), Storage::Global))),
      parked_(use(code_.define("parked", uints(1), Storage::Global))),
      threads_(pass.signal("threads", uints(3), {Signal::PixelSize})),
      fullGroup_(
          construct(uints(3), {uintLiteral(grid_.group[0]), uintLiteral(grid_.group[1]), uintLiteral(grid_.group[2])})),
      position_(&code_.newVariable("position", uints(3), Storage::Parameter)),
      groupPosition_(&code_.newVariable("group_position", uints(3), Storage::Parameter)),
      groupSize_(&code_.newVariable("group_size", uints(3), Storage::Parameter)) {
    pass.module().thread = threadNumber_->variable;
    pass.module().workgroupSize = workgroupSizeOf(Pass{.grid = grid_});
}

Expr ThreadGrid::valueOf(const std::string& attribute) {
    Expr size = use(*groupSize_);
    if (attribute == "thread_position_in_grid") return use(*position_);
    if (attribute == "threads_per_grid" || attribute == "grid_size") return threads_;
    if (attribute == "grid_origin") return zero(uints(3));
    if (attribute == "threadgroup_position_in_grid") return use(*groupPosition_);
    if (attribute == "threadgroups_per_grid") return roundedUpQuotient(threads_, fullGroup_);
    if (attribute == "thread_position_in_threadgroup")
        return binary("-", use(*position_), binary("*", use(*groupPosition_), fullGroup_));
    if (attribute == "thread_index_in_threadgroup") return threadNumber_;
    if (attribute == "threads_per_threadgroup") return size;
    if (attribute == "dispatch_threads_per_threadgroup") return fullGroup_;
    if (attribute == "thread_execution_width") return uintLiteral(simdWidth);
    for (const auto& [kind, lanes] : {std::pair<std::string, int>("simdgroup", simdWidth), {"quadgroup", quadWidth}}) {
        Expr width = uintLiteral(lanes);
        if (attribute == "threads_per_" + kind) return width;
        if (attribute == "thread_index_in_" + kind) return binary("%", threadNumber_, width);
        if (attribute == kind + "_index_in_threadgroup") return binary("/", threadNumber_, width);
        if (attribute == kind + "s_per_threadgroup") return roundedUpQuotient(productOfLanes(size), width);
        if (attribute == "dispatch_" + kind + "s_per_threadgroup")
            return roundedUpQuotient(productOfLanes(fullGroup_), width);
    }
    return nullptr;
}

Expr ThreadGrid::argumentFor(const Slot& slot) {
    if (!isThreadArgument(slot)) return nullptr;
    if (slot.kind == Slot::Kind::Struct)
        failAt(slot.position.locate(),
               "Kiln cannot give a thread's position to a member of '{}'; make that an argument", slot.name);
    for (const std::string& attribute : slot.attributes) {
        const Expr value = valueOf(attribute);
        if (!value) continue;
        if (!slot.type.isNumeric() || slot.type.isMatrix() || slot.type.rows > value->type.rows)
            failAt(slot.position.locate(), "[[{}]] cannot be a {}", attribute, nameOf(slot.type));
        return convert(value, slot.type);
    }
    failAt(slot.position.locate(), "Kiln does not know the attribute of '{}'", slot.name);
}

// Metal leaves it undefined, and so each device would give another picture.
void ThreadGrid::clearThreadgroupMemory() {
    std::vector<Variable*> shared;
    for (Variable& variable : pass_.module().variables) {
        if (variable.backing.sharedBytes > 0) shared.push_back(&variable);
    }
    const LayoutPointer word = scalarLayout(Element::Uint);
    for (Variable* memory : shared) {
        const Expr number = code_.declare("word", uints(1), threadNumber_);
        const Expr next = binary("+", number, uintLiteral(pass_.module().workgroupSize));
        const Expr place = inMemory(*memory, word, offsetBy(integerLiteral(0), number, word->size));
        code_.emit(
            {.kind = Statement::Kind::Loop,
             .value = binary("<", number, uintLiteral(divideRoundingUp(memory->backing.sharedBytes, word->size))),
             .body = code_.capture([&] { code_.assign(place, uintLiteral(0)); }),
             .step = code_.capture([&] { code_.assign(number, next); })});
    }
    if (!shared.empty()) code_.barrier(false);
}

void ThreadGrid::emitMain(const Function& thread) {
    const int dimensions = dimensionsOf(grid_);
    const Expr groups = code_.fix(roundedUpQuotient(threads_, fullGroup_), "groups");
    const Expr group =
        code_.fix(placeOfNumber(groupNumber_, laneOf(groups, 0), laneOf(groups, 1), dimensions), "group");
    const Expr origin = code_.fix(binary("*", group, fullGroup_), "origin");
    const Expr left = binary(
        "-", intrinsic("max", uints(3), {threads_, binary("+", origin, convert(uintLiteral(1), uints(3)))}), origin);
    const Expr size = seesGroups_ ? code_.fix(intrinsic("min", uints(3), {fullGroup_, left}), "size") : fullGroup_;
    const auto side = [&](int axis) { return seesGroups_ ? laneOf(size, axis) : uintLiteral(grid_.group.at(axis)); };
    const Expr position =
        code_.fix(binary("+", origin, placeOfNumber(threadNumber_, side(0), side(1), dimensions)), "position");

    const Expr isInGrid = intrinsic("all", numeric(Element::Bool), {binary("<", position, threads_)});
    const Expr isInGroup = binary("<", threadNumber_, productOfLanes(size));
    const Expr runs = binary("&&", binary("&&", isInGrid, isInGroup), unary("!", isStopped_));
    clearThreadgroupMemory();
    Block call = code_.capture([&] { code_.invoke(thread, {position, group, size}); });
    if (!thread.synchronizes) return code_.emit({.kind = Statement::Kind::If, .value = runs, .body = std::move(call)});
    code_.assign(parked_, choice(runs, uintLiteral(0), uintLiteral(1)));
    code_.append(std::move(call));
}

Pass ThreadGrid::build(const std::function<void()>& run) {
    const Function& thread = code_.define({"run_thread", Type(), {position_, groupPosition_, groupSize_}}, run);
    makeBarriersUniform(pass_.module(), *parked_->variable);
    const Function& main = code_.define({"run_group", Type()}, [&] { emitMain(thread); });
    return pass_.buildCompute(name_, main, *position_, grid_);
}

}  // namespace kiln::metal
