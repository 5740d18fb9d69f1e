# Run with cmake -P. Verilates ARGUMENTS as class MODEL into DIRECTORY, and gathers whatever C++
# files come out into two, which build much faster and have names known beforehand.
file(REMOVE_RECURSE "${DIRECTORY}")
file(MAKE_DIRECTORY "${DIRECTORY}")
execute_process(
  COMMAND "${VERILATOR}" --cc --prefix ${MODEL} --Mdir "${DIRECTORY}" --top-module ${TOP}
          --assert --x-assign unique --x-initial unique ${ARGUMENTS}
  COMMAND_ERROR_IS_FATAL ANY)

file(GLOB sources "${DIRECTORY}/${MODEL}*.cpp")
foreach(source IN LISTS sources)
  if(source MATCHES "(__Slow|__Syms|__ConstPool_[0-9]+)\\.cpp$")
    string(APPEND cold "#include \"${source}\"\n")
  else()
    string(APPEND hot "#include \"${source}\"\n")
  endif()
endforeach()
file(WRITE "${DIRECTORY}/hot.cpp" "${hot}")
file(WRITE "${DIRECTORY}/cold.cpp" "${cold}")
