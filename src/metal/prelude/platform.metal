// The macros by which code tells that it is compiled as Metal, and for what.
#define __METAL_VERSION__ 310
#define __METAL__ 1
#define __METAL_IOS__ 1
#define METAL_FUNC inline
#define TARGET_OS_IPHONE 1
#define TARGET_OS_IOS 1
#define TARGET_OS_OSX 0
#define TARGET_OS_SIMULATOR 0
