/* report.h - writing the HTML report, for commands that have already read their logs. */
#ifndef VMS_CLI_REPORT_H
#define VMS_CLI_REPORT_H

#include "cli/logs.h"

/* The logs must hold a stream. A NULL title names the page after them. A failure is reported on stderr. */
bool vms_report_write(const struct vms_logs *logs, const char *title, const char *path);

#endif
