# A toolchain for 64-bit ARM, with the libraries that arm64_libraries.sh unpacks.
cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../build/arm64/root")
set(libraries "${root}/usr/lib/aarch64-linux-gnu")

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L "${root}")

set(CMAKE_FIND_ROOT_PATH "${root}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${libraries}/pkgconfig")
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${root}")
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES "${root}/usr/include")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-rpath-link,${libraries}:${root}/lib/aarch64-linux-gnu")

# The target's mpicc cannot run here to be asked.
set(MPI_C_HEADER_DIR "${libraries}/openmpi/include" CACHE PATH "")
set(MPI_C_LIB_NAMES mpi CACHE STRING "")
set(MPI_mpi_LIBRARY "${libraries}/libmpi.so.40" CACHE FILEPATH "")
