# The programs that the benchmark times: a folder each.
file(GLOB programs CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(program IN LISTS programs)
  get_filename_component(folder ${program} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
