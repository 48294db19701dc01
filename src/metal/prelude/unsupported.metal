// What Kiln cannot run. The types are declared so that structures and signatures that hold them stay valid, and the
// rest of the file with them. Using one is an error; unsupported_words.txt names the functions that go with them.

namespace metal {
inline namespace __unsupported {
#define __TEXTURE(name) template <class T, access = access::sample> struct name {};
__TEXTURE(texture2d_ms) __TEXTURE(texture_buffer)
__TEXTURE(depth2d) __TEXTURE(depth2d_array) __TEXTURE(depth2d_ms) __TEXTURE(depthcube)

enum class topology { point, line, triangle };
template <class Vertex, class Primitive, int vertices, int primitives, topology> struct mesh {};
struct mesh_grid_properties {};
}  // namespace __unsupported

namespace raytracing {}
}  // namespace metal
