# The add-on's native extension. It needs only headers, since it opens Pawl's libraries as it runs.
#   cmake -S client-sdk/godot/native -B build/godot/linux-x64 -DGODOT=$(scripts/install-godot)
cmake_minimum_required(VERSION 3.25)
project(pawl_godot LANGUAGES CXX)

find_program(GODOT NAMES godot godot4 REQUIRED DOC "Godot 4.6 or later, for its C interface")
set(interface_folder ${CMAKE_CURRENT_BINARY_DIR}/interface)
file(MAKE_DIRECTORY ${interface_folder})
add_custom_command(OUTPUT ${interface_folder}/gdextension_interface.h
                   COMMAND ${GODOT} --headless --quiet --dump-gdextension-interface
                   WORKING_DIRECTORY ${interface_folder} DEPENDS ${GODOT})

add_library(pawl_godot SHARED
  ${interface_folder}/gdextension_interface.h
  binding/classes.cpp binding/engine.cpp binding/variant.cpp
  api.cpp client.cpp extension.cpp records.cpp room.cpp script_rules.cpp world.cpp
  shared_library_$<IF:$<PLATFORM_ID:Windows>,windows,unix>.cpp)
target_include_directories(pawl_godot PRIVATE . ../../c/include ../../../server/c/include)
target_include_directories(pawl_godot SYSTEM PRIVATE ${interface_folder})
target_compile_options(pawl_godot PRIVATE -Wall -Wextra -Wshadow -Wconversion -Werror)
target_link_libraries(pawl_godot PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(pawl_godot PROPERTIES
  CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON EXPORT_COMPILE_COMMANDS ON)

if(WIN32)
  set_target_properties(pawl_godot PROPERTIES PREFIX "")
  target_link_options(pawl_godot PRIVATE -static)
elseif(NOT APPLE)
  # With its own C++ runtime, kept private, it loads on systems that have an older one.
  target_link_options(pawl_godot PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
