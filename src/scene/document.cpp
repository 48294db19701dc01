#include "scene/document.h"

namespace kiln::scene {

const std::vector<std::string>& namesOf(Method) {
    static const std::vector<std::string> names = {"quick", "path"};
    return names;
}

const std::vector<std::string>& namesOf(Preset) {
    static const std::vector<std::string> names = {"plain", "studio", "sky"};
    return names;
}

const std::vector<std::string>& namesOf(MeshFormat) {
    static const std::vector<std::string> names = {"stl", "3mf", "glb", "obj"};
    return names;
}

Lights defaultLights() {
    return {Light{{-0.5, 0.8, 0.6}, {{0xff, 0xf2, 0xe0}}, 1}, Light{{0.8, 0.3, -0.4}, {{0xb4, 0xcd, 0xff}}, 0.35}};
}

Light defaultLight(size_t index) {
    const Lights lights = defaultLights();
    return index < lights.size() ? lights[index] : Light();
}

bool isTransparent(const Document& document) {
    return document.background && document.background->isTransparent;
}

}  // namespace kiln::scene
