RESULTS(uint);
shared uint first;

void main() {
    if (INDEX == 0u) first = 1u;
    barrier();
    results[INDEX] = first;
}
