# zstd as one small static library, for a platform that Debian has no build of it for.
# scripts/source-packages.sh uses this. ZSTD_SOURCE is the folder of zstd's sources.
cmake_minimum_required(VERSION 3.22)
project(zstd LANGUAGES C)

file(GLOB decoder ${ZSTD_SOURCE}/lib/common/*.c ${ZSTD_SOURCE}/lib/decompress/*.c)
file(GLOB encoder ${ZSTD_SOURCE}/lib/compress/*.c)
add_library(zstd STATIC ${decoder} ${encoder})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 DYNAMIC_BMI2=0)
target_compile_options(zstd PRIVATE -Os -ffunction-sections)
# Clients seldom compress, and the encoder is many times larger with its searches inlined.
set_source_files_properties(${encoder} PROPERTIES COMPILE_DEFINITIONS ZSTD_NO_INLINE)
if(NOT EMSCRIPTEN)
  set_target_properties(zstd PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

install(TARGETS zstd ARCHIVE DESTINATION lib)
install(FILES ${ZSTD_SOURCE}/lib/zstd.h ${ZSTD_SOURCE}/lib/zstd_errors.h DESTINATION include)
