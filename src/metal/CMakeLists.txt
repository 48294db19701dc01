kiln_folder(metal PUBLIC kiln_program)
file(GLOB texts CONFIGURE_DEPENDS prelude/*.metal parse/*.txt print/*.glsl print/*.js print/*.txt)
kiln_embed(metal TEXT ${texts})
kiln_llvm_libraries(
  kiln_metal
  COMPONENTS frontendopenmp option profiledata windowsdriver
  CLANG clangFrontend clangDriver clangParse clangSema clangSerialization clangAPINotes clangEdit clangAnalysis
        clangASTMatchers clangAST clangLex clangBasic clangSupport)
