// With everything inlined, level n would have 4^n copies of the first.

RESULTS(uint);

uint calls = 0u;

uint level0(uint x) { ++calls; return x * 1664525u + 1013904223u; }
#define LEVEL(name, below) uint name(uint x) { return below(below(below(below(x)))); }
LEVEL(level1, level0) LEVEL(level2, level1) LEVEL(level3, level2) LEVEL(level4, level3) LEVEL(level5, level4)
LEVEL(level6, level5) LEVEL(level7, level6) LEVEL(level8, level7) LEVEL(level9, level8) LEVEL(level10, level9)

void main() {
    uint last = level10(INDEX);
    results[INDEX] = last + calls;
}
