/* processes.h - tells apart the Go processes that wrote to one log.
 *
 * A line names no process, but each process counts its cycles from 1 on a clock of its own. That is enough
 * for restarts, and for the compilers and programs that `go run` and `go test` start side by side.
 */
#ifndef VMS_READ_GO_PROCESSES_H
#define VMS_READ_GO_PROCESSES_H

#include "read/go/line.h"
#include "timeline/stream.h"

struct vms_go_process {
    struct vms_stream *stream; /* NULL until the caller sets it. */
    struct vms_go_cycle last;  /* The cycle last read; all zero before the first. */
    int64_t cycles;            /* How many were read. */
    bool newest_first;         /* As log viewers export them. */
};

/* Zero it to start. The process that wrote last comes first, and the least recent is forgotten. */
struct vms_go_processes {
    struct vms_go_process items[32];
    size_t count;
};

static inline int64_t vms_go_end_ns(const struct vms_go_cycle *cycle) {
    return cycle->start_ns + cycle->sweep_termination_ns + cycle->mark_ns + cycle->mark_termination_ns;
}

/* The process that most likely wrote `cycle`, or a new one; valid until the next call. `broken` is how
 * many unreadable lines came since the last call. */
struct vms_go_process *vms_go_process_of(struct vms_go_processes *processes, const struct vms_go_cycle *cycle,
                                         int64_t broken);

/* A new process, in first place. */
struct vms_go_process *vms_go_process_add(struct vms_go_processes *processes);

#endif
