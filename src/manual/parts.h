/* parts.h - the generated parts of the man page and of the completion scripts. Each writes whole lines. */
#ifndef VMS_MANUAL_PARTS_H
#define VMS_MANUAL_PARTS_H

#include "cli/help.h"

void vms_man_title(FILE *out, struct vms_arena *arena);
void vms_man_synopsis(FILE *out, struct vms_arena *arena);
void vms_man_description(FILE *out, struct vms_arena *arena);
void vms_man_commands(FILE *out, struct vms_arena *arena);

void vms_bash_table(FILE *out, struct vms_arena *arena);
void vms_zsh_table(FILE *out, struct vms_arena *arena);
void vms_fish_table(FILE *out, struct vms_arena *arena);

#endif
