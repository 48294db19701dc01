RESULTS(uint);

struct Item {
    vec3 place;
    bool isSet;
    double weight;
    int tags[3];
};

const int primes[8] = int[](2, 3, 5, 7, 11, 13, 17, 19);
const dvec2 pairs[3] = dvec2[](dvec2(1, 2), dvec2(3, 4), dvec2(5, 1e100lf));
int global[40];

void bump(inout int values[40], int at) { values[at] += 1000; }

void main() {
    int i = int(INDEX), group = int(gl_WorkGroupID.x);
    CHECK(primes[i % 2 + 6] == 17 + i % 2 * 2 && primes[group] == 2 + group && pairs[2 - i % 2].y == (i % 2 == 0 ? 1e100lf : 4.0lf));

    int few[3] = int[](i, i + 1, i + 2);
    few[i % 3] = -1;
    CHECK(few[i % 3] == -1 && few[(i + 1) % 3] == i + (i + 1) % 3);

    for (int k = 0; k < 40; ++k) global[k] = k * i;
    if (i % 2 == 0) bump(global, i % 40);
    CHECK(global[i % 40] == i % 40 * i + (i % 2 == 0 ? 1000 : 0) && global[(i + 1) % 40] == (i + 1) % 40 * i);

    Item items[5][2];
    for (int k = 0; k < 10 + group; ++k) items[k / 2 % 5][k % 2] = Item(vec3(k % 10, i, 0), k % 2 == 1, 1.0lf / (k % 10 + 1), int[](k, i, 7));
    Item item = items[i % 5][1];
    CHECK(item.place == vec3(i % 5 * 2 + 1, i, 0) && item.isSet && item.weight == 1.0lf / (i % 5 * 2 + 2) && item.tags[i % 2 + 1] == (i % 2 == 0 ? i : 7));

    // A stack that each lane fills to its own depth.
    int stack[64], depth = 0, sum = 0;
    while (depth < i % 60) stack[depth] = ++sum, ++depth;
    for (sum = 0; depth > 0;) sum += stack[--depth];
    CHECK(sum == i % 60 * (i % 60 + 1) / 2);
    REPORT;
}
