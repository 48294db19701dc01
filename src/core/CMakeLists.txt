find_package(fmt REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)
kiln_folder(core PUBLIC fmt::fmt Threads::Threads)
