find_package(glm REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIB3MF REQUIRED IMPORTED_TARGET lib3MF)
find_library(TINYGLTF tinygltf REQUIRED)
kiln_folder(scene PUBLIC kiln_dialect kiln_render glm::glm
            PRIVATE kiln_metal nlohmann_json::nlohmann_json PkgConfig::LIB3MF ${TINYGLTF})
file(GLOB kernels CONFIGURE_DEPENDS kernels/*)
kiln_embed(scene TEXT ${kernels})
