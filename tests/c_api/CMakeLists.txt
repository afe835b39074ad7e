enable_language(C)

set(sanitized OFF)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  # The library then needs the sanitizer's runtime in its program, which Python lacks.
  set(sanitized ON)
endif()

foreach(program replica_from_c rules_from_c tls_from_c commands_from_c worlds_from_c replays_from_c)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} PRIVATE pawl::c)
  # A field added later must not land in what was padding, so the header may have none.
  target_compile_options(${program} PRIVATE -Wall -Wextra -Wpedantic -Wpadded
                         $<$<BOOL:${PAWL_WARNINGS_AS_ERRORS}>:-Werror>)
  set_target_properties(${program} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  if(sanitized)
    set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
endforeach()

if(PAWL_BUILD_TESTS)
  add_test(NAME CApiCommandsFromC COMMAND commands_from_c)
  add_test(NAME CApiWorldsFromC COMMAND worlds_from_c)
  add_test(NAME CApiReplaysFromC COMMAND replays_from_c ${PROJECT_SOURCE_DIR}/tests/golden)
  add_test(NAME CApiFromC
           COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_from_c.py $<TARGET_FILE:pawl>
                   $<TARGET_FILE:replica_from_c>)
  add_test(NAME CApiRulesFromC
           COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_rules_from_c.py
                   $<TARGET_FILE:pawl> $<TARGET_FILE:rules_from_c>)
  if(PAWL_CLIENT_TLS)
    add_test(NAME CApiTlsFromC
             COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_tls_from_c.py
                     $<TARGET_FILE:pawl> $<TARGET_FILE:tls_from_c>)
  endif()
  if(NOT sanitized)
    add_test(NAME CApiFromPython
             COMMAND ${PAWL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_from_python.py
                     $<TARGET_FILE:pawl> $<TARGET_FILE:pawl_c>)
  endif()
endif()

include(hosting.cmake)
