# Lua as one small static library, compiled as C++, for a platform that Debian has no build of it
# for. scripts/source-packages.sh uses this. LUA_SOURCE is the folder of Debian's patched sources.
cmake_minimum_required(VERSION 3.22)
project(lua LANGUAGES CXX)

file(GLOB sources ${LUA_SOURCE}/src/*.c)
# The two programs, and the libraries that the sandbox never opens.
list(FILTER sources EXCLUDE REGEX "/(lua|luac|linit|lcorolib|ldblib|liolib|loadlib|loslib)[.]c$")
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
add_library(lua STATIC ${sources})
set_target_properties(lua PROPERTIES OUTPUT_NAME lua5.4-c++)
# The definition is that of Debian's own build, which servers run.
target_compile_definitions(lua PRIVATE LUA_COMPAT_5_3)
target_compile_options(lua PRIVATE -O2 -ffunction-sections -ffp-contract=off)
if(EMSCRIPTEN)
  target_compile_options(lua PRIVATE -include ${PROJECT_SOURCE_DIR}/no_clock.h)
else()
  set_target_properties(lua PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

# Debian's luaconf.h takes a folder of modules from this, and rules can load none.
set(multiarch ${PROJECT_BINARY_DIR}/lua5.4-deb-multiarch.h)
file(WRITE ${multiarch} "#define DEB_HOST_MULTIARCH \"\"\n")
target_include_directories(lua PRIVATE ${PROJECT_BINARY_DIR})

set(headers lua.h lua.hpp luaconf.h lualib.h lauxlib.h)
list(TRANSFORM headers PREPEND ${LUA_SOURCE}/src/)
install(FILES ${headers} ${multiarch} DESTINATION include/lua5.4)
install(TARGETS lua ARCHIVE DESTINATION lib)
