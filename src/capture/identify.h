/* identify.h - what a process runs, and the limit that it was given, from its arguments and environment.
 *
 * Nothing else of either is kept. Shared with the helpers: nothing here allocates.
 */
#ifndef VMS_CAPTURE_IDENTIFY_H
#define VMS_CAPTURE_IDENTIFY_H

#include "capture/switches.h"
#include "timeline/host.h"

/* Every runtime's hosts, then NULL. The build writes the list. */
extern const struct vms_host *const vms_host_tables[];

/* It holds no pointers, since it goes from one process to another. Text is empty where it is not known. */
struct vms_identity {
    uint16_t table, row;  /* Its host. */
    bool is_embedded;     /* The runtime is inside some other program than the host. */
    bool has_usual_limit; /* Nothing was given that could change the host's default. */
    bool heeds_cgroup;
    char limit[24]; /* As it was given. */
    char program[120];
};

/* "/usr/bin/ruby3.1", "node-22" and "python3.14t" are "ruby", "node" and "python". */
struct vms_span vms_name_without_version(const char *path);

/* The host that `executable` (a path) is a launcher of; failing that, the first whose switch is `log`; or
 * NULL. */
const struct vms_host *vms_identify_host(const char *executable, struct vms_span log,
                                         struct vms_identity *identity);

/* NULL for numbers that name none. */
const struct vms_host *vms_host_of(const struct vms_identity *identity);

/* How many of a launcher's arguments, with its name, come before the program and are its own. */
size_t vms_count_own_arguments(char *const *arguments, struct vms_identity *identity);

/* Fills in the rest. Scripts are looked for from the caller's working folder. */
void vms_identify_program(const struct vms_started_with *process, struct vms_identity *identity);

#endif
