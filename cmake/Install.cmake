# What `cmake --install` and CPack lay out. The install components are `program` and `sdk`.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sdk)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pawl)
set(data_folder ${CMAKE_INSTALL_DATADIR}/pawl)
set(generated ${PROJECT_BINARY_DIR}/package)

# The pkg-config files find the rest from where they are, so that a tarball unpacks anywhere.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# Installs a part: a component for find_package, and the module pawl-<part> for pkg-config.
#   TARGETS    its libraries, each before those that it uses
#   BASE       the part that it is built on
#   PACKAGES   what its targets link as CMake packages; MODULES is the same for pkg-config
#   LIBRARIES  what else they link, by file name. They must do so within $<BUILD_INTERFACE:>
#   FLAGS      for whoever includes its headers
function(pawl_install_part part description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "BASE;FLAGS" "TARGETS;PACKAGES;MODULES;LIBRARIES")
  foreach(name IN LISTS arg_TARGETS)
    if(TARGET pawl_${name})
      set_target_properties(pawl_${name} PROPERTIES EXPORT_NAME ${name})
      install(TARGETS pawl_${name} EXPORT pawl-${part}
              INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
      get_target_property(headers pawl_${name} PAWL_PUBLIC_HEADERS)
      if(headers)
        list(TRANSFORM headers APPEND /)
        install(DIRECTORY ${headers} TYPE INCLUDE)
      endif()
      string(APPEND pc_libs " -lpawl_${name}")
    endif()
  endforeach()
  install(EXPORT pawl-${part} NAMESPACE pawl:: FILE pawl-${part}-targets.cmake
          DESTINATION ${package_folder})
  set(part_imports "${part_imports}_pawl_import(${part} \"${arg_BASE}\" \"${arg_PACKAGES}\" \"${arg_LIBRARIES}\")\n"
      PARENT_SCOPE)

  foreach(library IN LISTS arg_LIBRARIES)
    string(APPEND pc_libs " -l${library}")
  endforeach()
  if(Threads IN_LIST arg_PACKAGES)
    string(APPEND pc_libs " -pthread")
  endif()
  if(WIN32 AND part STREQUAL "client")
    string(APPEND pc_libs " -lws2_32 -lmswsock -lcrypt32")
  endif()
  if(arg_BASE)
    list(PREPEND arg_MODULES "pawl-${arg_BASE} = ${PROJECT_VERSION}")
  endif()
  list(JOIN arg_MODULES ", " pc_requires)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pawl.pc.in ${generated}/pawl-${part}.pc @ONLY)
  install(FILES ${generated}/pawl-${part}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

pawl_install_part(sim "The deterministic 2D physics engine" TARGETS sim FLAGS -ffp-contract=off)
if(TARGET pawl_workers)
  pawl_install_part(workers "A thread pool for the engine" TARGETS workers BASE sim PACKAGES Threads)
endif()
pawl_install_part(protocol "Messages, scenes, snapshots and journals"
                  TARGETS files protocol BASE sim LIBRARIES zstd)
if(TARGET pawl_tiled)
  pawl_install_part(tiled "Reads Tiled maps as scenes" TARGETS tiled BASE protocol LIBRARIES pugixml z)
endif()
pawl_install_part(rules "Shared rules, in C++ or Lua" TARGETS rules BASE protocol LIBRARIES lua5.4-c++)
if(TARGET pawl_replay)
  pawl_install_part(replay "Seeks, verifies, compares and copies recordings"
                    TARGETS replay BASE rules)
endif()

set(client_needs "")
if(PAWL_BUILD_CLIENT)
  list(APPEND client_needs PACKAGES Threads)
  if(PAWL_CLIENT_TLS)
    list(APPEND client_needs OpenSSL MODULES openssl)
  endif()
endif()
pawl_install_part(client "The client: replicas, prediction and viewers"
                  TARGETS client client_core BASE rules ${client_needs})

if(TARGET pawl_server_core)
  pawl_install_part(server_core "Rooms, with no I/O" TARGETS server_core BASE rules)
endif()
if(TARGET pawl_offline)
  pawl_install_part(offline "A room in the game's own process" TARGETS offline BASE client
                    MODULES "pawl-server_core = ${PROJECT_VERSION}")
endif()

if(TARGET pawl_c)
  pawl_install_part(c "The client's C API" TARGETS c)
endif()

if(PAWL_BUILD_SERVER)
  pawl_install_part(server "The server, for embedding" TARGETS server BASE server_core
                    PACKAGES Threads OpenSSL spdlog MODULES openssl spdlog
                    LIBRARIES cpp-httplib prometheus-cpp-core wslay http_parser uriparser brotlidec z
                              usrsctp)
endif()
if(TARGET pawl_server_c)
  pawl_install_part(server_c "The server's C API" TARGETS server_c BASE c)
endif()

configure_package_config_file(cmake/pawl-config.cmake.in ${generated}/pawl-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS data_folder
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${generated}/pawl-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/pawl-config.cmake ${generated}/pawl-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY protocol/schema DESTINATION ${data_folder})
install(FILES docs/scene.schema.json rules/pawl.lua DESTINATION ${data_folder})

if(PAWL_BUILD_CLI)
  install(TARGETS pawl COMPONENT program)
endif()
install(DIRECTORY examples/scenes examples/rules examples/brawl DESTINATION ${data_folder} COMPONENT program)
install(FILES docs/scene.schema.json rules/pawl.lua DESTINATION ${data_folder} COMPONENT program)
install(FILES LICENSE TYPE DOC RENAME copyright COMPONENT program)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Packages.cmake)
endif()
