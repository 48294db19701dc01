find_package(CLI11 REQUIRED)
kiln_folder(cli PUBLIC kiln_language kiln_publish kiln_studio PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(kiln_cli PRIVATE KILN_VERSION="${PROJECT_VERSION}")
file(GLOB starters CONFIGURE_DEPENDS starters/*)
kiln_embed(cli TEXT ${starters} manual/kiln.1 manual/commands.md)

add_executable(kiln main.cpp)
target_link_libraries(kiln PRIVATE kiln_cli)
add_custom_command(TARGET kiln POST_BUILD VERBATIM COMMAND kiln manual -o kiln.1 COMMAND gzip -9nf kiln.1)
