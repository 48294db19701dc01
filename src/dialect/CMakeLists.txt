find_package(nlohmann_json REQUIRED GLOBAL)
kiln_folder(dialect PUBLIC kiln_program PRIVATE kiln_media kiln_metal nlohmann_json::nlohmann_json)
file(GLOB hosts CONFIGURE_DEPENDS glsl/hosts/*)
kiln_embed(dialect TEXT metal/episode_host.metal metal/guesses.txt glsl/words.txt ${hosts})
