find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, and optimising them would double the build.
add_compile_options(-O0)

# pawl_add_test(name folder libraries...) makes one test program of the sources in a folder.
function(pawl_add_test name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  pawl_configure_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

# The system's own, which sees the python3-flatbuffers and python3-jwt packages.
find_program(PAWL_PYTHON python3 HINTS /usr/bin REQUIRED)

# Absolute paths are kept to this one file, so that clones share every other object in ccache.
pawl_add_library(test_paths support/paths.cpp)
target_include_directories(pawl_test_paths PUBLIC .)
target_compile_definitions(pawl_test_paths PRIVATE PAWL_PROGRAM="$<TARGET_FILE:pawl>"
                           PAWL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" PAWL_PYTHON="${PAWL_PYTHON}")

pawl_add_library(example_rules support/example_rules.cpp)
target_link_libraries(pawl_example_rules PUBLIC pawl::rules pawl::test_paths PRIVATE pawl::files)

pawl_add_library(brawl support/brawl.cpp)
target_link_libraries(pawl_brawl PUBLIC pawl::rules pawl::test_paths PRIVATE pawl::tiled)

pawl_add_test(internals_tests unit/internals pawl::sim)
target_include_directories(internals_tests PRIVATE ${PROJECT_SOURCE_DIR}/sim)

pawl_add_library(random_commands support/random_commands.cpp support/rough_builds.cpp)
target_include_directories(pawl_random_commands PUBLIC .)
target_link_libraries(pawl_random_commands PUBLIC pawl::sim)
pawl_add_test(world_tests unit/world pawl::workers pawl::files pawl::random_commands pawl::test_paths)
pawl_add_test(tile_tests unit/tiles pawl::workers pawl::protocol pawl::random_commands)

find_library(PAWL_FLATBUFFERS_LIBRARY flatbuffers REQUIRED)
pawl_add_library(schema_check support/schema_check.cpp)
target_include_directories(pawl_schema_check PUBLIC .)
target_link_libraries(pawl_schema_check PUBLIC pawl::protocol pawl::test_paths
                      PRIVATE ${PAWL_FLATBUFFERS_LIBRARY})

pawl_add_test(protocol_tests unit/protocol pawl::files pawl::schema_check)
target_include_directories(protocol_tests PRIVATE ${PROJECT_SOURCE_DIR}/protocol)
add_dependencies(protocol_tests pawl)
pawl_add_test(tiled_tests unit/tiled pawl::tiled pawl::test_paths ${PAWL_Z_LIBRARY} ${PAWL_ZSTD_LIBRARY})
target_include_directories(tiled_tests SYSTEM PRIVATE ${PAWL_JWT_INCLUDE})
pawl_add_test(rules_tests unit/rules pawl::rules pawl::files pawl::test_paths)
target_include_directories(rules_tests PRIVATE ${PROJECT_SOURCE_DIR}/rules)
target_include_directories(rules_tests SYSTEM PRIVATE ${PAWL_LUA_INCLUDE})
pawl_add_test(replay_tests unit/replay pawl::replay pawl::workers)
pawl_add_library(process support/server_process.cpp)
target_include_directories(pawl_process PUBLIC .)
target_link_libraries(pawl_process PUBLIC pawl::test_paths)
add_dependencies(pawl_process pawl)
pawl_add_test(server_tests unit/server pawl::server_core pawl::files pawl::schema_check)
target_include_directories(server_tests PRIVATE ${PROJECT_SOURCE_DIR}/server)

pawl_add_test(serve_tests integration/server pawl::server pawl::files pawl::process)
target_include_directories(serve_tests PRIVATE ${PROJECT_SOURCE_DIR}/server)

find_package(OpenSSL REQUIRED)
pawl_add_test(webrtc_tests unit/webrtc pawl::server pawl::server_core OpenSSL::SSL)
target_include_directories(webrtc_tests PRIVATE ${PROJECT_SOURCE_DIR}/server
                           ${PROJECT_SOURCE_DIR}/protocol/dtls)

pawl_add_test(client_tests unit/client pawl::client pawl::schema_check)
add_subdirectory(simnet)
pawl_add_test(replica_tests integration/client pawl::client pawl::process)
add_dependencies(replica_tests coin_rush_server coin_rush_bot)
if(PAWL_CLIENT_TLS)
  pawl_add_test(native_lane_tests integration/lane pawl::server pawl::client pawl::process)
  target_include_directories(native_lane_tests PRIVATE ${PROJECT_SOURCE_DIR}/server)
endif()

add_executable(loss_bench bench/loss.cpp)
pawl_configure_target(loss_bench)
target_link_libraries(loss_bench PRIVATE pawl::client)

add_executable(bandwidth_bench bench/bandwidth.cpp)
pawl_configure_target(bandwidth_bench)
target_link_libraries(bandwidth_bench PRIVATE pawl::brawl_traffic pawl::files)

add_executable(rough_bench bench/rough.cpp)
pawl_configure_target(rough_bench)
target_link_libraries(rough_bench PRIVATE pawl::random_commands)

add_executable(tiles_bench bench/tiles.cpp)
pawl_configure_target(tiles_bench)
target_include_directories(tiles_bench PRIVATE .)
target_link_libraries(tiles_bench PRIVATE pawl::protocol)

add_executable(rules_bench bench/rules.cpp)
pawl_configure_target(rules_bench)
target_link_libraries(rules_bench PRIVATE pawl::example_rules pawl::files)

# Unoptimised copies of the standard templates would replace the libraries' own at link time.
foreach(target tiles_bench rules_bench pawl_example_rules pawl_brawl pawl_test_paths)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()

pawl_add_test(character_tests unit/characters pawl::sim)
pawl_add_test(rig_tests unit/rigs pawl::workers)
# It is a program of its own because it replaces operator new.
pawl_add_test(large_world_tests unit/large_worlds pawl::workers pawl::protocol)

add_subdirectory(c_api)
add_subdirectory(determinism)
add_subdirectory(fuzz)

foreach(topic settings running moving agones http_port machines upgrading
        rules access certificates matches other_languages isolation crowded_rooms backend maps lane
        overload)
  add_test(NAME Operations.${topic} COMMAND ${PAWL_PYTHON} -B -m unittest ${topic}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/operations)
  set_tests_properties(Operations.${topic} PROPERTIES ENVIRONMENT PAWL_PROGRAM=$<TARGET_FILE:pawl>)
endforeach()

add_test(NAME GoldenHashes
         COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/golden/check_hashes.py $<TARGET_FILE:pawl>)
add_test(NAME SceneSchema
         COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/schema/check_scene_schema.py $<TARGET_FILE:pawl>)
add_test(NAME SimLayers
         COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/layers/check_sim_layers.py ${PROJECT_SOURCE_DIR})
add_test(NAME StiffRigs
         COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/stiffness.py $<TARGET_FILE:pawl>)
add_test(NAME MachineProperties
         COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/machine_properties.py $<TARGET_FILE:pawl>)
add_test(NAME OwnedWorkloads
         COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/bench/owned_workloads.py $<TARGET_FILE:pawl> --ticks 60)

# The peer that the benchmarks compare with, where Box2D 3 is installed.
find_package(box2d 3 QUIET)
if(box2d_FOUND)
  add_executable(box2d_runner EXCLUDE_FROM_ALL bench/box2d/box2d_runner.cpp)
  target_compile_features(box2d_runner PRIVATE cxx_std_20)
  target_compile_options(box2d_runner PRIVATE -O2)
  target_link_libraries(box2d_runner PRIVATE box2d::box2d)
endif()
