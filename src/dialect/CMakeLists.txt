find_package(nlohmann_json REQUIRED GLOBAL)
kiln_folder(dialect PUBLIC kiln_glsl PRIVATE kiln_media kiln_metal nlohmann_json::nlohmann_json)
file(GLOB hosts CONFIGURE_DEPENDS glsl/hosts/*)
kiln_embed(dialect TEXT names.txt metal/episode_host.metal metal/guesses.txt ${hosts})

# Every file in glsl/hosts can be found by its name, so a new host needs no line here.
set(rows "")
foreach(file ${hosts})
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  string(APPEND rows "{\"${name}\", embedded::${symbol}},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/src/dialect/host_files.inc CONTENT "@rows@" @ONLY)
