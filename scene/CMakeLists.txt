# Scenes and commands in JSON. They are part of pawl::protocol, so there is no library to add.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(pawl_protocol PRIVATE ${sources})
target_include_directories(pawl_protocol PRIVATE .)
pawl_public_headers(protocol include)

# The engine's sine and cosine are the only ones that give the same bits on every platform.
set_source_files_properties(rube/joints.cpp TARGET_DIRECTORY pawl_protocol
                            PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/sim)
