# Defines zaffre-emulate, the whole board behind an emulated FTDI chip.
set(here "${CMAKE_CURRENT_LIST_DIR}")
pkg_check_modules(UMOCKDEV QUIET IMPORTED_TARGET umockdev-1.0)
find_program(RISCV_GCC riscv64-unknown-elf-gcc)
if(NOT UMOCKDEV_FOUND OR NOT RISCV_GCC OR NOT PICORV32 OR NOT Python3_FOUND)
  message(STATUS "Without umockdev, a RISC-V compiler and PicoRV32, the emulated board is left out: "
                 "./run emulator installs them")
  return()
endif()

file(GLOB firmware_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/firmware/*")
foreach(name IN LISTS BOARD_FOLDERS)
  set(image "${PROJECT_BINARY_DIR}/firmware-${name}.hex")
  set(folder "${PROJECT_SOURCE_DIR}/bitstreams/${name}")
  add_custom_command(
    OUTPUT "${image}"
    COMMAND Python3::Interpreter "${RTL_FLOW_DIR}/firmware.py" "${image}" "${folder}"
    DEPENDS "${RTL_FLOW_DIR}/firmware.py" ${firmware_sources} ${BOARD_DEPENDS}
            "${RTL_INCLUDE}/board/link_checksum.h" "${folder}/board.json"
    COMMENT "Compiling the firmware of ${name}"
    VERBATIM)
  list(APPEND firmware "${image}")
endforeach()
add_custom_target(firmware DEPENDS ${firmware})

zaffre_add_verilated_core(core_small SHARED HARNESS sim_small_harness OPTIMIZE -O1
                          ARGUMENTS -O3 "-GSmall=1'b1" ${RTL_SOURCES} DEPENDS ${RTL_DEPENDS})
set_target_properties(core_small PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # lint the harness once

set(BOARD_SHARED_SOURCES wire_pkg.sv core_ram.sv core_slot_ram.sv core_handshake.sv)
list(TRANSFORM BOARD_SHARED_SOURCES PREPEND "${RTL_DIR}/")
set(arguments -O3 ${BOARD_ARGUMENTS} "-DFIRMWARE_HEX=board_firmware_path()"
              "${here}/firmware_path.sv" ${BOARD_SHARED_SOURCES} ${BOARD_SOURCES} "${here}/core.sv")
set(cores 1)
foreach(model board_with_1_core board_with_2_cores)
  zaffre_add_verilated_core(${model} SHARED TOP board GLUE "${here}/pins.cpp" HARNESS ${model}
                            OPTIMIZE -O2 ARGUMENTS -GCores=${cores} ${arguments}
                            DEPENDS ${BOARD_SHARED_SOURCES} ${BOARD_DEPENDS} "${here}/core.sv"
                                    "${here}/firmware_path.sv")
  math(EXPR cores "${cores} + 1")
endforeach()
set_target_properties(board_with_2_cores PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # lint the pins once

file(GLOB sources CONFIGURE_DEPENDS "${here}/*.c")
add_library(emulator OBJECT EXCLUDE_FROM_ALL ${sources} host/cli/flags.c host/cli/command.c)
target_link_libraries(emulator PUBLIC board_with_2_cores core_plain core_small zaffre_board PkgConfig::UMOCKDEV)
add_dependencies(emulator firmware)
add_executable(zaffre-emulate)
target_link_libraries(zaffre-emulate PRIVATE emulator board_with_1_core)
install(TARGETS zaffre-emulate OPTIONAL)
install(FILES ${firmware} DESTINATION ${CMAKE_INSTALL_DATADIR}/zaffre OPTIONAL)
