find_package(CLI11 REQUIRED)
add_executable(scene_bench EXCLUDE_FROM_ALL scene_bench.cpp)
target_link_libraries(scene_bench PRIVATE kiln_scene CLI11::CLI11)
add_dependencies(benchmarks scene_bench)
