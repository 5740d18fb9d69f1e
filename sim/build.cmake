# Defines zaffre_sim, the Verilated core. A program linked with it can open ACCEL_SIM.
set(SIM_DIR "${CMAKE_CURRENT_LIST_DIR}")
include("${PROJECT_SOURCE_DIR}/rtl/build.cmake")

include("${SIM_DIR}/find_verilator.cmake")
if(VERILATOR_LACK)
  message(WARNING "The simulated core (--accel sim) is left out: ${VERILATOR_LACK}.")
  add_library(zaffre_sim INTERFACE)
  return()
endif()
enable_language(CXX)

# Verilator's code is not ours to check, and is too slow to build and run under sanitizers.
set(VERILATED_FLAGS -w -g0 -fno-sanitize=all -fno-lto)
set(verilated_sources verilated.cpp verilated_threads.cpp verilated_dpi.cpp)
list(TRANSFORM verilated_sources PREPEND "${VERILATOR_ROOT}/include/")
set(ZAFFRE_REUSE "" CACHE PATH "An up-to-date build, whose compiled Verilator output is taken")

# A library of Verilator's code. If `is_shared`, every build has it, and ZAFFRE_REUSE may supply it.
function(add_verilator_library target is_shared)
  if(ZAFFRE_REUSE AND is_shared AND EXISTS "${ZAFFRE_REUSE}/lib${target}.a")
    add_library(${target} STATIC IMPORTED GLOBAL)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${ZAFFRE_REUSE}/lib${target}.a")
  else()
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARGN})
  endif()
endfunction()

add_verilator_library(zaffre_verilated TRUE ${verilated_sources})
set_source_files_properties(${verilated_sources} PROPERTIES COMPILE_OPTIONS "${VERILATED_FLAGS};-O1")
include_directories(SYSTEM "${VERILATOR_ROOT}/include" "${VERILATOR_ROOT}/include/vltstd")
target_link_libraries(zaffre_verilated INTERFACE ZLIB::ZLIB ${VERILATOR_LIBRARIES} Threads::Threads)

# A library that holds one Verilated core and defines the sim_harness named HARNESS. A WATCHED
# core shows its turns, and TRACE is fst or vcd. With TOP and GLUE, it holds another module behind
# other C++.
function(zaffre_add_verilated_core target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WATCHED;SHARED" "TRACE;HARNESS;OPTIMIZE;TOP;GLUE" "ARGUMENTS;DEPENDS")
  if(NOT arg_TOP)
    set(arg_TOP core)
    set(arg_GLUE "${SIM_DIR}/harness.cpp")
  endif()
  if(arg_WATCHED)
    set(arg_TOP watched_core)
    list(APPEND arg_ARGUMENTS "${SIM_DIR}/watched_core.sv")
    list(APPEND arg_DEPENDS "${SIM_DIR}/watched_core.sv")
  endif()
  set(directory "${PROJECT_BINARY_DIR}/verilated/${target}")
  set(model "V${target}")
  if(arg_TRACE STREQUAL fst)
    list(APPEND arg_ARGUMENTS --trace-fst --trace-structs)
  elseif(arg_TRACE STREQUAL vcd)
    list(APPEND arg_ARGUMENTS --trace --trace-structs)
  endif()
  add_custom_command(
    OUTPUT "${directory}/hot.cpp" "${directory}/cold.cpp" "${directory}/${model}.h"
    COMMAND "${CMAKE_COMMAND}" "-DVERILATOR=${VERILATOR}" "-DMODEL=${model}" -DTOP=${arg_TOP}
            "-DDIRECTORY=${directory}" "-DARGUMENTS=-I${RTL_INCLUDE};${arg_ARGUMENTS}"
            -P "${SIM_DIR}/verilate.cmake"
    DEPENDS ${arg_DEPENDS} "${SIM_DIR}/verilate.cmake"
    COMMENT "Verilating ${target}"
    VERBATIM)
  set(tracing VM_TRACE=$<BOOL:${arg_TRACE}> VM_TRACE_FST=$<STREQUAL:${arg_TRACE},fst>
              VM_TRACE_VCD=$<STREQUAL:${arg_TRACE},vcd>)
  set(generated "${directory}/hot.cpp" "${directory}/cold.cpp")
  add_custom_target(verilate_${target} DEPENDS ${generated})
  add_verilator_library(${target}_model ${arg_SHARED} ${generated})
  set_source_files_properties(${generated} PROPERTIES COMPILE_DEFINITIONS "${tracing}")
  set_source_files_properties("${directory}/hot.cpp" PROPERTIES
                              COMPILE_OPTIONS "${VERILATED_FLAGS};${arg_OPTIMIZE}")
  set_source_files_properties("${directory}/cold.cpp" PROPERTIES
                              COMPILE_OPTIONS "${VERILATED_FLAGS};-O0")
  add_dependencies(${target}_model verilate_${target})
  target_link_libraries(${target}_model INTERFACE zaffre_verilated)

  add_library(${target} STATIC EXCLUDE_FROM_ALL "${arg_GLUE}")
  add_dependencies(${target} verilate_${target})
  target_compile_options(${target} PRIVATE -std=gnu++17)  # which clang-tidy does not assume
  target_include_directories(${target} SYSTEM PRIVATE "${directory}")
  target_compile_definitions(${target} PRIVATE
    SIM_MODEL=${model} SIM_MODEL_HEADER="${model}.h" SIM_HARNESS=${arg_HARNESS} ${tracing}
    SIM_WATCHED=$<BOOL:${arg_WATCHED}>)
  target_include_directories(${target} PRIVATE "${RTL_INCLUDE}")
  target_link_libraries(${target} PUBLIC ${target}_model)
endfunction()

# The back end, in front of the core in library `core`.
function(zaffre_add_sim target core)
  add_library(${target} STATIC EXCLUDE_FROM_ALL "${SIM_DIR}/backend.c")
  target_link_libraries(${target} PUBLIC zaffre_accel PRIVATE ${core} core_fst core_vcd)
  # host/accel refers to the back end weakly, which alone would not pull it from the archive.
  target_link_options(${target} INTERFACE "LINKER:--undefined=accel_sim_backend")
endfunction()

zaffre_add_verilated_core(core_plain SHARED WATCHED HARNESS sim_plain_harness OPTIMIZE -O2
                          ARGUMENTS -O3 ${RTL_SOURCES} DEPENDS ${RTL_DEPENDS})
foreach(format fst vcd)
  zaffre_add_verilated_core(core_${format} SHARED WATCHED TRACE ${format} HARNESS sim_${format}_harness
                            OPTIMIZE -O0 ARGUMENTS ${RTL_SOURCES} DEPENDS ${RTL_DEPENDS})
  set(writer "${VERILATOR_ROOT}/include/verilated_${format}_c.cpp")
  add_verilator_library(${format}_writer TRUE "${writer}")
  set_source_files_properties("${writer}" PROPERTIES COMPILE_OPTIONS "${VERILATED_FLAGS};-O1")
  target_link_libraries(${format}_writer INTERFACE zaffre_verilated)
  target_link_libraries(core_${format}_model INTERFACE ${format}_writer)
endforeach()
set_target_properties(core_vcd PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # lint the harness once
zaffre_add_sim(zaffre_sim core_plain)

include("${SIM_DIR}/board/build.cmake")
