find_package(Threads REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0)
kiln_folder(core PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::GLIB)
