# pawl::c is the client as a shared library, which exports the functions of its headers and no others.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(pawl_c SHARED ${sources})
add_library(pawl::c ALIAS pawl_c)
pawl_configure_target(pawl_c)
pawl_public_headers(c include)
target_compile_definitions(pawl_c PRIVATE PAWL_BUILDING_C_API PAWL_HAS_TLS=$<BOOL:${PAWL_CLIENT_TLS}>)
target_link_libraries(pawl_c PRIVATE pawl::client pawl::offline)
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

# pawl_server_c hands this library its worlds and handles, so the two must agree on the engine and
# on the layout of every type. The build id is a digest of all that decides those.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE layouts CONFIGURE_DEPENDS ${root}/sim/*pp ${root}/protocol/include/*.hpp
     ${root}/rules/include/*.hpp ${root}/client-sdk/core/include/*.hpp)
list(APPEND layouts ${CMAKE_CURRENT_SOURCE_DIR}/handles.hpp ${CMAKE_CURRENT_SOURCE_DIR}/batch.hpp)
list(JOIN layouts "\n" layout_lines)
file(CONFIGURE OUTPUT layouts.txt CONTENT "@layout_lines@\n" @ONLY)
add_custom_command(
  OUTPUT build_id.inc
  COMMAND ${CMAKE_COMMAND} -DLIST=layouts.txt -DOUTPUT=build_id.inc
          "-DTOOLS=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS} $<CONFIG>"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/BuildId.cmake
  DEPENDS ${layouts} BuildId.cmake
  COMMENT "Digesting the C libraries' build id"
  VERBATIM)
add_custom_target(pawl_build_id DEPENDS build_id.inc)

# Compiles shared/ into one of the two libraries.
function(pawl_add_shared_c_sources target)
  file(GLOB shared CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shared/*.cpp)
  target_sources(${target} PRIVATE ${shared})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}
                             $<TARGET_PROPERTY:pawl_build_id,BINARY_DIR>)
  add_dependencies(${target} pawl_build_id)
endfunction()
pawl_add_shared_c_sources(pawl_c)
