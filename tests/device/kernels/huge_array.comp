RESULTS(uint);

void main() {
    uint values[LENGTH];
    for (uint k = 0u; k < LENGTH; ++k) values[k] = k + INDEX;
    results[INDEX] = values[LENGTH - 1u - INDEX];
}
