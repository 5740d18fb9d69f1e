# Defines zaffre_sim, the Verilated core. A program linked with it can open ACCEL_SIM.
set(SIM_DIR "${CMAKE_CURRENT_LIST_DIR}")
include("${PROJECT_SOURCE_DIR}/rtl/build.cmake")

find_program(VERILATOR verilator)
if(NOT VERILATOR)
  message(WARNING "Without Verilator, the simulated core (--accel sim) is left out.")
  add_library(zaffre_sim INTERFACE)
  return()
endif()
execute_process(COMMAND "${VERILATOR}" --getenv VERILATOR_ROOT
                OUTPUT_VARIABLE VERILATOR_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)

# Verilator's code is not ours to check, and is too slow to build and run under sanitizers.
set(VERILATED_FLAGS -w -g0 -fno-sanitize=all -fno-lto)
set(verilated_sources verilated.cpp verilated_threads.cpp verilated_dpi.cpp verilated_fst_c.cpp)
list(TRANSFORM verilated_sources PREPEND "${VERILATOR_ROOT}/include/")
add_library(zaffre_verilated STATIC ${verilated_sources})
target_compile_options(zaffre_verilated PRIVATE ${VERILATED_FLAGS} -O1)
target_compile_features(zaffre_verilated PUBLIC cxx_std_17)
target_include_directories(zaffre_verilated SYSTEM PUBLIC
                           "${VERILATOR_ROOT}/include" "${VERILATOR_ROOT}/include/vltstd")
target_link_libraries(zaffre_verilated PUBLIC ZLIB::ZLIB Threads::Threads)

# A library that holds one Verilated core and defines the sim_harness named HARNESS. With TOP
# and GLUE, it holds another module behind other C++.
function(zaffre_add_verilated_core target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TRACE" "HARNESS;OPTIMIZE;TOP;GLUE" "ARGUMENTS;DEPENDS")
  if(NOT arg_TOP)
    set(arg_TOP core)
    set(arg_GLUE "${SIM_DIR}/harness.cpp")
  endif()
  set(directory "${PROJECT_BINARY_DIR}/verilated/${target}")
  set(model "V${target}")
  if(arg_TRACE)
    list(APPEND arg_ARGUMENTS --trace-fst --trace-structs)
  endif()
  add_custom_command(
    OUTPUT "${directory}/hot.cpp" "${directory}/cold.cpp" "${directory}/${model}.h"
    COMMAND "${CMAKE_COMMAND}" "-DVERILATOR=${VERILATOR}" "-DMODEL=${model}" -DTOP=${arg_TOP}
            "-DDIRECTORY=${directory}" "-DARGUMENTS=-I${RTL_INCLUDE};${arg_ARGUMENTS}"
            -P "${SIM_DIR}/verilate.cmake"
    DEPENDS ${arg_DEPENDS} "${SIM_DIR}/verilate.cmake"
    COMMENT "Verilating ${target}"
    VERBATIM)
  add_library(${target} STATIC EXCLUDE_FROM_ALL
              "${arg_GLUE}" "${directory}/hot.cpp" "${directory}/cold.cpp")
  set_source_files_properties("${directory}/hot.cpp" PROPERTIES
                              COMPILE_OPTIONS "${VERILATED_FLAGS};${arg_OPTIMIZE}")
  set_source_files_properties("${directory}/cold.cpp" PROPERTIES
                              COMPILE_OPTIONS "${VERILATED_FLAGS};-O0")
  target_include_directories(${target} SYSTEM PRIVATE "${directory}")
  target_compile_definitions(${target} PRIVATE
    SIM_MODEL=${model} SIM_MODEL_HEADER="${model}.h" SIM_HARNESS=${arg_HARNESS}
    VM_TRACE=$<BOOL:${arg_TRACE}> VM_TRACE_FST=$<BOOL:${arg_TRACE}>)
  target_link_libraries(${target} PUBLIC zaffre_verilated)
endfunction()

# The back end, in front of the core in library `core`.
function(zaffre_add_sim target core)
  add_library(${target} STATIC EXCLUDE_FROM_ALL "${SIM_DIR}/backend.c")
  target_link_libraries(${target} PUBLIC zaffre_accel PRIVATE ${core} core_traced)
  # host/accel refers to the back end weakly, which alone would not pull it from the archive.
  target_link_options(${target} INTERFACE "LINKER:--undefined=accel_sim_backend")
endfunction()

zaffre_add_verilated_core(core_plain HARNESS sim_plain_harness OPTIMIZE -O2
                          ARGUMENTS -O3 ${RTL_SOURCES} DEPENDS ${RTL_DEPENDS})
zaffre_add_verilated_core(core_traced TRACE HARNESS sim_traced_harness OPTIMIZE -O0
                          ARGUMENTS ${RTL_SOURCES} DEPENDS ${RTL_DEPENDS})
zaffre_add_sim(zaffre_sim core_plain)

include("${SIM_DIR}/board/build.cmake")
