# A library with `main` in it, so that the matrix can link it to each of its builds of the engine.
pawl_add_library(journal_player play_journals.cpp)
target_link_libraries(pawl_journal_player PUBLIC pawl::protocol)
target_compile_options(pawl_journal_player PRIVATE -O0)

add_executable(play_journals $<TARGET_OBJECTS:pawl_journal_player>)
target_link_libraries(play_journals PRIVATE pawl::protocol)
if(EMSCRIPTEN)
  target_link_options(play_journals PRIVATE -O1 -sNODERAWFS=1 -sSINGLE_FILE=1 -sEXIT_RUNTIME=1
                      -sALLOW_MEMORY_GROWTH=1)
  # The repository's package.json would make node take a .js file for an ES module.
  set_target_properties(play_journals PROPERTIES SUFFIX .cjs)
endif()

if(PAWL_BUILD_TESTS)
  add_executable(record_journals record_journals.cpp)
  pawl_configure_target(record_journals)
  target_link_libraries(record_journals PRIVATE pawl::example_rules pawl::random_commands)
endif()
