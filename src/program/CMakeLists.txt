find_package(SPIRV-Tools-opt REQUIRED GLOBAL)
find_package(glslang REQUIRED GLOBAL)
kiln_folder(program PUBLIC kiln_core
            PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-static)
kiln_embed(program TEXT group_slice.glsl
           KERNELS pixel_kernel.comp portable_pixel_kernel.comp library/flat_texture.comp library/cube_texture.comp
                   library/volume_texture.comp)
