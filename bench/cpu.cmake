find_package(CLI11 REQUIRED)
add_executable(cpu_bench EXCLUDE_FROM_ALL cpu_bench.cpp cpu_clouds.cpp peak_flops.cpp)
target_link_libraries(cpu_bench PRIVATE kiln_dialect kiln_render CLI11::CLI11)
# The hand-written rival gets the building machine's whole instruction set, and the same strict arithmetic.
set_source_files_properties(cpu_clouds.cpp peak_flops.cpp PROPERTIES
                            COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=off;-Wno-psabi")
add_dependencies(benchmarks cpu_bench)
