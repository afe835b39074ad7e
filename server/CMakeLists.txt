# pawl::server_core is rooms and their clients, and does no I/O.
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
pawl_add_library(server_core ${core_sources})
pawl_public_headers(server_core include)
target_include_directories(pawl_server_core PRIVATE .)
target_include_directories(pawl_server_core SYSTEM PRIVATE ${PAWL_XXHASH_INCLUDE})
target_link_libraries(pawl_server_core PUBLIC pawl::rules)

# pawl::server puts them on threads, sockets and files.
if(PAWL_BUILD_SERVER)
  find_package(OpenSSL REQUIRED)
  find_package(PkgConfig REQUIRED)
  find_package(spdlog REQUIRED)
  find_package(Threads REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
  pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
  pkg_check_modules(http_codings REQUIRED IMPORTED_TARGET GLOBAL libbrotlidec liburiparser zlib)
  find_path(PAWL_ASIO_INCLUDE asio.hpp REQUIRED)
  find_path(PAWL_JWT_INCLUDE jwt/jwt.hpp REQUIRED)
  find_path(PAWL_UTF8_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
  find_library(PAWL_HTTP_PARSER_LIBRARY http_parser REQUIRED)
  find_library(PAWL_WSLAY_LIBRARY wslay REQUIRED)
  find_library(PAWL_USRSCTP_LIBRARY usrsctp REQUIRED)

  file(GLOB server_sources CONFIGURE_DEPENDS *.cpp admin/*.cpp host/*.cpp net/*.cpp
       net/lane/*.cpp)
  pawl_add_library(server ${server_sources})
  pawl_public_headers(server include)
  include(../viewer/Page.cmake)
  pawl_embed_page(pawl_server)
  target_include_directories(pawl_server PRIVATE . ../protocol/dtls)
  target_include_directories(pawl_server SYSTEM PRIVATE ${PAWL_ASIO_INCLUDE} ${PAWL_JWT_INCLUDE}
                             ${PAWL_JSON_INCLUDE} ${PAWL_UTF8_INCLUDE})
  # cmake/Install.cmake lists these libraries again, for the installed package to find.
  target_link_libraries(pawl_server
    PUBLIC pawl::rules
    PRIVATE pawl::server_core pawl::files OpenSSL::SSL spdlog::spdlog Threads::Threads
            $<BUILD_INTERFACE:PkgConfig::httplib> $<BUILD_INTERFACE:${PAWL_WSLAY_LIBRARY}>
            $<BUILD_INTERFACE:PkgConfig::prometheus> $<BUILD_INTERFACE:PkgConfig::http_codings>
            $<BUILD_INTERFACE:${PAWL_HTTP_PARSER_LIBRARY}> $<BUILD_INTERFACE:${PAWL_USRSCTP_LIBRARY}>)
endif()
