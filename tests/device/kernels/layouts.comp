// Word n of both blocks holds the float n.

RESULTS(uint);

struct Record {
    vec3 place;
    float size;
    vec2 pair;
};

layout(binding = 1, std140) uniform Block {
    float single;
    vec3 triple;
    float padded[2];
    mat3 byColumns;
    layout(row_major) mat2x3 byRows;
} block;

layout(binding = 2, std430) buffer List {
    float tight[3];
    Record records[];
} list;

void main() {
    int i = int(INDEX);
    CHECK(block.single == 0.0 && block.triple == vec3(4, 5, 6) && block.padded[i % 2] == float(8 + i % 2 * 4));
    CHECK(block.byColumns == mat3(16, 17, 18, 20, 21, 22, 24, 25, 26) && block.byColumns[i % 3].y == float(17 + i % 3 * 4));
    CHECK(block.byRows == mat2x3(28, 32, 36, 29, 33, 37) && block.byRows[i % 2] == vec3(28, 32, 36) + float(i % 2));
    CHECK(list.tight[i % 3] == float(i % 3) && list.records.length() == 131);

    float first = float(4 + i * 8);
    CHECK(list.records[i] == Record(first + vec3(0, 1, 2), first + 3.0, first + vec2(4, 5)));
    // An index that differs between lanes in principle, but not among those that are active.
    if (i % 2 == 1) CHECK(list.records[129 + i % 2].place.zy == vec2(1046, 1045));

    if (i % 3 == 0) list.records[i].place = vec3(-1, -2, -3);
    list.records[i].pair = list.records[i].pair.yx;
    CHECK(list.records[i] == Record(i % 3 == 0 ? vec3(-1, -2, -3) : first + vec3(0, 1, 2), first + 3.0, first + vec2(5, 4)));
    REPORT;
}
