# The RTL's file list, and the targets that need no simulator: lint-rtl and route-core.
set(RTL_DIR "${CMAKE_CURRENT_LIST_DIR}/core")
set(RTL_INCLUDE "${PROJECT_SOURCE_DIR}/host")
file(STRINGS "${RTL_DIR}/sources.txt" RTL_NAMES)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${RTL_DIR}/sources.txt")
list(TRANSFORM RTL_NAMES PREPEND "${RTL_DIR}/" OUTPUT_VARIABLE RTL_SOURCES)
set(RTL_DEPENDS ${RTL_SOURCES} "${RTL_INCLUDE}/accel/wire.inc"
                "${RTL_INCLUDE}/accel/core_rules.inc")
set(RTL_FLOW "${CMAKE_CURRENT_LIST_DIR}/flow.cmake")

add_custom_target(lint-rtl
  COMMAND verilator --lint-only -Wall --top-module core "-I${RTL_INCLUDE}" ${RTL_SOURCES}
  VERBATIM)

set(ROUTE_SEED 1 CACHE STRING "The placer's seed for route-core")
add_custom_target(route-core
  COMMAND "${CMAKE_COMMAND}" "-DDIRECTORY=${PROJECT_BINARY_DIR}/route" -DSEED=${ROUTE_SEED}
          -P "${RTL_FLOW}"
  USES_TERMINAL VERBATIM)
