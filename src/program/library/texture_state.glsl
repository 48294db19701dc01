// Texture sampling, which the CPU engine and Kiln's own filtering on Vulkan share. Each includes this file, then defines
// stateOf, levelCount, levelSize, levelOf and rawTexel, and then includes sampling.glsl.

// The numbers are those of TexelFormat, Filter, MipFilter and Wrap.
const int rgba8 = 0;
const int filterNearest = 0;
const int mipsNone = 0, mipsNearest = 1;
const int wrapClamp = 0, wrapRepeat = 1, wrapMirror = 2, wrapTransparent = 3;

struct TextureState {
    int format;
    int texelFilter;
    int mipFilter;
    int wrapS;
    int wrapT;
};

struct Level {
    // The third is a volume's depth. It is 1 for a flat image and means nothing for a cube.
    ivec3 size;
    // What rawTexel finds the level by.
    int start;
};
