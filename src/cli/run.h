/* run.h - what `compare` shares with `run`. */
#ifndef VMS_CLI_RUN_H
#define VMS_CLI_RUN_H

#include "cli/command.h"

extern const struct vms_option vms_option_go, vms_option_report;

/* Whether a file could be made there, which is worth knowing before a long run. Says why not on stderr. */
bool vms_can_write_later(const char *path);

/* Ends this process with the signal; or if it cannot, gives the status that a shell would show. */
int vms_exit_by_signal(int signal_number);

#endif
