# pawl.wasm, the replica of the web SDK. scripts/build-web builds it.
if(EMSCRIPTEN)
  add_executable(pawl_wasm EXCLUDE_FROM_ALL engine/engine.cpp)
  set_target_properties(pawl_wasm PROPERTIES OUTPUT_NAME pawl SUFFIX .wasm)
  # With none of Emscripten's JavaScript, which would need eval and could not be bundled.
  # The stack has room for the 200 C calls that Lua may nest.
  target_link_options(pawl_wasm PRIVATE --no-entry -sSTANDALONE_WASM=1 -sTOTAL_STACK=2097152
                      -sINITIAL_MEMORY=8388608 -sALLOW_MEMORY_GROWTH=1
                      -sEXPORTED_FUNCTIONS=_pawlReserve,_pawlCall
                      --js-library=${CMAKE_CURRENT_SOURCE_DIR}/engine/imports.js)
elseif(PAWL_BUILD_TESTS)
  # Never built: it only gives clang-tidy a command for the file.
  add_library(pawl_wasm OBJECT EXCLUDE_FROM_ALL engine/engine.cpp)
else()
  return()
endif()
pawl_configure_target(pawl_wasm)
target_link_libraries(pawl_wasm PRIVATE pawl::client_core)
