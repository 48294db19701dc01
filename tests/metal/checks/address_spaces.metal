#include "check.inc"

int spaceOf(thread const float& x) { return 1; }
int spaceOf(constant float& x) { return 2; }
int spaceOf(device const float& x) { return 3; }

constant float scale = 2;
constant float3 tint = float3(1, 2, 3);

void run(thread Checks& checks) {
    CHECK(spaceOf(checks.one) == 1);
    CHECK(spaceOf(scale) == 2);
    CHECK(tint * scale == float3(2, 4, 6));
}
