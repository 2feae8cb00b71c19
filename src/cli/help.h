/* help.h - --help, from the table of commands. */
#ifndef VMS_CLI_HELP_H
#define VMS_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

/* What vmscope is, in a sentence; and what a LOG is, in a paragraph. */
extern const char vms_about[], vms_about_logs[];

void vms_print_overview(FILE *out);
void vms_print_help(FILE *out, const struct vms_command *command);

/* Takes the next line of a command's usage, description or examples. */
bool vms_take_help_line(struct vms_span *text, struct vms_span *line);

/* The option's help, followed by its choices if it has some. */
const char *vms_option_help(struct vms_arena *arena, const struct vms_option *option);

#endif
