# Only the program links cairo; without it, `plot` says that it was left out.
option(VMSCOPE_CAIRO "Draw charts as PNG, SVG and PDF, if cairo is installed" ON)
if(VMSCOPE_CAIRO)
  pkg_check_modules(CAIRO IMPORTED_TARGET GLOBAL cairo cairo-png cairo-svg cairo-pdf)
endif()

# A target in every build, so that the linter knows how it is compiled.
add_library(without_cairo OBJECT EXCLUDE_FROM_ALL without_cairo.c)
target_link_libraries(without_cairo PRIVATE vmscope_core)

if(VMSCOPE_CAIRO AND CAIRO_FOUND)
  target_sources(vmscope PRIVATE frame.c image.c known_leaks.c marks.c pen.c)
  target_link_libraries(vmscope PRIVATE PkgConfig::CAIRO)
else()
  message(STATUS "Building without cairo: there will be no `vmscope plot`")
  target_link_libraries(vmscope PRIVATE without_cairo)
endif()
