find_package(TBB REQUIRED GLOBAL)
target_link_libraries(kiln_device PRIVATE TBB::tbb)
kiln_llvm_libraries(kiln_device COMPONENTS orcjit bitwriter nativecodegen)
kiln_embed(device KERNELS cpu/library/library.comp)
