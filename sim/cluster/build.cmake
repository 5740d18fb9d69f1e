# Defines zaffre-cluster.so, which SimGrid's smpirun runs for `zaffre scale`. It has its own copy of
# the MPI transport, compiled against SimGrid's MPI.
find_path(SMPI_INCLUDE mpi.h PATHS /usr/include/smpi /usr/local/include/smpi NO_DEFAULT_PATH)
find_library(SIMGRID_LIBRARY simgrid)
if(NOT SMPI_INCLUDE OR NOT SIMGRID_LIBRARY OR ZAFFRE_SANITIZE)
  message(STATUS "Without SimGrid (libsimgrid-dev), the simulated cluster is left out")
  return()
endif()
add_library(zaffre-cluster MODULE "${CMAKE_CURRENT_LIST_DIR}/main.c" host/cluster/cluster.c
            host/engine/table_memory.c host/lab/bench_positions.c)
set_target_properties(zaffre-cluster PROPERTIES PREFIX "")
target_include_directories(zaffre-cluster SYSTEM PRIVATE "${SMPI_INCLUDE}")
# SimGrid would put its own malloc and free in place of the C library's.
target_compile_definitions(zaffre-cluster PRIVATE SMPI_NO_OVERRIDE_MALLOC)
target_link_libraries(zaffre-cluster PRIVATE zaffre_search "${SIMGRID_LIBRARY}")
install(TARGETS zaffre-cluster DESTINATION ${CMAKE_INSTALL_DATADIR}/zaffre)
