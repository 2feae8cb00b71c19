include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
set(web "${PROJECT_SOURCE_DIR}/web")

set(VMSCOPE_UPLOT_DIR "" CACHE PATH "An unpacked uPlot package, for building without npm or a network")
if(VMSCOPE_UPLOT_DIR)
  set(uplot "${VMSCOPE_UPLOT_DIR}")
else()
  set(uplot "${PROJECT_BINARY_DIR}/web/node_modules/uplot")
endif()
set(uplot_script "${uplot}/dist/uPlot.iife.min.js")
set(uplot_styles "${uplot}/dist/uPlot.min.css")
set(uplot_licence "${uplot}/LICENSE")

if(VMSCOPE_UPLOT_DIR)
  foreach(file IN ITEMS "${uplot_script}" "${uplot_styles}" "${uplot_licence}")
    if(NOT EXISTS "${file}")
      message(FATAL_ERROR "VMSCOPE_UPLOT_DIR should name an unpacked uPlot package, but there is no ${file}")
    endif()
  endforeach()
else()
  find_program(NPM npm)
  if(NOT NPM)
    message(FATAL_ERROR "npm is needed to fetch uPlot. Install it, or set VMSCOPE_UPLOT_DIR to a copy of uPlot.")
  endif()
  set(manifests "${web}/package.json" "${web}/package-lock.json")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/web")
  add_custom_command(
    OUTPUT "${uplot_script}" "${uplot_styles}" "${uplot_licence}"
    COMMAND "${CMAKE_COMMAND}" -E copy ${manifests} .
    COMMAND "${NPM}" ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/web"
    DEPENDS ${manifests}
    COMMENT "Installing uPlot"
    VERBATIM)
endif()
# Several targets use these files; this one makes them first, and only once.
add_custom_target(uplot DEPENDS "${uplot_script}" "${uplot_styles}" "${uplot_licence}")

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(vmscope_core PRIVATE ${sources})

vms_embed(vmscope_core vms_shell_markup "${web}/shell.html")
vms_embed(vmscope_core vms_base_styles "${web}/base.css")
vms_embed(vmscope_core vms_base_script "${web}/dom.js")

set(modules scales.js view.js theme.js tooltip.js marks.js axes.js chart.js icicle.js)
list(TRANSFORM modules PREPEND "${web}/chart/")
vms_embed(vmscope_core vms_chart_script "${uplot_script}" ${modules})
vms_embed(vmscope_core vms_chart_styles "${uplot_styles}" "${web}/chart/chart.css")
vms_embed(vmscope_core vms_uplot_licence "${uplot_licence}")
foreach(target vms_chart_script vms_chart_styles vms_uplot_licence)
  add_dependencies(${target} uplot)
endforeach()

vms_embed(vmscope_core vms_report_markup "${web}/report/report.html")
vms_embed(vmscope_core vms_report_styles "${web}/report/report.css")
vms_embed(vmscope_core vms_report_script "${web}/report/events.js" "${web}/report/stream.js" "${web}/report/main.js")
