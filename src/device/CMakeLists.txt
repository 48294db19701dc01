# The Vulkan loader is opened at run time, so that the CPU engine works without it.
find_package(VulkanHeaders REQUIRED)
kiln_folder(device PUBLIC kiln_core PRIVATE kiln_program Vulkan::Headers ${CMAKE_DL_LIBS})
include(cpu/cpu.cmake OPTIONAL)
