layout(binding = 0) uniform Grid {
    Extent extent;
    ivec3 rootCells;
    float rootCellSize;
    vec3 gridLow;
};

layout(binding = 2) readonly buffer Points { vec2 points[]; };

vec2 polygonPoint(int index) { return points[index]; }

// Not zero once work has gone wrong: kiln::scene::Field says why.
layout(binding = 11) coherent buffer Trouble {
    uint endlessLoop;
    uint cutLoops;
    // 2 on a device with a loop limit, otherwise 0.
    uint probeTurns;
};

// Loops in a user's code are guarded as they are in shaders: they count their iterations in kilnSteps, and call kilnOverrun.
uint kilnSteps;
uint kilnMaxSteps = MAX_STEPS;
uint overrunLoop;

void kilnOverrun(const uint loopNumber) { overrunLoop = overrunLoop == 0u ? loopNumber : overrunLoop; }

// Each call of a user's function has the whole budget.
void renewLoopBudget() { kilnSteps = overrunLoop == 0u ? 0u : kilnSteps; }

// False if there is no point.
bool beginWork() {
    kilnSteps = 0u;
    overrunLoop = 0u;
    return endlessLoop == 0u && cutLoops == 0u;
}

// A driver with a budget of loop turns runs every loop just once after the budget is spent.
bool kilnLoopsAreCut() {
    uint turns = 0u;
    while (turns < probeTurns) ++turns;
    return turns != probeTurns;
}

void endWork() {
    if (overrunLoop != 0u) atomicMax(endlessLoop, overrunLoop);
    if (kilnLoopsAreCut()) {
        kilnOverrun(0u);
        atomicMax(cutLoops, 1u);
    }
}
