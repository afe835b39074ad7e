# The replay loop does no I/O. It is part of pawl::protocol, because recoverJournal runs on it.
target_sources(pawl_protocol PRIVATE core/replayer.cpp)
pawl_public_headers(protocol core/include)

# pawl::replay opens recordings on a disk, and seeks, verifies, compares and copies them.
if(TARGET pawl::files)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  pawl_add_library(replay ${sources})
  pawl_public_headers(replay include)
  target_link_libraries(pawl_replay PUBLIC pawl::files pawl::rules)
endif()
