cmake_minimum_required(VERSION 3.25)
project(kiln VERSION 0.1.0 DESCRIPTION "Shader and distance-field studio" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(KILN_TESTS "Build the tests and benchmarks" ON)
option(KILN_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

find_program(CCACHE ccache)
if(CCACHE)
  # The last two settings are those that ccache's manual asks for with precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                  CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections -fdata-sections -pthread
                    $<$<BOOL:${KILN_WARNINGS_AS_ERRORS}>:-Werror>)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
# Hiding the static LLVM's symbols lets it share a process with the older LLVM inside lavapipe. A sanitizer's runtime is
# a static library too, and its malloc must stay visible to shared libraries.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_link_options(LINKER:--exclude-libs,ALL)
endif()

find_package(fmt REQUIRED)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(KilnTargets)

if(KILN_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()

# In order of dependency: a folder includes only those before it.
foreach(folder core media expression music program glsl metal dialect device render scene artwork debug language job publish
               studio cli)
  add_subdirectory(src/${folder})
endforeach()
# These spend their time waiting for other code, and compile sooner with less optimisation.
foreach(folder artwork language job publish cli)
  target_compile_options(kiln_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_subdirectory(packaging)

if(KILN_TESTS)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
