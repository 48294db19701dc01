// The translator supplies these three itself, so their bodies never run.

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

// Constants, so a branch on them leaves no trace.
TextureState stateOf(const int image) { return TextureState(0, 0, 0, 0, 0); }

// Read an image's memory, and give zero outside it.
int wordOf(const int image, const int index) { return 0; }
ivec4 fourWordsOf(const int image, const int index) { return ivec4(0); }
