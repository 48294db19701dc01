# The Vulkan loader is opened at run time, so that the CPU engine works without it.
find_path(VULKAN_HEADERS vulkan/vulkan_raii.hpp REQUIRED)
find_package(TBB REQUIRED GLOBAL)
kiln_folder(device PUBLIC kiln_core PRIVATE kiln_program TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(kiln_device SYSTEM PRIVATE ${VULKAN_HEADERS})
kiln_llvm_libraries(kiln_device COMPONENTS orcjit bitwriter nativecodegen)
kiln_embed(device KERNELS cpu/library/library.comp vulkan/count_iterations.comp)
