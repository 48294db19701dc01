find_package(glm REQUIRED GLOBAL)
find_library(LIB3MF 3MF REQUIRED)
find_path(LIB3MF_HEADERS Model/COM/NMR_DLLInterfaces.h PATH_SUFFIXES lib3mf REQUIRED)
find_library(TINYGLTF tinygltf REQUIRED)
kiln_folder(scene PUBLIC kiln_dialect kiln_render glm::glm
            PRIVATE kiln_metal nlohmann_json::nlohmann_json ${LIB3MF} ${TINYGLTF})
target_include_directories(kiln_scene SYSTEM PRIVATE ${LIB3MF_HEADERS})
file(GLOB kernels CONFIGURE_DEPENDS kernels/*)
kiln_embed(scene TEXT ${kernels} file/scene.schema.json)
