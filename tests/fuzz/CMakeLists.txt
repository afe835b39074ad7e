# The libFuzzer targets. `fuzzers` builds them all, and needs PAWL_FUZZ. clang-tidy finds them without.
option(PAWL_FUZZ "Build the fuzzers, which need Clang and a sanitizer" OFF)
if(PAWL_FUZZ)
  # The tests share these libraries, so they count edges, which is cheap, and trace no comparisons.
  # The mutators know the formats, and have no magic numbers to find.
  foreach(library sim protocol tiled rules server_core server client_core replay)
    target_compile_options(pawl_${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
endif()
set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
add_custom_target(fuzzers)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(fuzz_support OBJECT ${support})
pawl_configure_target(fuzz_support)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/protocol)
target_link_libraries(fuzz_support PUBLIC pawl::files pawl::test_paths ${PAWL_ZSTD_LIBRARY})

pawl_add_library(rig ../unit/server/rig.cpp)
target_include_directories(pawl_rig PUBLIC ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(pawl_rig PUBLIC pawl::server_core)

# pawl_add_fuzzer(name runs libraries...) makes fuzz_<name> of <name>*.cpp, and a test that takes it
# through the same inputs each time.
function(pawl_add_fuzzer name runs)
  file(GLOB sources CONFIGURE_DEPENDS ${name}*.cpp)
  add_executable(fuzz_${name} ${sources})
  pawl_configure_target(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
  if(PAWL_FUZZ)
    add_test(NAME Fuzz.${name}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:fuzz_${name}>
                     ${CMAKE_CURRENT_BINARY_DIR}/${name} --fresh -seed=1 -runs=${runs})
  endif()
endfunction()

pawl_add_fuzzer(commands 100 pawl::random_commands)
pawl_add_fuzzer(frames 200 pawl::client_core pawl::rig)
pawl_add_fuzzer(journals 100 pawl::replay pawl::rig)
pawl_add_fuzzer(lane 1000)
pawl_add_fuzzer(maps 500 pawl::tiled)
pawl_add_fuzzer(rules 500 pawl::example_rules)
pawl_add_fuzzer(scenes 300)
pawl_add_fuzzer(snapshots 400 pawl::random_commands)
pawl_add_fuzzer(stun 3000 pawl::server pawl::server_core)
target_include_directories(fuzz_stun PRIVATE ${PROJECT_SOURCE_DIR}/server)
pawl_add_fuzzer(websocket 3000 pawl::server pawl::server_core)
target_include_directories(fuzz_websocket PRIVATE ${PROJECT_SOURCE_DIR}/server)
