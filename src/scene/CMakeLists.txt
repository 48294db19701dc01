find_package(glm REQUIRED GLOBAL)
find_library(LIB3MF 3MF REQUIRED)
find_path(LIB3MF_HEADERS Model/COM/NMR_DLLInterfaces.h PATH_SUFFIXES lib3mf REQUIRED)
# Assimp is loaded at its first use, so only its headers are needed here.
find_path(ASSIMP_HEADERS assimp/cimport.h REQUIRED)
find_library(TINYGLTF tinygltf REQUIRED)
kiln_folder(scene PUBLIC kiln_dialect kiln_render glm::glm
            PRIVATE kiln_metal nlohmann_json::nlohmann_json TBB::tbb ${LIB3MF} ${TINYGLTF})
target_include_directories(kiln_scene SYSTEM PRIVATE ${ASSIMP_HEADERS} ${LIB3MF_HEADERS})
file(GLOB kernels CONFIGURE_DEPENDS kernels/*)
kiln_embed(scene TEXT ${kernels} file/scene.schema.json)
