// For checking Apple's rules: each address space leaves an attribute that Clang ignores, and that the token log notes.
#undef thread
#undef device
#undef constant
#define thread __attribute__((__in_thread))
#ifdef __KILN_ADDRESS_SPACES
#define device __attribute__((opencl_global, __in_device))
#define constant const __attribute__((opencl_global_host, __in_constant))
#else
#define device __attribute__((__in_device))
#define constant const __attribute__((__in_constant))
#endif
