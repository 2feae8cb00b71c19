cmake_minimum_required(VERSION 3.20)
project(vmscope VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Reads what a garbage collector and JIT did, and says what to change")

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/folders.cmake)

option(VMSCOPE_TESTS "Build the tests (needs cmocka and Node)" OFF)
option(VMSCOPE_BENCH "Build the benchmark's programs" OFF)
option(VMSCOPE_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

if(VMSCOPE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

# Everything between bytes and rendered output. It never prints or exits.
add_library(vmscope_core STATIC)
target_include_directories(vmscope_core PUBLIC src include)
target_compile_definitions(vmscope_core PUBLIC VMSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(vmscope_core PUBLIC simdjson::simdjson ZLIB::ZLIB PkgConfig::ZSTD Threads::Threads m)

add_executable(vmscope)
target_link_libraries(vmscope PRIVATE vmscope_core)
install(TARGETS vmscope)

vms_add_folder(vmscope_core src EXCEPT cli)
vms_add_folder(vmscope src/cli)
include(cmake/package.cmake)

if(VMSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(VMSCOPE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(VMSCOPE_BENCH)
  add_subdirectory(bench)
endif()
