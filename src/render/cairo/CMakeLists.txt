# Only the program links cairo; without it, `plot` says that it was left out.
option(VMSCOPE_CAIRO "Draw charts as PNG, SVG and PDF, if cairo is installed" ON)
if(VMSCOPE_CAIRO)
  pkg_check_modules(CAIRO IMPORTED_TARGET GLOBAL cairo cairo-png cairo-svg cairo-pdf)
endif()

if(VMSCOPE_CAIRO AND CAIRO_FOUND)
  target_sources(vmscope PRIVATE frame.c image.c marks.c pen.c)
  target_link_libraries(vmscope PRIVATE PkgConfig::CAIRO)
else()
  message(STATUS "Building without cairo: there will be no `vmscope plot`")
  target_sources(vmscope PRIVATE without_cairo.c)
endif()
