# pawl::tiled is a library of its own, so that only programs that read Tiled maps need its packages.
find_library(PAWL_PUGIXML_LIBRARY pugixml REQUIRED)
find_library(PAWL_Z_LIBRARY z REQUIRED)
find_path(PAWL_PUGIXML_INCLUDE pugixml.hpp REQUIRED)
find_path(PAWL_ZLIB_INCLUDE zlib.h REQUIRED)
find_path(PAWL_JWT_INCLUDE jwt/jwt.hpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pawl_add_library(tiled ${sources})
pawl_public_headers(tiled include)
target_include_directories(pawl_tiled PRIVATE .. ../../protocol)
target_include_directories(pawl_tiled SYSTEM PRIVATE ${PAWL_PUGIXML_INCLUDE} ${PAWL_ZLIB_INCLUDE}
                           ${PAWL_ZSTD_INCLUDE} ${PAWL_JWT_INCLUDE})
target_link_libraries(pawl_tiled
  PUBLIC pawl::protocol
  PRIVATE pawl::files $<BUILD_INTERFACE:${PAWL_PUGIXML_LIBRARY}> $<BUILD_INTERFACE:${PAWL_Z_LIBRARY}>
          $<BUILD_INTERFACE:${PAWL_ZSTD_LIBRARY}>)
