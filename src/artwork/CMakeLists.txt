kiln_folder(artwork PUBLIC kiln_dialect kiln_render kiln_scene)
