/* jit.h - giving a JIT's verdict, the same way for every command. */
#ifndef VMS_CLI_JIT_H
#define VMS_CLI_JIT_H

#include "analyse/jit/analysis.h"
#include "render/page.h"

/* Its headline and first findings. */
void vms_jit_verdict(const struct vms_jit_analysis *analysis, struct vms_page *page);

#endif
