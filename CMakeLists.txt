cmake_minimum_required(VERSION 3.22)
project(zaffre VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A chess engine that searches on MPI ranks and FPGA cores")

option(ZAFFRE_ASSERTIONS "Keep the assertions, as the tests do" OFF)
option(ZAFFRE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ZAFFRE_FUZZ "Instrument for libFuzzer too; needs Clang" OFF)
option(ZAFFRE_WERROR "Treat warnings as errors, as CI does" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
# The simulated cluster is a shared object. With hidden symbols that costs the program nothing.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE ZAFFRE_VERSION="${PROJECT_VERSION}")
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow>")
# A fused multiply-add rounds once, so ARM would otherwise compute other tables than x86.
add_compile_options(-ffp-contract=off)
if(ZAFFRE_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()
if(ZAFFRE_ASSERTIONS)
  set(CMAKE_C_FLAGS_RELEASE -O2)
endif()
if(ZAFFRE_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  set(CMAKE_CXX_FLAGS_RELEASE "-O1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(ZAFFRE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -DLIMIT_DIVISOR=64)
endif()

# Not in the builds for testing, whose many programs would be slow to link.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT ZAFFRE_ASSERTIONS AND NOT ZAFFRE_SANITIZE)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_package(Python3 COMPONENTS Interpreter)
find_package(PkgConfig REQUIRED)
find_library(FATHOM fathom REQUIRED)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(LIBUSB REQUIRED IMPORTED_TARGET libusb-1.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)

# One library for each folder. Each is linked only with those before it, so a call against the
# order fails to link in that folder's tests.
set(ZAFFRE_FOLDERS base chess eval knowledge core board accel search cluster engine analysis match exhibition tune lab web)
set(below Threads::Threads m)
foreach(folder IN LISTS ZAFFRE_FOLDERS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS host/${folder}/*.c)
  if(sources)
    add_library(zaffre_${folder} STATIC ${sources})
    target_include_directories(zaffre_${folder} PUBLIC host)
    target_link_libraries(zaffre_${folder} PUBLIC ${below})
    set(below zaffre_${folder})
  endif()
endforeach()
set_source_files_properties(host/base/installed.c PROPERTIES
                            COMPILE_DEFINITIONS ZAFFRE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
# Tells `source` where the file is that it embeds. Link-time optimization loses such data.
function(zaffre_embed source macro file)
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS ${macro}="${file}")
  set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS "${file}")
  set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS -fno-lto)
endfunction()

zaffre_embed(host/knowledge/book.c DEFAULT_BOOK "${PROJECT_SOURCE_DIR}/host/knowledge/default_book.bin")
target_link_libraries(zaffre_knowledge PRIVATE "${FATHOM}")
target_link_libraries(zaffre_board PRIVATE PkgConfig::DEFLATE PkgConfig::LIBUSB)
target_link_libraries(zaffre_cluster PRIVATE MPI::MPI_C)
target_link_libraries(zaffre_tune PRIVATE ZLIB::ZLIB)
# The trainer's loops become vector instructions only if errno and traps may be ignored.
set_source_files_properties(host/tune/network/gradient.c host/tune/network/learner.c
                            host/tune/core_fit.c PROPERTIES
                            COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math;-fno-lto")
# In the model, vectors made of bitboards stall on the stores that have just written those.
set_source_files_properties(host/core/model.c host/core/model_order.c PROPERTIES
                            COMPILE_OPTIONS -fno-tree-vectorize)
target_link_libraries(zaffre_base PUBLIC PkgConfig::JANSSON)
target_link_libraries(zaffre_exhibition PUBLIC PkgConfig::SODIUM)
target_link_libraries(zaffre_web PRIVATE PkgConfig::MICROHTTPD)
include(host/eval/build.cmake)
include(host/board/build.cmake)
include(host/web/build.cmake)
include(sim/build.cmake)
include(sim/cluster/build.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS host/cli/*.c)
set(command_list "")
foreach(source IN LISTS cli_sources)
  if(source MATCHES "/cmd_([a-z]+)\\.c$")
    string(APPEND command_list "COMMAND(${CMAKE_MATCH_1})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT generated/command_list.h CONTENT "${command_list}")

add_executable(zaffre ${cli_sources})
target_include_directories(zaffre PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(zaffre PRIVATE ${below} $<TARGET_NAME_IF_EXISTS:zaffre_sim>)
if(TARGET zaffre-cluster)
  add_dependencies(zaffre zaffre-cluster)
endif()
if(NOT ZAFFRE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET zaffre POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:zaffre> -DOUTPUT=${PROJECT_BINARY_DIR}/zaffre.1
            -DVERSION=${PROJECT_VERSION} -DDOCUMENTS=${CMAKE_INSTALL_DOCDIR}
            -P ${PROJECT_SOURCE_DIR}/host/cli/man_page.cmake)
endif()

enable_testing()
add_subdirectory(tests)

install(TARGETS zaffre)
install(FILES ${PROJECT_BINARY_DIR}/zaffre.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
install(FILES host/cli/zaffre.bash RENAME zaffre
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES host/web/page/types.d.ts DESTINATION ${CMAKE_INSTALL_DOCDIR}/host/web/page)
install(FILES sim/baseline.txt sim/tactics.epd DESTINATION ${CMAKE_INSTALL_DATADIR}/zaffre/sim)
install(DIRECTORY bitstreams DESTINATION ${CMAKE_INSTALL_DATADIR}/zaffre
        FILES_MATCHING PATTERN *.bit.gz PATTERN report.json)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Zaffre maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS umockdev) # whose library zaffre-emulate preloads
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openfpgaloader, xboard, polyglot")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
