kiln_folder(render PUBLIC kiln_device kiln_media kiln_program)
kiln_embed(render KERNELS kernels/halve.comp kernels/portable_halve.comp
           kernels/decode_video.comp kernels/portable_decode_video.comp
           kernels/pack_rgba.comp kernels/portable_pack_rgba.comp
           kernels/pack_yuv420.comp kernels/pack_wide420.comp kernels/pack_yuva444.comp)
