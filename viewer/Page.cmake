# pawl_embed_page(target) bundles the page, and gives the target "page_files.inc" to include.
set(PAWL_PAGE_ENGINE ${PROJECT_SOURCE_DIR}/build/web/pawl.wasm CACHE FILEPATH
    "The WebAssembly engine that the page verifies hashes with, if that file exists")

function(pawl_embed_page target)
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(sdk ${PROJECT_SOURCE_DIR}/client-sdk/web/src)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/page)
  find_program(PAWL_ESBUILD esbuild)

  # Pairs of a path on the server and a file.
  if(PAWL_ESBUILD)
    file(GLOB_RECURSE modules CONFIGURE_DEPENDS ${source}/src/* ${sdk}/*.ts)
    add_custom_command(
      OUTPUT ${output}/main.js ${output}/style.css
      COMMAND ${PAWL_ESBUILD} src/main.ts src/style.css --bundle --minify --format=esm
              --target=es2022 --alias:@pawl/client=${sdk}/index.ts --log-level=warning
              --outdir=${output}
      WORKING_DIRECTORY ${source}
      DEPENDS ${modules}
      COMMENT "Bundling the page"
      VERBATIM)
    set(files / ${source}/index.html /viewer/main.js ${output}/main.js
              /viewer/style.css ${output}/style.css /viewer/icon.svg ${source}/icon.svg)
    # A glob, so that building the engine later is noticed.
    file(GLOB engine CONFIGURE_DEPENDS ${PAWL_PAGE_ENGINE})
    if(engine)
      list(APPEND files /viewer/pawl.wasm ${engine})
    endif()
  else()
    message(WARNING "esbuild was not found, so the viewer's page will only say to install it")
    set(files / ${source}/unbuilt.html)
  endif()

  set(inputs ${files})
  list(FILTER inputs EXCLUDE REGEX "^/(viewer/[^/]+)?$")
  add_custom_command(
    OUTPUT ${output}/page_files.inc
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${output}/page_files.inc
            -P ${source}/Embed.cmake
    DEPENDS ${inputs} ${source}/Embed.cmake
    COMMENT "Embedding the page"
    VERBATIM)
  target_sources(${target} PRIVATE ${output}/page_files.inc)
  set_source_files_properties(admin/page.cpp PROPERTIES INCLUDE_DIRECTORIES ${output}
                              COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
