file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(kiln_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_precompile_headers(kiln_precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.h)
target_link_libraries(kiln_precompiled PRIVATE fmt::fmt)

# With CMAKE_UNITY_BUILD, the files of each directory are compiled as one, so that library headers are parsed once.
# Private names must therefore differ within a directory.
function(kiln_group_by_directory target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# kiln_folder(NAME [PUBLIC library...] [PRIVATE library...])
# Makes the library kiln_NAME from the .cpp files in and below this folder, and, when tests/NAME holds C++ files, the
# program NAME_tests from them.
function(kiln_folder name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(kiln_${name} STATIC ${sources})
  kiln_group_by_directory(kiln_${name} ${sources})
  target_precompile_headers(kiln_${name} REUSE_FROM kiln_precompiled)
  target_include_directories(kiln_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
  target_link_libraries(kiln_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})

  file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  if(KILN_TESTS AND tests)
    add_executable(${name}_tests ${tests})
    target_compile_options(${name}_tests PRIVATE -O0)
    target_compile_definitions(${name}_tests PRIVATE KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name}_tests PRIVATE kiln_${name} test_main rapidcheck)
    add_test(NAME ${name} COMMAND ${name}_tests)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
                         "RC_PARAMS=seed=1;KILN_VULKAN_VALIDATION=1;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache")
  endif()
endfunction()

# kiln_embed(NAME [TEXT file...] [KERNELS file...])
# Puts files into the library kiln_NAME. "NAME/embedded.h" declares each in kiln::embedded, under its file name as an
# identifier: text as a string_view, and kernels (compute GLSL, compiled here) as a span of SPIR-V words.
function(kiln_embed name)
  cmake_parse_arguments(ARG "" "" "TEXT;KERNELS" ${ARGN})
  set(declarations "")
  set(definitions "")
  set(contents "")
  foreach(file ${ARG_TEXT} ${ARG_KERNELS})
    get_filename_component(path ${file} ABSOLUTE)
    get_filename_component(symbol ${file} NAME)
    string(MAKE_C_IDENTIFIER ${symbol} symbol)
    set(type "std::string_view")
    set(element "char")
    if(file IN_LIST ARG_KERNELS)
      find_program(GLSLANG_VALIDATOR glslangValidator REQUIRED)
      set(spirv ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.spv)
      add_custom_command(
        OUTPUT ${spirv} DEPENDS ${path} DEPFILE ${spirv}.d VERBATIM
        COMMAND ${GLSLANG_VALIDATOR} --quiet --target-env vulkan1.1 --keep-uncalled -I${PROJECT_SOURCE_DIR}/src
                --depfile ${spirv}.d -o ${spirv} ${path})
      set(path ${spirv})
      set(type "std::span<const std::uint32_t>")
      set(element "std::uint32_t")
    endif()
    set(label kiln_embedded_${symbol})
    string(APPEND declarations "extern const ${type} ${symbol};\n")
    string(APPEND definitions
           "asm(R\"(.pushsection .rodata\n.balign 4\n${label}:\n.incbin \"${path}\"\n${label}_end:\n.byte 0\n.popsection)\");\n"
           "extern \"C\" const ${element} ${label}[], ${label}_end[];\n"
           "const ${type} ${symbol}(${label}, ${label}_end);\n")
    list(APPEND contents ${path})
  endforeach()
  set(folder ${PROJECT_BINARY_DIR}/src/${name})
  file(CONFIGURE OUTPUT ${folder}/embedded.h @ONLY CONTENT
       "#pragma once\n#include <cstdint>\n#include <span>\n#include <string_view>\nnamespace kiln::embedded {\n@declarations@}\n")
  file(CONFIGURE OUTPUT ${folder}/embedded.cpp @ONLY CONTENT
       "#include \"embedded.h\"\nnamespace kiln::embedded {\n@definitions@}\n")
  # As a target of its own it waits for no library, and holds up no compilation.
  add_library(kiln_${name}_embedded STATIC ${folder}/embedded.cpp)
  set_target_properties(kiln_${name}_embedded PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(kiln_${name} PRIVATE kiln_${name}_embedded)
  set_source_files_properties(${folder}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${contents}")
endfunction()

# kiln_llvm_libraries(TARGET [COMPONENTS llvm-component...] [CLANG clangLibrary...])
# Links LLVM 19 and Clang statically, which saves loading and relocating 190 MB of shared libraries at every start.
function(kiln_llvm_libraries target)
  cmake_parse_arguments(ARG "" "" "COMPONENTS;CLANG" ${ARGN})
  find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
  set(config ${CMAKE_CROSSCOMPILING_EMULATOR} ${LLVM_CONFIG})
  set(quietly OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${config} --prefix OUTPUT_VARIABLE prefix ${quietly})
  execute_process(COMMAND ${config} --link-static --libfiles ${ARG_COMPONENTS} OUTPUT_VARIABLE libraries ${quietly})
  separate_arguments(libraries)
  list(TRANSFORM ARG_CLANG REPLACE ".+" "${prefix}/lib/lib\\0.a")
  target_include_directories(${target} SYSTEM PRIVATE ${prefix}/include)
  target_link_libraries(${target} PRIVATE ${ARG_CLANG} ${libraries} z zstd)
endfunction()
