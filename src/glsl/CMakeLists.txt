kiln_folder(glsl PUBLIC kiln_program)
kiln_embed(glsl TEXT words.txt)
