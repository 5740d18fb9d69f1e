# The slow tests. Each builds its own Verilated core when it runs, outside the default build.
if(NOT COMMAND zaffre_add_verilated_core OR NOT Python3_FOUND)
  return()
endif()
set(here "${CMAKE_CURRENT_LIST_DIR}")

# A test that builds `target`. Others may then require the fixture of that name.
function(add_build_test name target)
  add_test(NAME ${name}
           COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${target})
  set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 1200
                       FIXTURES_SETUP ${target} RESOURCE_LOCK build_directory)
endfunction()

# Builds and runs test_NAME.c with the core in library core_NAME behind ACCEL_SIM.
function(add_core_test name)
  zaffre_add_sim(sim_${name} core_${name})
  add_executable(rtl_test_${name} EXCLUDE_FROM_ALL "${here}/test_${name}.c")
  target_link_libraries(rtl_test_${name} PRIVATE test_support verify_alone sim_${name})
  add_build_test(rtl/build_${name} rtl_test_${name})
  add_test(NAME rtl/test_${name} COMMAND rtl_test_${name})
  set_tests_properties(rtl/test_${name} PROPERTIES LABELS slow TIMEOUT 600
                       FIXTURES_REQUIRED rtl_test_${name})
endfunction()

set(mutants "${CMAKE_CURRENT_BINARY_DIR}/mutants")
list(TRANSFORM RTL_NAMES PREPEND "${mutants}/" OUTPUT_VARIABLE mutant_sources)
add_custom_command(
  OUTPUT ${mutant_sources} "${mutants}/mutant_names.h"
  COMMAND Python3::Interpreter "${here}/mutate.py" "${RTL_DIR}" "${mutants}"
  DEPENDS ${RTL_DEPENDS} "${here}/mutate.py"
  VERBATIM)
add_custom_target(mutant-sources DEPENDS "${mutants}/mutant_names.h")
# Their assertions are left out, as it is for `verify` to notice them.
zaffre_add_verilated_core(core_mutants WATCHED HARNESS sim_plain_harness OPTIMIZE -O1
                          ARGUMENTS -Wno-fatal -Wno-lint -DSYNTHESIS ${mutant_sources}
                          DEPENDS ${mutant_sources})
target_compile_options(core_mutants_model PRIVATE -include "${here}/mutant.h")
add_core_test(mutants)
target_sources(rtl_test_mutants PRIVATE "${mutants}/mutant_names.h" "${RTL_INCLUDE}/cli/verify_output.c")
target_include_directories(rtl_test_mutants PRIVATE "${mutants}")

if(ZAFFRE_REUSE)
  add_test(NAME rtl/core_bench COMMAND "${here}/core_bench.sh" "${ZAFFRE_REUSE}/zaffre"
                                       "${CMAKE_CURRENT_BINARY_DIR}/core_bench")
  set_tests_properties(rtl/core_bench PROPERTIES LABELS slow TIMEOUT 600)
endif()

# Synthesis takes minutes on one processor and needs no build, so it runs beside the other tests.
set(synthesis "${CMAKE_CURRENT_BINARY_DIR}/synthesis")
add_test(NAME rtl/synthesis COMMAND "${CMAKE_COMMAND}" "-DDIRECTORY=${synthesis}" -P "${RTL_FLOW}")
add_test(NAME rtl/gates COMMAND Python3::Interpreter "${here}/netlist_to_gates.py"
                                "${synthesis}/core.json" "${synthesis}/gates.txt")
set_tests_properties(rtl/synthesis PROPERTIES LABELS slow TIMEOUT 1200 FIXTURES_SETUP netlist COST 1000)
# Yosys is a third faster with this allocator.
find_library(TCMALLOC libtcmalloc_minimal.so.4)
if(TCMALLOC)
  set_tests_properties(rtl/synthesis PROPERTIES ENVIRONMENT "LD_PRELOAD=${TCMALLOC}")
endif()
set_tests_properties(rtl/gates PROPERTIES LABELS slow FIXTURES_REQUIRED netlist FIXTURES_SETUP gates)

zaffre_add_verilated_core(core_netlist HARNESS sim_plain_harness OPTIMIZE -O0
                          ARGUMENTS -Wall -Wno-DECLFILENAME "${here}/gates.sv"
                          DEPENDS "${here}/gates.sv")
add_core_test(netlist)
target_sources(rtl_test_netlist PRIVATE "${here}/gates.c")
target_compile_definitions(rtl_test_netlist PRIVATE GATES_FILE="${synthesis}/gates.txt")
set_property(TEST rtl/test_netlist APPEND PROPERTY FIXTURES_REQUIRED gates)

# The board as Yosys reads it, in the emulator. Its cells are not mapped, so this is quick.
if(TARGET zaffre-emulate)
  set(read "${CMAKE_CURRENT_BINARY_DIR}/board_as_read.v")
  list(JOIN BOARD_SHARED_SOURCES " " shared)
  list(JOIN BOARD_SOURCES " " own)
  set(includes "-I${RTL_INCLUDE} -I${PROJECT_SOURCE_DIR}/firmware")
  add_custom_command(
    OUTPUT "${read}"
    COMMAND yosys -q -p "read_verilog -sv ${includes} -lib ${RTL_DIR}/wire_pkg.sv ${RTL_DIR}/core_pkg.sv ${RTL_DIR}/core.sv"
            -p "read_verilog -sv ${includes} -DFIRMWARE_HEX=\"firmware-${DEFAULT_BOARD}.hex\" ${shared} ${own} ${PICORV32}"
            -p "hierarchy -top board" -p proc -p flatten -p "opt -fast" -p memory_collect
            -p "opt_clean -purge" -p "write_verilog -noattr ${read}"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
    DEPENDS ${BOARD_DEPENDS} firmware "${PROJECT_BINARY_DIR}/firmware-${DEFAULT_BOARD}.hex"
    VERBATIM)
  # Yosys marks its cases as parallel, which they need not be before the first reset. And
  # Verilator 5.006's data-flow optimizer gets this file's test for room in a queue wrong.
  zaffre_add_verilated_core(board_as_read TOP board GLUE "${SIM_DIR}/board/pins.cpp"
                            HARNESS board_with_1_core OPTIMIZE -O1 DEPENDS "${read}"
                            ARGUMENTS -Wno-fatal -Wno-lint -Wno-UNOPTFLAT --no-assert -fno-dfg "${read}"
                                      "${SIM_DIR}/board/core.sv")
  set_target_properties(board_as_read PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_executable(rtl_emulate_as_read EXCLUDE_FROM_ALL)
  target_link_libraries(rtl_emulate_as_read PRIVATE emulator board_as_read)
  # It looks for its firmware beside itself.
  set_target_properties(rtl_emulate_as_read PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_dependencies(rtl_emulate_as_read board_noisy_link)
  add_build_test(rtl/build_board rtl_emulate_as_read)
  add_test(NAME rtl/test_board
           COMMAND rtl_emulate_as_read --fault noise --later -- $<TARGET_FILE:board_noisy_link>)
  set_tests_properties(rtl/test_board PROPERTIES LABELS slow FIXTURES_REQUIRED rtl_emulate_as_read)
endif()

# The core's ordinary tests, on a core that counts what they reach. coverage.py runs them.
zaffre_add_verilated_core(core_covered WATCHED HARNESS sim_plain_harness OPTIMIZE -O1
                          ARGUMENTS --coverage-line --coverage-toggle --output-split-cfuncs 500 -DSYNTHESIS
                                    ${RTL_SOURCES}
                          DEPENDS ${RTL_DEPENDS})
set(counting "${VERILATOR_ROOT}/include/verilated_cov.cpp")
target_sources(core_covered_model PRIVATE "${counting}")
set_source_files_properties("${counting}" PROPERTIES COMPILE_OPTIONS "${VERILATED_FLAGS};-O1")
target_compile_definitions(core_covered_model PUBLIC VM_COVERAGE=1)
zaffre_add_sim(sim_covered core_covered)
add_custom_target(coverage-programs)
foreach(name core frames)
  add_executable(covered_${name} EXCLUDE_FROM_ALL "${here}/../sim/test_${name}.c")
  target_link_libraries(covered_${name} PRIVATE test_helpers_accel verify_alone sim_covered)
  add_dependencies(coverage-programs covered_${name})
endforeach()

# The linter is slow on Verilator's headers, so it reads the harness once, as built with tracing.
set_target_properties(core_plain sim_mutants sim_netlist core_mutants core_netlist core_covered sim_covered covered_core covered_frames
                      PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
