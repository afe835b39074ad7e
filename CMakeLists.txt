cmake_minimum_required(VERSION 3.22)
project(pawl VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A deterministic lockstep simulation server")

include(CMakeDependentOption)
# A cross build has no more libraries than the engine and the client need, unless it says so.
if(CMAKE_CROSSCOMPILING)
  set(native OFF)
else()
  set(native ON)
endif()
cmake_dependent_option(PAWL_BUILD_CLIENT "Build the client on sockets, and its C API" ON
                       "NOT EMSCRIPTEN" OFF)
cmake_dependent_option(PAWL_CLIENT_TLS "Give that client TLS, through OpenSSL" ${native}
                       PAWL_BUILD_CLIENT OFF)
cmake_dependent_option(PAWL_BUILD_SERVER "Build the server's library" ${native}
                       "UNIX;NOT EMSCRIPTEN" OFF)
# Another project that includes Pawl need not have pugixml.
find_path(PAWL_PUGIXML_INCLUDE pugixml.hpp)
if(PROJECT_IS_TOP_LEVEL OR PAWL_PUGIXML_INCLUDE)
  set(tiled ON)
else()
  set(tiled OFF)
endif()
cmake_dependent_option(PAWL_BUILD_TILED "Build the reader of Tiled maps" ${tiled} PAWL_BUILD_SERVER OFF)
cmake_dependent_option(PAWL_BUILD_CLI "Build the pawl program" ON
                       "PAWL_BUILD_SERVER;PAWL_BUILD_CLIENT;PAWL_BUILD_TILED" OFF)
cmake_dependent_option(PAWL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} PAWL_BUILD_CLI OFF)
option(PAWL_INSTALL "Add Pawl to what `cmake --install` installs" ${PROJECT_IS_TOP_LEVEL})
option(PAWL_UNITY_BUILD "Compile each target as one file: quicker from cold, slower after an edit" ON)
option(PAWL_WARNINGS_AS_ERRORS "Fail on any compiler warning" OFF)

include(cmake/Targets.cmake)

# Within another project, only what that links is built.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT PAWL_INSTALL AND NOT PAWL_BUILD_TESTS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(sim)
if(NOT EMSCRIPTEN)
  add_subdirectory(workers)
endif()
add_subdirectory(protocol)
add_subdirectory(scene)
add_subdirectory(rules)
add_subdirectory(replay)
if(PAWL_BUILD_SERVER OR PAWL_BUILD_CLIENT)
  add_subdirectory(server)
endif()
add_subdirectory(client-sdk)
if(PAWL_BUILD_SERVER AND PAWL_BUILD_CLIENT)
  add_subdirectory(server/c)
endif()
if(PAWL_BUILD_CLI)
  add_subdirectory(viewer/routes)
  add_subdirectory(cli)
endif()

if(PAWL_BUILD_CLI AND (PROJECT_IS_TOP_LEVEL OR PAWL_BUILD_TESTS))
  add_subdirectory(examples/game)
  add_subdirectory(examples/consumer EXCLUDE_FROM_ALL)
endif()

if(PAWL_INSTALL)
  include(cmake/Install.cmake)
endif()

if(PAWL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(PROJECT_IS_TOP_LEVEL AND (CMAKE_CROSSCOMPILING OR APPLE))
  # What the determinism matrix runs on other platforms.
  add_subdirectory(tests/determinism EXCLUDE_FROM_ALL)
  if(PAWL_BUILD_CLIENT)
    add_subdirectory(tests/c_api EXCLUDE_FROM_ALL)
  endif()
endif()
