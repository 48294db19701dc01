find_package(PkgConfig REQUIRED)
pkg_check_modules(PUBLISHING REQUIRED IMPORTED_TARGET GLOBAL libcmark-gfm spirv-cross-c-shared)
kiln_folder(publish PUBLIC kiln_job PRIVATE PkgConfig::LETTERING PNG::PNG PkgConfig::PUBLISHING
            cmark-gfm-extensions nlohmann_json::nlohmann_json)
target_compile_definitions(kiln_publish PRIVATE KILN_VERSION="${PROJECT_VERSION}")
file(GLOB_RECURSE texts CONFIGURE_DEPENDS *.css *.frag *.glsl *.html *.js *.metal *.swift *.xml port/*.txt web/*.txt)
kiln_embed(publish TEXT ${texts})
