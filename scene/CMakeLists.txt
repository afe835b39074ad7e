# Scenes and commands in JSON. They are part of pawl::protocol, so there is no library to add.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/scene/tiled/[^/]*$")
target_sources(pawl_protocol PRIVATE ${sources})
target_include_directories(pawl_protocol PRIVATE .)
pawl_public_headers(protocol include)

if(PAWL_BUILD_TILED)
  add_subdirectory(tiled)
endif()
