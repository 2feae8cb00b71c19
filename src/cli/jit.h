/* jit.h - what the GC commands need of the JIT explorer, for a user who hands them a profile. */
#ifndef VMS_CLI_JIT_H
#define VMS_CLI_JIT_H

#include "render/page.h"

/* Whether `vmscope jit` would read the file or folder. False for "-", which cannot be read twice. */
bool vms_is_jit_input(const char *path);

/* Writes the headline and first findings. False, having said why on stderr, if there are none to give. */
bool vms_jit_verdict(const char *path, struct vms_page *page);

/* Writes the profile's HTML page. Returns the exit status. */
int vms_jit_report(const char *path, const char *output_path);

#endif
