/* executable.h - what kind of program a command names. */
#ifndef VMS_CAPTURE_LINUX_EXECUTABLE_H
#define VMS_CAPTURE_LINUX_EXECUTABLE_H

#include "base/span.h"

/* Why a library cannot be preloaded into a program. */
enum vms_obstacle {
    VMS_NO_OBSTACLE,
    VMS_STATIC,
    VMS_PRIVILEGED, /* Set-user-ID or set-group-ID. */
    VMS_FOREIGN,    /* Built for another word size or C library. */
};

/* Both find `command` as execvp does. A script, or a file that cannot be read, has neither. */
enum vms_obstacle vms_obstacle_in(const char *command);
bool vms_executable_has_section(const char *command, const char *section);

#endif
