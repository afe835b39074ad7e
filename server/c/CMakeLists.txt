# pawl::server_c is the server as a shared library, which exports the functions of pawl/server.h.
set(c_api ${PROJECT_SOURCE_DIR}/client-sdk/c)
add_library(pawl_server_c SHARED options.cpp server.cpp tickets.cpp)
add_library(pawl::server_c ALIAS pawl_server_c)
pawl_configure_target(pawl_server_c)
pawl_public_headers(server_c include)
pawl_add_shared_c_sources(pawl_server_c)
target_sources(pawl_server_c PRIVATE ${c_api}/notices.cpp)
target_link_libraries(pawl_server_c PUBLIC pawl::c PRIVATE pawl::server pawl::client)
set_target_properties(pawl_server_c PROPERTIES INTERFACE_COMPILE_FEATURES ""
                      CXX_VISIBILITY_PRESET hidden SOVERSION 1)

# It finds pawl_c in its own folder.
if(APPLE)
  target_link_options(pawl_server_c PRIVATE "LINKER:-exported_symbol,_pawl_*")
  set_target_properties(pawl_server_c PROPERTIES BUILD_RPATH @loader_path INSTALL_RPATH @loader_path)
else()
  # Bound at once, so that a pawl_c that is too old fails the load and not a later call.
  target_link_options(pawl_server_c PRIVATE LINKER:-z,now LINKER:-z,nodelete
                      LINKER:--version-script=${c_api}/exports.map)
  set_target_properties(pawl_server_c PROPERTIES BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN
                        LINK_DEPENDS ${c_api}/exports.map)
endif()
