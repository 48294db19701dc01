find_package(nlohmann_json REQUIRED GLOBAL)
kiln_folder(dialect PUBLIC kiln_program PRIVATE $<TARGET_NAME_IF_EXISTS:kiln_metal> nlohmann_json::nlohmann_json)
