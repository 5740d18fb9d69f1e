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

# Synthesis takes minutes on one processor and needs no build, so it runs beside the other tests.
set(synthesis "${CMAKE_CURRENT_BINARY_DIR}/synthesis")
add_test(NAME rtl/synthesis COMMAND "${CMAKE_COMMAND}" "-DDIRECTORY=${synthesis}" -P "${RTL_FLOW}")
add_test(NAME rtl/gates COMMAND Python3::Interpreter "${here}/netlist_to_gates.py"
                                "${synthesis}/core.json" "${synthesis}/gates.txt")
set_tests_properties(rtl/synthesis PROPERTIES LABELS slow TIMEOUT 1200 FIXTURES_SETUP netlist COST 1000)
set_tests_properties(rtl/gates PROPERTIES LABELS slow FIXTURES_REQUIRED netlist FIXTURES_SETUP gates)

zaffre_add_verilated_core(core_netlist HARNESS sim_plain_harness OPTIMIZE -O0
                          ARGUMENTS -Wall -Wno-DECLFILENAME "${here}/gates.sv"
                          DEPENDS "${here}/gates.sv")
add_core_test(netlist)
target_sources(rtl_test_netlist PRIVATE "${here}/gates.c")
target_compile_definitions(rtl_test_netlist PRIVATE GATES_FILE="${synthesis}/gates.txt")
set_property(TEST rtl/test_netlist APPEND PROPERTY FIXTURES_REQUIRED gates)
# The linter reads the harness as built for the real core, and has no headers for these two.
set_target_properties(core_mutants core_netlist PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
