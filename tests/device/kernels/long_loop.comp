RESULTS(uint);

void main() {
    uint sum = 0u;
    for (uint turn = 0u; turn < TURNS; turn += STEP) sum += turn;
    results[INDEX] = sum;
}
