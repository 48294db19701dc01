find_package(SPIRV-Tools-opt REQUIRED GLOBAL)
find_package(glslang REQUIRED GLOBAL)
kiln_folder(program PUBLIC kiln_music
            PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt
                    SPIRV-Tools-static)
kiln_embed(program TEXT group_slice.glsl library/texture_state.glsl library/texels.glsl library/cube.glsl
                        library/sampling.glsl library/portable_math.glsl library/packing.glsl
                        library/transcendental.glsl copy_picture.glsl titles.glsl view_resource.glsl
                        glslang_messages.txt
           KERNELS pixel_kernel.comp portable_pixel_kernel.comp compute_kernel.comp portable_compute_kernel.comp
                   library/flat_texture.comp library/cube_texture.comp library/volume_texture.comp)
if(CMAKE_CXX_FLAGS MATCHES "sanitize=.*undefined")
  # This check needs type information, which glslang is built without.
  target_compile_options(kiln_program PRIVATE -fno-sanitize=vptr)
endif()
