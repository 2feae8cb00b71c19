# libvmscope-recorder. It needs only libc, so this folder also builds alone: cmake -S src/recorder -B build
get_filename_component(public_headers "${CMAKE_CURRENT_LIST_DIR}/../../include" ABSOLUTE)
file(STRINGS "${public_headers}/vmscope/recorder.h" version REGEX "define VMS_RECORDER_VERSION")
string(REGEX MATCH "([0-9]+)\\.[0-9]+\\.[0-9]+" recorder_version "${version}")
set(abi_version ${CMAKE_MATCH_1})

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.20)
  project(vmscope-recorder VERSION ${recorder_version} LANGUAGES C)
  include(GNUInstallDirs)
  include(../../cmake/compiler.cmake)
endif()
include(CMakePackageConfigHelpers)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(recorder_objects OBJECT ${sources})
target_include_directories(recorder_objects PUBLIC ${public_headers})
# For statx and F_SETSIG, which file.c uses where the system has them.
target_compile_definitions(recorder_objects PRIVATE _GNU_SOURCE)
# Bound at load: the dynamic linker must not run for a first call while the world is stopped.
target_compile_options(recorder_objects PRIVATE -fno-plt -fno-semantic-interposition)
vms_never_sanitize(recorder_objects)

add_library(recorder SHARED $<TARGET_OBJECTS:recorder_objects>)
add_library(recorder_static STATIC $<TARGET_OBJECTS:recorder_objects>)
set_target_properties(recorder PROPERTIES VERSION ${recorder_version} SOVERSION ${abi_version})
foreach(library recorder recorder_static)
  vms_never_sanitize(${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME vmscope-recorder)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${public_headers}>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  add_library(vmscope::${library} ALIAS ${library})
endforeach()

# Both package descriptions find the library from where they themselves lie, so the prefix may be moved.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vmscope-recorder)
file(RELATIVE_PATH headers_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(vmscope-recorder.pc.in vmscope-recorder.pc @ONLY)
write_basic_package_version_file(vmscope-recorder-config-version.cmake VERSION ${recorder_version}
                                 COMPATIBILITY SameMajorVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME recorder)
install(TARGETS recorder recorder_static EXPORT recorder)
install(EXPORT recorder NAMESPACE vmscope:: FILE vmscope-recorder-config.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/vmscope-recorder-config-version.cmake DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/vmscope-recorder.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${public_headers}/vmscope/recorder.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vmscope)
