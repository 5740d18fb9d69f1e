# The RTL's file list, and the targets that need no simulator: lint-rtl, bitstream and route-core.
set(RTL_DIR "${CMAKE_CURRENT_LIST_DIR}/core")
set(RTL_INCLUDE "${PROJECT_SOURCE_DIR}/host")
file(STRINGS "${RTL_DIR}/sources.txt" RTL_NAMES)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${RTL_DIR}/sources.txt")
list(TRANSFORM RTL_NAMES PREPEND "${RTL_DIR}/" OUTPUT_VARIABLE RTL_SOURCES)
set(RTL_DEPENDS ${RTL_SOURCES} "${RTL_INCLUDE}/core/wire.inc"
                "${RTL_INCLUDE}/core/core_rules.inc")
set(RTL_FLOW_DIR "${CMAKE_CURRENT_LIST_DIR}/flow")
set(RTL_FLOW "${RTL_FLOW_DIR}/core.cmake")

set(BOARD_DIR "${CMAKE_CURRENT_LIST_DIR}/board")
file(STRINGS "${BOARD_DIR}/sources.txt" BOARD_SOURCES)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${BOARD_DIR}/sources.txt")
list(TRANSFORM BOARD_SOURCES PREPEND "${BOARD_DIR}/")
set(BOARD_DEPENDS ${BOARD_SOURCES} "${RTL_INCLUDE}/core/wire.inc" "${RTL_INCLUDE}/board/link.inc"
                  "${PROJECT_SOURCE_DIR}/firmware/registers.inc")
file(GLOB python_packages "${PROJECT_SOURCE_DIR}/build/venv/lib/python3*/site-packages")
find_file(PICORV32 picorv32.v PATHS ${python_packages} PATH_SUFFIXES pythondata_cpu_picorv32/verilog)
set(BOARD_ARGUMENTS --timescale 1ns/1ps "-I${PROJECT_SOURCE_DIR}/firmware" "${BOARD_DIR}/lint.vlt"
                    "${PICORV32}")

file(GLOB proof_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/proof/*.sv")
add_custom_target(lint-rtl
  COMMAND verilator --lint-only -Wall -Wno-MULTITOP "-I${RTL_INCLUDE}" ${RTL_SOURCES}
          "${BOARD_DIR}/board_crossing.sv" ${proof_sources}
  COMMAND verilator --lint-only -Wall --top-module core "-GSmall=1'b1" "-I${RTL_INCLUDE}" ${RTL_SOURCES}
  COMMAND verilator --lint-only -Wall --top-module board -GCores=2 "-I${RTL_INCLUDE}"
          "-DFIRMWARE_HEX=\"\"" ${BOARD_ARGUMENTS} ${RTL_SOURCES} ${BOARD_SOURCES}
  VERBATIM)

# Never built: it tells clang-tidy how to read the firmware.
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/firmware/*.c")
add_library(firmware_to_lint OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(firmware_to_lint PRIVATE host)
target_compile_definitions(firmware_to_lint PRIVATE CLOCK_KHZ=1 SOURCE_HASH=1 CORES_ARE_SMALL=0)

foreach(program placer router)
  file(GLOB sources CONFIGURE_DEPENDS "${RTL_FLOW_DIR}/${program}/*.c" "${RTL_FLOW_DIR}/common/*.c")
  add_executable(${program} EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${program} PRIVATE host)
  target_compile_options(${program} PRIVATE -ffinite-math-only -fno-signed-zeros -fno-math-errno)
  target_link_libraries(${program} PRIVATE m)
endforeach()

set(BOARD ${DEFAULT_BOARD} CACHE STRING "The folder of bitstreams/ that the target bitstream builds")
set(ROUTE_SEED 1 CACHE STRING "The placer's seed for route-core")
if(Python3_FOUND)
  set(flow Python3::Interpreter "${RTL_FLOW_DIR}/bitstream.py" --placer $<TARGET_FILE:placer>
           --router $<TARGET_FILE:router> --picorv32 "${PICORV32}"
           --work "${PROJECT_BINARY_DIR}/route")
  add_custom_target(bitstream COMMAND ${flow} "${PROJECT_SOURCE_DIR}/bitstreams/${BOARD}"
                    DEPENDS placer router USES_TERMINAL VERBATIM)
  add_custom_target(route-core
    COMMAND ${flow} --seed ${ROUTE_SEED} --report-only "${PROJECT_SOURCE_DIR}/bitstreams/${BOARD}"
    DEPENDS placer router USES_TERMINAL VERBATIM)
endif()
