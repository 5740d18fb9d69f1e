# Fetches the page's chessboard and QR encoder, and compiles them with it into zaffre_web.
set(page ${CMAKE_CURRENT_LIST_DIR}/page)
set(npm_folder ${PROJECT_BINARY_DIR}/npm)
set(chessboard ${npm_folder}/node_modules/cm-chessboard)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page}/package-lock.json)

file(SHA256 ${page}/package-lock.json wanted_lock)
find_program(NPM npm)
if(NPM AND NOT (EXISTS ${chessboard}/LICENSE AND wanted_lock STREQUAL ZAFFRE_FETCHED_LOCK))
  file(COPY ${page}/package.json ${page}/package-lock.json DESTINATION ${npm_folder})
  execute_process(COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline
                  WORKING_DIRECTORY ${npm_folder} TIMEOUT 120 OUTPUT_QUIET)
  set(ZAFFRE_FETCHED_LOCK ${wanted_lock} CACHE INTERNAL "")
endif()

file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${page} ${page}/*.html ${page}/*.css ${page}/*.svg
     ${page}/*.js)
list(TRANSFORM page_files PREPEND / OUTPUT_VARIABLE asset_paths)
list(TRANSFORM page_files PREPEND ${page}/ OUTPUT_VARIABLE asset_files)
if(EXISTS ${chessboard}/LICENSE AND EXISTS ${npm_folder}/node_modules/uqr/LICENSE)
  # Not its other set of pieces, whose licence forbids commercial use.
  file(GLOB board_files RELATIVE ${chessboard} ${chessboard}/LICENSE ${chessboard}/src/*.js
       ${chessboard}/src/lib/*.js ${chessboard}/src/model/*.js ${chessboard}/src/view/*.js
       ${chessboard}/src/extensions/markers/*.js ${chessboard}/src/extensions/arrows/*.js
       ${chessboard}/assets/extensions/arrows/arrows.svg ${chessboard}/assets/chessboard.css
       ${chessboard}/assets/extensions/markers/markers.svg ${chessboard}/assets/pieces/standard.svg)
  foreach(file IN LISTS board_files)
    list(APPEND asset_paths /node_modules/cm-chessboard/${file})
    list(APPEND asset_files ${chessboard}/${file})
  endforeach()
  foreach(file LICENSE dist/index.mjs)
    list(APPEND asset_paths /node_modules/uqr/${file})
    list(APPEND asset_files ${npm_folder}/node_modules/uqr/${file})
  endforeach()
else()
  message(WARNING "Without npm and a way to fetch cm-chessboard, `zaffre serve` is left out.")
endif()

set(embeds "")
set(entries "")
foreach(path file IN ZIP_LISTS asset_paths asset_files)
  string(MAKE_C_IDENTIFIER "asset${path}" name)
  string(APPEND embeds "EMBED(${name}, \"${file}\");\n")
  string(APPEND entries "    {\"${path}\", ${name}, ${name}_end},\n")
endforeach()
set(asset_list ${PROJECT_BINARY_DIR}/generated/web_assets.c)
file(CONFIGURE OUTPUT ${asset_list} CONTENT "#include \"base/embed.h\"\n#include \"web/assets.h\"
${embeds}const web_asset web_assets[] = {\n${entries}    {0}};\n")
set_source_files_properties(${asset_list} PROPERTIES OBJECT_DEPENDS "${asset_files}"
                            COMPILE_OPTIONS -fno-lto)
target_sources(zaffre_web PRIVATE ${asset_list})
