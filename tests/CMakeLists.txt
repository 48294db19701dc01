# Unit tests are added by kiln_folder. These drive the finished program, with the Python that Debian's packages serve.
find_program(SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
add_test(NAME commands COMMAND ${SYSTEM_PYTHON} -m pytest -q -n auto --dist loadfile ${CMAKE_CURRENT_SOURCE_DIR}/commands)
set_tests_properties(commands PROPERTIES ENVIRONMENT KILN=${PROJECT_BINARY_DIR}/kiln TIMEOUT 1800)
