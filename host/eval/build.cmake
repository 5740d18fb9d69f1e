# Compiles shipped.weights into the library as text, for the same parser as any weights file.
set(weights_file ${CMAKE_CURRENT_LIST_DIR}/shipped.weights)
set(weights_source ${CMAKE_BINARY_DIR}/generated/shipped_weights.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights_file})

file(READ ${weights_file} weights_hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," weights_bytes "${weights_hex}")
file(CONFIGURE OUTPUT ${weights_source} CONTENT
  "#include \"eval/shipped_weights.h\"\nconst unsigned char eval_shipped_weights_text[] = {${weights_bytes}0};\n")
target_sources(zaffre_eval PRIVATE ${weights_source})

set(ZAFFRE_NETWORK "" CACHE FILEPATH "A network to compile in, in place of the shipped one")
set(network_file "${CMAKE_CURRENT_LIST_DIR}/network/shipped.network")
if(ZAFFRE_NETWORK)
  set(network_file "${ZAFFRE_NETWORK}")
endif()
zaffre_embed(host/eval/network/file.c SHIPPED_NETWORK "${network_file}")
target_link_libraries(zaffre_eval PRIVATE ZLIB::ZLIB)
