kiln_folder(expression PUBLIC kiln_core)
kiln_embed(expression TEXT expression_library.glsl expression_library.js)
