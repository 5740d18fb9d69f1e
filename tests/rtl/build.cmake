# The slow tests. Each builds its own Verilated core when it runs, outside the default build.
if(NOT COMMAND zaffre_add_verilated_core)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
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
  target_link_libraries(rtl_test_${name} PRIVATE test_support sim_${name})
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
zaffre_add_verilated_core(core_mutants HARNESS sim_plain_harness OPTIMIZE -O1
                          ARGUMENTS -Wno-fatal -Wno-lint ${mutant_sources}
                          DEPENDS ${mutant_sources})
target_compile_options(core_mutants PRIVATE -include "${here}/mutant.h")
add_core_test(mutants)
target_sources(rtl_test_mutants PRIVATE "${mutants}/mutant_names.h")
target_include_directories(rtl_test_mutants PRIVATE "${mutants}")

set(synthesis "${CMAKE_CURRENT_BINARY_DIR}/synthesis")
add_custom_command(
  OUTPUT "${synthesis}/core.json"
  COMMAND "${CMAKE_COMMAND}" "-DDIRECTORY=${synthesis}" -P "${RTL_FLOW}"
  DEPENDS ${RTL_DEPENDS} "${RTL_FLOW}"
  VERBATIM)
add_custom_target(synthesize-core DEPENDS "${synthesis}/core.json")
add_build_test(rtl/synthesis synthesize-core)

add_custom_command(
  OUTPUT "${synthesis}/gates.v"
  COMMAND Python3::Interpreter "${here}/netlist_to_verilog.py" "${synthesis}/core.json"
          "${synthesis}/gates.v"
  DEPENDS synthesize-core "${synthesis}/core.json" "${here}/netlist_to_verilog.py"
  VERBATIM)
find_program(YOSYS yosys)
get_filename_component(yosys_bin "${YOSYS}" DIRECTORY)
zaffre_add_verilated_core(core_netlist HARNESS sim_plain_harness OPTIMIZE -O0
                          ARGUMENTS -Wno-fatal -Wno-lint -DNO_INCLUDES "${here}/hard_blocks.sv"
                                    -v "${yosys_bin}/../share/yosys/ecp5/cells_sim.v"
                                    "${synthesis}/gates.v"
                          DEPENDS "${synthesis}/gates.v" "${here}/hard_blocks.sv")
add_core_test(netlist)
# The linter reads the harness as built for the real core, and has no headers for these two.
set_target_properties(core_mutants core_netlist PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set_tests_properties(rtl/build_netlist PROPERTIES FIXTURES_REQUIRED synthesize-core)
