kiln_folder(music PUBLIC kiln_expression kiln_media)
