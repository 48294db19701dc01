kiln_folder(job PUBLIC kiln_artwork PRIVATE nlohmann_json::nlohmann_json)
kiln_embed(job TEXT batch.sh)
