kiln_folder(debug PUBLIC kiln_artwork)
kiln_embed(debug KERNELS probes/probes.comp)
