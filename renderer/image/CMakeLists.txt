find_package(OpenEXR REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(png REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET GLOBAL libjpeg)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET GLOBAL libexif)
delray_module(image USES core
              LIBRARIES OpenEXR::OpenEXR OpenEXR::OpenEXRCore PkgConfig::png PkgConfig::jpeg
                        PkgConfig::stb PkgConfig::deflate PkgConfig::exif)
