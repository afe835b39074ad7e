# Each file here is a subcommand. The folders hold what they call on, which is pawl::cli.
find_package(Threads REQUIRED)
find_path(PAWL_PEGTL_INCLUDE tao/pegtl.hpp REQUIRED)

file(GLOB support CONFIGURE_DEPENDS */*.cpp)
pawl_add_library(cli ${support})
target_include_directories(pawl_cli PUBLIC . PRIVATE ../protocol)
# The same Asio as the libraries have, since two versions in one program crash it.
target_include_directories(pawl_cli SYSTEM PRIVATE ${PAWL_ASIO_INCLUDE} ${PAWL_JSON_INCLUDE}
                           ${PAWL_PEGTL_INCLUDE} ${PAWL_UTF8_INCLUDE})
target_link_libraries(pawl_cli PUBLIC pawl::client pawl::replay pawl::server pawl::tiled
                      PRIVATE pawl::workers PkgConfig::httplib Threads::Threads)
# `pawl load --lane` runs thousands of the native client's paths on one event loop.
if(PAWL_CLIENT_TLS)
  find_package(OpenSSL REQUIRED)
  target_compile_definitions(pawl_cli PRIVATE PAWL_CLIENT_TLS)
  target_include_directories(pawl_cli PRIVATE ../client-sdk/native ../protocol/dtls)
  target_link_libraries(pawl_cli PRIVATE OpenSSL::SSL)
endif()

file(GLOB subcommands CONFIGURE_DEPENDS *.cpp)
add_executable(pawl ${subcommands})
pawl_configure_target(pawl)
target_link_libraries(pawl PRIVATE pawl::cli pawl::viewer)
