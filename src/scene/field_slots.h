#pragma once

#include <cstddef>
#include <cstdint>

namespace kiln::scene {

// As the files of kernels/ number them. Those from StagingSlot on are bound to nothing.
enum FieldSlot : uint32_t {
    GridSlot,
    RecordsSlot,
    PointsSlot,
    StepsSlot,
    CellsSlot,
    FinishesSlot,
    SpheresSlot,
    JobsSlot,
    CountersSlot,
    LevelSlot,
    TroubleSlot = 11,
    ProbesSlot,
    SamplesSlot,
    ValuesSlot,
    QuestionSlot,
    RootValuesSlot = 23,
    EditedRootsSlot,
    TablesSlot = 26,
    ModifiersSlot,
    StagingSlot = 30,
    ReadbackSlot,
    CountersCopySlot,
};

}  // namespace kiln::scene
