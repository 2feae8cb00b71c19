# The installed recorder is never sanitized, so its tests have a copy that is when the build is.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/recorder/*.c)
add_library(recorder_under_test STATIC ${sources} rig.c)
target_link_libraries(recorder_under_test PUBLIC test_support)

file(GLOB programs CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${name})
  add_executable(recorder_${name}_test ${source})
  target_link_libraries(recorder_${name}_test PRIVATE recorder_under_test)
  add_test(NAME recorder.${name} COMMAND recorder_${name}_test)
endforeach()
