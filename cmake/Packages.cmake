# What `cpack` makes: a tarball, and on Debian and its kin a .deb.

set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING AND EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_VENDOR "The Pawl authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "Pawl steps 2D rigid-body worlds to the same bits on every machine, journals
them and verifies its clients' replicas. This package has the pawl program,
the libraries with their headers, the schemas and example scenes.")
string(TOLOWER "pawl-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/dist)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/;/build/;/node_modules/;^${PROJECT_SOURCE_DIR}/data/")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Only those who link the static libraries need these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libzstd-dev, libssl-dev, libspdlog-dev, libcpp-httplib-dev, prometheus-cpp-dev, libwslay-dev, \
libhttp-parser-dev, liburiparser-dev, libbrotli-dev, zlib1g-dev, liblua5.4-dev, libpugixml-dev, \
libusrsctp-dev")

include(CPack)
