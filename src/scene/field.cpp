#include "scene/field.h"

#include <bit>
#include <cstring>

#include "scene/field_slots.h"
#include "scene/local_edit.h"

namespace kiln::scene {
namespace {

constexpr size_t cellBytes = 8;

struct GridBlock {
    Extent extent;
    glm::ivec3 rootCells;
    float rootCellSize;
    glm::vec3 low;
};

struct Trouble {
    uint32_t endlessLoop = 0;
    uint32_t cutLoops = 0;
    uint32_t probeTurns = 0;
};

template <typename Items>
std::span<const std::byte> bytesOf(const Items& items) {
    return std::as_bytes(std::span(items));
}

}  // namespace

const Field::Compiled& Field::compiled(Task task) {
    if (!kernels_.contains(task)) {
        TaskKernel made = compileTask(task, *code_, maxStepsOfCode(device_.info()), isPortable_, features_);
        kernels_[task] = {device_.createKernel(made.spirv), std::move(made.loops)};
        ++kernelsCompiled_;
    }
    return kernels_[task];
}

const std::shared_ptr<const PassShader>& Field::drawingShader() {
    if (!drawingShader_)
        drawingShader_ =
            std::make_shared<const PassShader>(compiled(Task::Draw).kernel, maxStepsOfCode(device_.info()));
    return drawingShader_;
}

// Buffers only grow, with a little to spare, so that an edit seldom allocates.
const std::shared_ptr<Buffer>& Field::reserve(uint32_t slot, size_t bytes, Memory memory) {
    std::shared_ptr<Buffer>& buffer = buffers_[slot];
    if (buffer && buffer->size() >= bytes) return buffer;
    if (bytes > device_.info().maxBufferBytes) fail("the scene is too large for {}", device_.info().name);
    buffer.reset();
    buffer =
        device_.createBuffer(std::min((bytes + bytes / 16 + 256) & ~size_t{15}, device_.info().maxBufferBytes), memory);
    return buffer;
}

size_t Field::deviceBytes() const {
    size_t bytes = 0;
    for (const auto& [slot, buffer] : buffers_) bytes += buffer->size();
    return bytes;
}

std::vector<Binding> Field::bindings() const {
    std::vector<Binding> all = {
        {GridSlot, uniformBytes(GridBlock{extentOf(*flat_), plan_.rootCells, plan_.rootCellSize, plan_.low})}};
    for (const auto& [slot, buffer] : buffers_) {
        if (slot < StagingSlot) all.push_back({slot, buffer});
    }
    return all;
}

void Field::update(WorkQueue& queue, std::shared_ptr<const FlatScene> flat, std::shared_ptr<const ShapeCode> code) {
    std::shared_ptr<const FlatScene> before = std::exchange(flat_, std::move(flat));
    // An editor keeps a feature, so that undoing and redoing compile nothing.
    if (pruning_.isEditable) wantedFeatures_ |= flat_->features;
    const uint32_t featuresBefore = std::exchange(features_, wantedFeatures_ | flat_->features);
    if (features_ != featuresBefore || (code_ && code_ != code && code_->glsl.text() != code->glsl.text())) {
        kernels_.clear();
        drawingShader_.reset();
        before.reset();
    }
    code_ = std::move(code);
    // The last update may still be using the buffers that the host can see.
    queue.finish();
    if (!before || !applyEdit(queue, *before)) rebuild(queue);
}

bool Field::applyEdit(WorkQueue& queue, const FlatScene& before) {
    const bool isSamePruning =
        pruning_.isOn == built_.isOn && pruning_.maxBytes == built_.maxBytes &&
        pruning_.isEditable == built_.isEditable &&
        (pruning_.isEditable ? pruning_.detail <= built_.detail : pruning_.detail == built_.detail);
    const std::optional<std::vector<size_t>> moved = isSamePruning ? movedShapes(before, *flat_) : std::nullopt;
    if (!moved) return false;
    if (moved->empty() && before.reach == flat_->reach && before.bounds == flat_->bounds) {
        upload(queue, &before, {});
        return true;
    }
    return pruning_.isEditable && plan_.isPruned() && plan_.suits(*flat_) &&
           pruneEdit(queue, before, *moved, pruning_.detail < built_.detail);
}

void Field::rebuild(WorkQueue& queue) {
    const FlatScene& flat = *flat_;
    // The grid decides the length of each step, and so the last bits of a picture.
    DeviceInfo plannedFor = device_.info();
    if (isPortable_) plannedFor.isGpu = false;
    built_ = pruning_;
    plan_ = planGrid(flat, pruning_, plannedFor);

    constexpr float nothingNear = 1e20F;
    const std::array<uint32_t, 2> wholeScene = {flat.bounds.isEmpty() ? std::bit_cast<uint32_t>(nothingNear) : 0,
                                                flat.bounds.isEmpty() ? 0 : static_cast<uint32_t>(flat.steps.size())};
    const std::array trouble = {Trouble{.probeTurns = device_.info().loopLimit > 0 ? 2U : 0U}};
    reserve(StepsSlot, (flat.steps.size() + plan_.maxSteps + plan_.spareSteps) * sizeof(uint32_t));
    reserve(CellsSlot, (plan_.rootCount() + size_t{64} * (plan_.maxJobs + plan_.spareJobs)) * cellBytes);
    std::vector<Parcel> parcels = {{PointsSlot, bytesOf(flat.points)},
                                   {StepsSlot, bytesOf(flat.steps)},
                                   {CellsSlot, bytesOf(wholeScene)},
                                   {TroubleSlot, bytesOf(trouble)}};
    if ((features_ & ModifiersFeature) != 0) parcels.push_back({ModifiersSlot, bytesOf(flat.modifiers)});
    size_t tableBytes = 0;
    for (const std::shared_ptr<const ShapeTable>& table : flat.tables) {
        parcels.push_back({TablesSlot, bytesOf(table->rows), tableBytes});
        tableBytes += parcels.back().bytes.size();
    }
    if ((features_ & TablesFeature) != 0) reserve(TablesSlot, tableBytes);
    upload(queue, nullptr, std::move(parcels));
    if (plan_.isPruned()) prune(queue);
}

// What was learnt of a task's cost holds until the scene has doubled in length.
uint32_t Field::costKind(uint32_t task) const {
    return task << 8 | std::bit_width(flat_->steps.size());
}

void Field::upload(WorkQueue& queue, const FlatScene* before, std::vector<Parcel> parcels) {
    const auto addChanges = [&]<typename Item>(FieldSlot slot, SharedVector<Item> FlatScene::* member) {
        const SharedVector<Item>& items = (*flat_).*member;
        reserve(slot, items.size() * sizeof(Item));
        for (size_t chunk = 0; chunk < items.chunkCount(); ++chunk) {
            if (before && items.hasSameChunk(before->*member, chunk)) continue;
            parcels.push_back({slot, std::as_bytes(items.chunk(chunk)), chunk * items.chunkLength * sizeof(Item)});
        }
    };
    addChanges(RecordsSlot, &FlatScene::records);
    addChanges(FinishesSlot, &FlatScene::finishes);
    addChanges(SpheresSlot, &FlatScene::spheres);

    size_t total = 0;
    for (const Parcel& parcel : parcels) total += parcel.bytes.size();
    const std::shared_ptr<Buffer>& staging = reserve(StagingSlot, total, Memory::Upload);
    std::vector<CopyBuffer> copies;
    size_t staged = 0;
    for (const auto& [slot, bytes, offset] : parcels) {
        const std::shared_ptr<Buffer>& target = reserve(slot, offset + bytes.size());
        if (bytes.empty()) continue;
        std::memcpy(&staging->bytes()[staged], bytes.data(), bytes.size());
        if (copies.empty() || copies.back().to != target || copies.back().toOffset + copies.back().size != offset)
            copies.push_back({staging, target, 0, staged, offset});
        copies.back().size += bytes.size();
        staged += bytes.size();
    }
    for (CopyBuffer& copy : copies) queue.add(std::move(copy));
}

void Field::checkLoops(WorkQueue& queue, Task task) {
    if (code_->files.empty() && device_.info().loopLimit == 0) return;
    Trouble trouble;
    const std::shared_ptr<Buffer>& readback = reserve(ReadbackSlot, sizeof trouble, Memory::Download);
    queue.wait(queue.submit(CopyBuffer{buffers_[TroubleSlot], readback, sizeof trouble}));
    std::memcpy(&trouble, readback->bytes().data(), sizeof trouble);
    if (trouble.endlessLoop != 0) {
        failAt(compiled(task).loops.at(trouble.endlessLoop - 1),
               "a loop in a shape's code is endless, or needs more than {} iterations{}",
               maxStepsOfCode(device_.info()), device_.info().hasWatchdog ? "; --device cpu allows more" : "");
    }
    if (trouble.cutLoops != 0) {
        fail("the scene needs more than the {} loop iterations that {} can run; --device cpu has no such limit",
             device_.info().loopLimit, device_.info().name);
    }
}

template <typename Answer>
std::vector<Answer> Field::ask(WorkQueue& queue, Question question, std::span<const Probe> probes, Lattice lattice) {
    struct Block {
        Lattice lattice;
        Question question;
        uint32_t count;
    };
    constexpr size_t batchSize = 1 << 18;
    std::vector<Answer> answers(probes.size());
    for (size_t first = 0; first < probes.size(); first += batchSize) {
        const auto batch = probes.subspan(first, std::min(batchSize, probes.size() - first));
        const size_t answerBytes = batch.size() * sizeof(Answer);
        std::memcpy(reserve(ProbesSlot, batch.size_bytes(), Memory::Upload)->bytes().data(), batch.data(),
                    batch.size_bytes());
        reserve(SamplesSlot, 0, Memory::Download);
        reserve(ValuesSlot, 0, Memory::Download);
        const auto& output =
            reserve(std::is_same_v<Answer, Sample> ? SamplesSlot : ValuesSlot, answerBytes, Memory::Download);
        const auto count = static_cast<uint32_t>(batch.size());
        std::vector<Binding> bound = bindings();
        bound.push_back({QuestionSlot, uniformBytes(Block{lattice, question, count})});
        queue.addInSlices({kernel(Task::Query), std::move(bound), {divideRoundingUp(count, 64U), 1, 1}},
                          costKind(static_cast<uint32_t>(question)));
        queue.finish();
        checkLoops(queue, Task::Query);
        std::memcpy(static_cast<void*>(&answers[first]), output->bytes().data(), answerBytes);
    }
    return answers;
}

std::vector<float> Field::distances(WorkQueue& queue, std::span<const Probe> probes) {
    return ask<float>(queue, Question::Distance, probes);
}

std::vector<float> Field::signs(WorkQueue& queue, std::span<const Probe> probes, const Lattice& lattice) {
    return ask<float>(queue, Question::Signs, probes, lattice);
}

std::vector<Sample> Field::surfaces(WorkQueue& queue, std::span<const Probe> probes) {
    return ask<Sample>(queue, Question::Surface, probes);
}

std::vector<Sample> Field::crossings(WorkQueue& queue, std::span<const Probe> probes) {
    return ask<Sample>(queue, Question::Crossing, probes);
}

std::vector<Sample> Field::hits(WorkQueue& queue, std::span<const Probe> probes) {
    return ask<Sample>(queue, Question::Ray, probes);
}

}  // namespace kiln::scene
