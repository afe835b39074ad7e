# Settings that all of Pawl's targets share.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  find_program(PAWL_CCACHE ccache)
  if(PAWL_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With relative paths, clones in different folders share their objects.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${PAWL_CCACHE})
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

function(pawl_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                         -Wno-sign-conversion $<$<BOOL:${PAWL_WARNINGS_AS_ERRORS}>:-Werror>)
  if(MINGW AND NOT CMAKE_BUILD_TYPE MATCHES "Rel")
    # Each function that is not inlined takes named sections, and a plain COFF object holds too few.
    # Even a big one has no room for the names of a unity's.
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    set(PAWL_UNITY_BUILD OFF)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${PAWL_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
  if(PAWL_UNITY_BUILD)
    # GCC takes a source that a unity includes for a header.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    # A unity names its sources by absolute paths, which would keep clones from sharing objects.
    target_compile_options(${target} PRIVATE -fmacro-prefix-map=${pawl_SOURCE_DIR}/=)
  endif()
endfunction()

# pawl_add_library(name sources...) makes pawl_<name>, also known as pawl::<name>.
function(pawl_add_library name)
  add_library(pawl_${name} STATIC ${ARGN})
  add_library(pawl::${name} ALIAS pawl_${name})
  pawl_configure_target(pawl_${name})
  # A game may link us into a plug-in. Without interposition, such code inlines as a program's does.
  if(NOT EMSCRIPTEN)
    set_target_properties(pawl_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_compile_options(pawl_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endfunction()

# Gives pawl::<name> a folder of public headers. No other headers are installed.
function(pawl_public_headers name folder)
  cmake_path(ABSOLUTE_PATH folder)
  target_include_directories(pawl_${name} PUBLIC $<BUILD_INTERFACE:${folder}>)
  set_property(TARGET pawl_${name} APPEND PROPERTY PAWL_PUBLIC_HEADERS ${folder})
endfunction()
