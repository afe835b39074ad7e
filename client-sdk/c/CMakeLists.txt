# pawl::c is the client as a shared library, which exports the functions of its headers and no others.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pawl_c SHARED ${sources})
add_library(pawl::c ALIAS pawl_c)
pawl_configure_target(pawl_c)
pawl_public_headers(c include)
target_compile_definitions(pawl_c PRIVATE PAWL_BUILDING_C_API PAWL_HAS_TLS=$<BOOL:${PAWL_CLIENT_TLS}>)
target_link_libraries(pawl_c PRIVATE pawl::client)
# pawl::replay needs POSIX files, and these replays must work on Windows too. Playback does no I/O.
target_sources(pawl_c PRIVATE ${PROJECT_SOURCE_DIR}/replay/playback.cpp)
target_include_directories(pawl_c PRIVATE ${PROJECT_SOURCE_DIR}/replay/include)
# Its users need not have C++20, or C++ at all.
set_target_properties(pawl_c PROPERTIES INTERFACE_COMPILE_FEATURES "" CXX_VISIBILITY_PRESET hidden)

if(WIN32)
  set_target_properties(pawl_c PROPERTIES PREFIX "")
elseif(APPLE)
  target_link_options(pawl_c PRIVATE "LINKER:-exported_symbol,_pawl_*")
else()
  # It is never unloaded, as a name look-up may still be running on its own thread.
  target_link_options(pawl_c PRIVATE LINKER:-z,nodelete
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(pawl_c PROPERTIES SOVERSION 1
                        LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
