kiln_folder(language PUBLIC kiln_debug nlohmann_json::nlohmann_json)
kiln_embed(language TEXT lsp/built_ins.txt lsp/directives.txt)
