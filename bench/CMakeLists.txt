# Each benchmark that needs compiling has a .cmake file here. Build them with the target `benchmarks`.
add_custom_target(benchmarks)
file(GLOB benchmarks CONFIGURE_DEPENDS *.cmake)
foreach(benchmark ${benchmarks})
  include(${benchmark})
endforeach()
