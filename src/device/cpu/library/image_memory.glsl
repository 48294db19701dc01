// An image's memory begins with this header, which cpu_resources.cpp writes.
const int sizeWord = 0;
const int levelCountWord = 3;
const int firstLevelWord = 4;

int levelCount(const int image) { return wordOf(image, levelCountWord); }

ivec3 levelSize(const int image, const int level) { return max(fourWordsOf(image, sizeWord).xyz >> level, 1); }

Level levelOf(const int image, const int level) {
    return Level(levelSize(image, level), wordOf(image, firstLevelWord + level));
}

// Bytes are left from 0 to 255, to be scaled once after filtering.
vec4 rawTexel(const int image, const Level level, const int x, const int y, const int z) {
    int index = (z * level.size.y + y) * level.size.x + x;
    if (stateOf(image).format == rgba8) return vec4(splitBytes(uint(wordOf(image, level.start + index))));
    return intBitsToFloat(fourWordsOf(image, level.start + index * 4));
}
