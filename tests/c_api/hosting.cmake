# The programs that host a game: offline on every platform, and in a server where there is one.

function(pawl_add_hosting_program program)
  add_executable(${program} ${program}.c hosted_game.c)
  target_link_libraries(${program} PRIVATE ${ARGN})
  target_compile_options(${program} PRIVATE -Wall -Wextra -Wpedantic -Wpadded
                         $<$<BOOL:${PAWL_WARNINGS_AS_ERRORS}>:-Werror>)
  set_target_properties(${program} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  if(sanitized)
    set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endfunction()

pawl_add_hosting_program(offline_from_c pawl::c)

if(PAWL_BUILD_TESTS)
  find_package(Threads REQUIRED)
  pawl_add_hosting_program(server_from_c pawl::server_c Threads::Threads)
  target_compile_definitions(server_from_c PRIVATE _POSIX_C_SOURCE=200809L)
  set(check_hosting ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_hosting_from_c.py
                    $<TARGET_FILE:pawl>)
  add_test(NAME CApiOfflineFromC COMMAND ${check_hosting} $<TARGET_FILE:offline_from_c>)
  add_test(NAME CApiServerFromC COMMAND ${check_hosting} $<TARGET_FILE:server_from_c>)
  if(NOT APPLE)
    pawl_add_hosting_program(other_build_from_c pawl::server_c)
    add_test(NAME CApiOtherBuildFromC COMMAND other_build_from_c)
  endif()
endif()
