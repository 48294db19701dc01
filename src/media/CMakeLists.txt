find_package(JPEG REQUIRED GLOBAL)
find_package(OpenEXR REQUIRED GLOBAL)
find_package(PNG REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
# Nothing names a symbol of libheif or librsvg, so the linker leaves them out; they are loaded at their first use.
pkg_check_modules(PICTURES REQUIRED IMPORTED_TARGET GLOBAL imagequant lcms2 libexif libheif libisal librsvg-2.0
                  libtiff-4 libwebp libwebpdemux stb)
pkg_check_modules(LETTERING REQUIRED IMPORTED_TARGET GLOBAL fontconfig pangocairo polyclipping)
kiln_folder(media PUBLIC kiln_core PRIVATE PkgConfig::LETTERING JPEG::JPEG OpenEXR::OpenEXR OpenEXR::OpenEXRCore PNG::PNG
            PkgConfig::PICTURES nlohmann_json::nlohmann_json)
