# pawl::viewer serves the page with a recording behind it, for `pawl view`. It is not installed.
find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pawl_add_library(viewer ${sources})
pawl_public_headers(viewer include)
target_link_libraries(pawl_viewer PUBLIC pawl::server
                      PRIVATE pawl::replay pawl::server_core pawl::tiled Threads::Threads)
