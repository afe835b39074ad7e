# A project of its own that uses Pawl. Copy this folder anywhere: see docs/install.md.
cmake_minimum_required(VERSION 3.22)
project(pawl_consumer LANGUAGES CXX)

set(PAWL_GIT_URL "" CACHE STRING "Build Pawl from this repository, in place of an installed one")
set(PAWL_GIT_TAG main CACHE STRING "The commit, tag or branch to build")

if(PAWL_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(pawl GIT_REPOSITORY ${PAWL_GIT_URL} GIT_TAG ${PAWL_GIT_TAG})
  FetchContent_MakeAvailable(pawl)
elseif(NOT TARGET pawl::client)
  find_package(pawl 0.1 REQUIRED COMPONENTS sim client OPTIONAL_COMPONENTS workers replay server)
endif()

add_executable(consumer_step step.cpp)
target_link_libraries(consumer_step PRIVATE pawl::sim)

add_executable(consumer_verify verify.cpp)
target_link_libraries(consumer_verify PRIVATE pawl::client)

if(TARGET pawl::workers)
  add_executable(consumer_threads threads.cpp)
  target_link_libraries(consumer_threads PRIVATE pawl::workers)
endif()

if(TARGET pawl::replay)
  add_executable(consumer_explain explain.cpp)
  target_link_libraries(consumer_explain PRIVATE pawl::replay)
endif()

if(TARGET pawl::server)
  add_executable(consumer_host host.cpp)
  target_link_libraries(consumer_host PRIVATE pawl::server)
endif()
