# pawl::rules does no I/O and builds wherever the engine does. It needs a Lua that was compiled as
# C++, whose errors unwind through our frames instead of jumping over them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
pawl_add_library(rules ${sources})
find_library(PAWL_LUA_LIBRARY lua5.4-c++ REQUIRED)
find_path(PAWL_LUA_INCLUDE lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)
pawl_public_headers(rules include)
target_include_directories(pawl_rules PRIVATE . ../protocol ../scene)
target_include_directories(pawl_rules SYSTEM PRIVATE ${PAWL_LUA_INCLUDE})
target_link_libraries(pawl_rules PUBLIC pawl::protocol PRIVATE $<BUILD_INTERFACE:${PAWL_LUA_LIBRARY}>)
