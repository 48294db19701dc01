# Unit tests are added by kiln_folder, and share this main().
add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC GTest::gmock kiln_program)

# These drive the finished program, with the Python that Debian's packages serve.
find_program(SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
add_test(NAME commands COMMAND ${SYSTEM_PYTHON} -m pytest -q -n auto --dist loadfile ${CMAKE_CURRENT_SOURCE_DIR}/commands)
set_tests_properties(commands PROPERTIES ENVIRONMENT KILN=${PROJECT_BINARY_DIR}/kiln TIMEOUT 5400)

add_library(driver_shim MODULE driver_shim/shim.cpp)
set_target_properties(driver_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY driver_shim UNITY_BUILD OFF)
configure_file(driver_shim/shim.json driver_shim/shim.json COPYONLY)

# Every build compiles the fuzzer, so that it keeps up with the parsers.
add_library(fuzz_targets OBJECT fuzz/parsers.cpp)
target_link_libraries(fuzz_targets PUBLIC kiln_cli)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_parsers EXCLUDE_FROM_ALL)
  target_link_libraries(fuzz_parsers PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()
