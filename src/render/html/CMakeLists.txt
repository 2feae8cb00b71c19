include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
set(web "${PROJECT_SOURCE_DIR}/web")

file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(vmscope_core PRIVATE ${sources})
vms_embed(vmscope_core vms_base_styles "${web}/base.css")
vms_embed(vmscope_core vms_base_script "${web}/dom.js")
vms_embed(vmscope_core vms_shell_markup "${web}/shell.html")
