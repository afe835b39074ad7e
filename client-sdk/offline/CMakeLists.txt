# pawl::offline runs a room for clients in the same process.
pawl_add_library(offline local_host.cpp local_transport.cpp room.cpp)
pawl_public_headers(offline include)
target_include_directories(pawl_offline PRIVATE ../native ${PROJECT_SOURCE_DIR}/server)
target_link_libraries(pawl_offline PUBLIC pawl::client pawl::server_core)
