# Run with cmake -P. Synthesizes one core for the ECP5 into DIRECTORY, as core.json; a small
# one if SMALL is on. It fails on a latch, a loop, or a wire with no driver or two. The gate-level
# test and the bitstreams both take this netlist.
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

# A native tool if there is one, else its YoWASP build.
function(find_tool variable name)
  find_program(${variable} NAMES ${name} yowasp-${name} PATHS "${root}/build/venv/bin")
  if(NOT ${variable})
    message(FATAL_ERROR "${name} was not found: install it, or run `pip install yowasp-${name}`")
  endif()
endfunction()

function(print_lines log pattern)
  file(STRINGS "${DIRECTORY}/${log}" lines REGEX "${pattern}")
  list(JOIN lines "\n" text)
  message("${text}")
endfunction()

# YoWASP tools see little outside their working directory, so the sources go there.
file(STRINGS "${root}/rtl/core/sources.txt" names)
list(TRANSFORM names PREPEND "${root}/rtl/core/" OUTPUT_VARIABLE sources)
file(REMOVE_RECURSE "${DIRECTORY}")
file(COPY ${sources} DESTINATION "${DIRECTORY}")
file(COPY "${root}/host/core/wire.inc" "${root}/host/core/core_rules.inc"
     DESTINATION "${DIRECTORY}/core")
list(JOIN names " " names)
if(SMALL)
  set(size "chparam -set Small 1 core")
endif()

# Synthesis would tie off an undriven wire, so the first checks come before it. Its own last
# steps are left out, as naming the cells takes minutes.
file(WRITE "${DIRECTORY}/synth.ys" "
read_verilog -sv -I. ${names}
${size}
hierarchy -check -top core
proc
flatten
check -assert
select -assert-none t:$dlatch t:$adlatch t:$dlatchsr t:$sr
synth_ecp5 -top core -abc9 -nowidelut -run :check
check -assert
blackbox =A:whitebox
write_json core.json
tee -o cells.txt stat
")
find_tool(YOSYS yosys)
execute_process(COMMAND "${YOSYS}" -q -l synth.log synth.ys
                WORKING_DIRECTORY "${DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
print_lines(cells.txt "LUT4|CCU2C|TRELLIS_|DP16KD|MULT18")
