RESULTS(uint);
layout(binding = 1) buffer Counters {
    uint next, highest, ored, anded, xored, swapped, winners;
    int lowest;
};

void main() {
    uint i = INDEX;
    if (i % 2u == 0u) results[atomicAdd(next, 1u)] = i;
    atomicMax(highest, i);
    atomicMin(lowest, -int(i));
    atomicOr(ored, i);
    atomicAnd(anded, ~i);
    atomicXor(xored, i + 1u);
    if (atomicCompSwap(swapped, 0u, 9u) == 0u) atomicAdd(winners, 1u);
}
