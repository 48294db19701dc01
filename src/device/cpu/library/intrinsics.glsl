// The translator supplies these three itself, so their bodies never run.

// Constants, so a branch on them leaves no trace.
TextureState stateOf(const int image) { return TextureState(0, 0, 0, 0, 0); }

// Read an image's memory, and give zero outside it.
int wordOf(const int image, const int index) { return 0; }
ivec4 fourWordsOf(const int image, const int index) { return ivec4(0); }
