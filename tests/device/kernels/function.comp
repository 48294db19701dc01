RESULTS(float);
layout(binding = 1) readonly buffer Arguments { vec2 arguments[]; };

void main() {
    float x = arguments[INDEX].x, y = arguments[INDEX].y;
    precise float result = FUNCTION;
    results[INDEX] = result;
}
