# Sets VERILATOR, VERILATOR_ROOT and VERILATOR_LIBRARIES; or VERILATOR_LACK, to why the core cannot
# be built.
set(oldest 5.006)
find_program(VERILATOR verilator)
if(NOT VERILATOR)
  set(VERILATOR_LACK "it needs Verilator ${oldest} or later, and there is none")
  return()
endif()

execute_process(COMMAND "${VERILATOR}" --version OUTPUT_VARIABLE version)
string(REGEX MATCH "[0-9]+\\.[0-9]+" version "${version}")
if(version VERSION_LESS oldest)
  set(VERILATOR_LACK "it needs Verilator ${oldest} or later, and ${VERILATOR} is ${version}")
  return()
endif()
execute_process(COMMAND "${VERILATOR}" --getenv VERILATOR_ROOT
                OUTPUT_VARIABLE VERILATOR_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)

# Older releases bring their own copy of lz4, for waveforms.
if(NOT EXISTS "${VERILATOR_ROOT}/include/gtkwave/lz4.c")
  find_library(LZ4_LIBRARY lz4)
  set(VERILATOR_LIBRARIES "${LZ4_LIBRARY}")
  if(NOT LZ4_LIBRARY)
    set(VERILATOR_LACK "Verilator ${version} needs lz4 (the package liblz4-dev)")
  endif()
endif()
