find_package(SPIRV-Tools-opt REQUIRED GLOBAL)
find_package(glslang REQUIRED GLOBAL)
kiln_folder(program PUBLIC kiln_core
            PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-static)
kiln_embed(program KERNELS pixel_kernel.comp portable_pixel_kernel.comp)
