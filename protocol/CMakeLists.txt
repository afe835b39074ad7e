# pawl::protocol does no I/O and builds wherever the engine does. scene/ and replay/core/ add their
# sources to it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/protocol/posix/[^/]*$")
pawl_add_library(protocol ${sources})
find_library(PAWL_ZSTD_LIBRARY zstd REQUIRED)
find_path(PAWL_ZSTD_INCLUDE zstd.h REQUIRED)
find_path(PAWL_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED)
find_path(PAWL_JSON_INCLUDE nlohmann/json.hpp REQUIRED)
find_path(PAWL_UTF8_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
pawl_public_headers(protocol include)
target_include_directories(pawl_protocol PRIVATE .)
target_include_directories(pawl_protocol SYSTEM PRIVATE ${PAWL_ZSTD_INCLUDE}
                           ${PAWL_FLATBUFFERS_INCLUDE} ${PAWL_JSON_INCLUDE} ${PAWL_UTF8_INCLUDE})
target_compile_definitions(pawl_protocol PRIVATE PAWL_VERSION="${PROJECT_VERSION}")
target_link_libraries(pawl_protocol PUBLIC pawl::sim PRIVATE $<BUILD_INTERFACE:${PAWL_ZSTD_LIBRARY}>)

# pawl::files puts it on a real disk.
if(UNIX AND NOT EMSCRIPTEN)
  pawl_add_library(files posix/files.cpp)
  target_link_libraries(pawl_files PUBLIC pawl::protocol)
endif()
