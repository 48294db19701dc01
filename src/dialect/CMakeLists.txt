find_package(nlohmann_json REQUIRED GLOBAL)
kiln_folder(dialect PUBLIC kiln_program PRIVATE kiln_metal nlohmann_json::nlohmann_json)
kiln_embed(dialect TEXT metal/episode_host.metal metal/guesses.txt)
