# Run with cmake -P. Synthesizes one core for the ECP5 into DIRECTORY, as core.json,
# and fails on a latch, a loop, or a wire with no driver or two. Given a SEED, it also places and
# routes the core on an 85F of speed grade 6, and prints its area and clock.
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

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
file(COPY "${root}/host/accel/wire.inc" "${root}/host/accel/core_rules.inc"
     DESTINATION "${DIRECTORY}/accel")
list(JOIN names " " names)

# Synthesis would tie off an undriven wire, so the first checks come before it. Its own last
# steps are left out, as naming the cells takes minutes.
file(WRITE "${DIRECTORY}/synth.ys" "
read_verilog -sv -I. ${names}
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

if(DEFINED SEED)
  find_tool(NEXTPNR nextpnr-ecp5)
  message("Placing and routing, which can take an hour: see ${DIRECTORY}/route.log")
  # The ports go to pins that mean nothing: nextpnr 0.7's static placer needs each to have one.
  set(ports clk_i rst_ni in_valid_i in_ready_o out_valid_o out_ready_i)
  foreach(bit RANGE 31)
    list(APPEND ports "in_data_i[${bit}]" "out_data_o[${bit}]")
  endforeach()
  set(pins G2 B2 C2 C1 D2 D1 E2 E1 H3 D6 R1 T1 V1 U1 B11 C11 A10 A11 A9 B10 B9 C10 A7 A8 C8 B8 C6 C7
           A6 B6 A4 A5 A2 B1 C4 B4 F4 E3 G3 F3 H4 G5 U18 U17 N17 P16 N16 M17 L16 L17 H18 H17 F17
           G18 D18 E17 C18 D17 B15 C15 B17 C17 C16 D16 D14 E14 B13 C13 D13 E13)
  foreach(port pin IN ZIP_LISTS ports pins)
    file(APPEND "${DIRECTORY}/core.lpf" "LOCATE COMP \"${port}\" SITE \"${pin}\";\n")
  endforeach()
  # The frequency is an aim, set above what the core reaches.
  # The default placer packs the ray array so tightly that routing crawls.
  execute_process(
    COMMAND "${NEXTPNR}" --85k --package CABGA381 --speed 6 --json core.json --seed ${SEED}
            --lpf core.lpf --freq 70 --timing-allow-fail --placer static
            --report report.json --log route.log --quiet
    WORKING_DIRECTORY "${DIRECTORY}" TIMEOUT 7200 COMMAND_ERROR_IS_FATAL ANY)
  print_lines(route.log "(TRELLIS_COMB|TRELLIS_FF|DP16KD|MULT18X18D): ")
  file(STRINGS "${DIRECTORY}/route.log" clocks REGEX "Max frequency")
  list(GET clocks -1 routed)
  string(REGEX MATCH "[0-9.]+ MHz" routed "${routed}")
  message("Routed clock, by timing analysis: ${routed}")
endif()
