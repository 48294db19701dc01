// The field of a scene, for drawing, picking and meshing alike.

struct Finish {
    vec4 color;
    vec4 layers;
    vec2 glow;
    float metalness;
    uint node;
    uint isSelected;
};

layout(binding = 5) readonly buffer Finishes { Finish finishes[]; };

// Also gives the distance from the cell's centre.
uvec2 cellAt(const vec3 p, out float offCentre) {
    float size = rootCellSize;
    vec3 within = (p - gridLow) / size;
    ivec3 part = clamp(ivec3(within), ivec3(0), rootCells - 1);
    uvec2 cell = cells[rootIndex(part)];
    while (cell.y == cellIsDivided) {
        size *= 0.25;
        within = (within - vec3(part)) * 4.0;
        part = clamp(ivec3(within), 0, 3);
        cell = cells[cell.x + uint(part.x + 4 * part.y + 16 * part.z)];
    }
    offCentre = size * length(within - vec3(part) - 0.5);
    return cell;
}

float map(const vec3 p) {
    float outside = length(max(max(extent.low - p, p - extent.high), 0.0));
    if (outside > 0.0) return outside + extent.reach;
    float offCentre;
    uvec2 cell = cellAt(p, offCentre);
    float value = uintBitsToFloat(cell.x);
    value -= value > 0.0 ? offCentre : -offCentre;

    float outer[maxDepth];
    int depth = 0;
    for (uint index = 0u; index < cell.y; ++index) {
        uint step = steps[cell.x + index];
        Record record = records[step >> stepRecordShift];
        float operand = shapeDistance(record, p);
        bool isFirst = (step & stepFirst) != 0u;
        if (index > 0u && (step & (stepFirst | stepCloses)) != 0u) {
            if ((step & stepCloses) == 0u) {
                outer[depth++] = value;
            } else {
                operand = value;
                if (!isFirst) value = outer[--depth];
            }
        }
        operand = hollow(operand, record.shell);
        uint op = step & stepOpMask;
        value = isFirst ? (op == opSubtract ? -operand : operand) : join(value, operand, op, record.blend);
    }
    return value;
}

// For a point near the surface.
Surface surfaceAt(const vec3 p) {
    float offCentre;
    uvec2 cell = cellAt(p, offCentre);
    Surface value = plainSurface(vec4(0.5), 0u);
    Surface outer[maxDepth];
    int depth = 0;
    for (uint index = 0u; index < cell.y; ++index) {
        uint step = steps[cell.x + index];
        uint number = step >> stepRecordShift;
        Record record = records[number];
        Finish finish = finishes[number];
        Surface operand = Surface(shapeDistance(record, p), finish.color, finish.metalness, finish.layers, finish.glow, number);
        bool isFirst = (step & stepFirst) != 0u;
        if ((step & stepCloses) != 0u) {
            operand = value;
            if (!isFirst) value = outer[--depth];
        } else if (isFirst && index > 0u) {
            outer[depth++] = value;
        }
        operand = hollow(operand, record.shell);
        uint op = step & stepOpMask;
        if (isFirst) {
            value = operand;
            if (op == opSubtract) value.distance = -value.distance;
        } else {
            value = join(value, operand, op, record.blend, (step & stepKeepsFinish) != 0u);
        }
    }
    return value;
}
