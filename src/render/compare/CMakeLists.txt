include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
set(web "${PROJECT_SOURCE_DIR}/web/compare")

target_sources(vmscope_core PRIVATE html.c json.c text.c words.c)
vms_embed(vmscope_core vms_compare_styles "${web}/compare.css")
vms_embed(vmscope_core vms_compare_script "${web}/main.js")
