/* line.h - the line that GODEBUG=gctrace=1 prints when a cycle ends, from Go 1.6 on:
 *
 *   gc 31 @24.255s 0%: 0.053+4.2+0.005 ms clock, 0.10+0/3.2/1.6+0.011 ms cpu, 24->24->12 MB, 25 MB goal,
 *   0 MB stacks, 0 MB globals, 2 P (forced)
 *
 * Every figure is rounded down: sizes to a megabyte, the start to a millisecond, durations to two digits.
 */
#ifndef VMS_READ_GO_LINE_H
#define VMS_READ_GO_LINE_H

#include "base/number.h"

struct vms_go_cycle {
    int64_t number;
    int64_t start_ns; /* Since the process began. */
    /* On the wall clock, one after another: a pause, concurrent work, a pause. */
    int64_t sweep_termination_ns, mark_ns, mark_termination_ns;
    /* CPU time. */
    int64_t stopped_cpu_ns, assist_ns, background_ns, idle_ns;
    int64_t start_bytes, peak_bytes, live_bytes;
    int64_t goal_bytes;  /* Absent if the collector is off. */
    int64_t stack_bytes; /* Absent in old versions. */
    int64_t processors;
    bool forced;
};

/* Moves `text` to its first "gc 31 @2": the program's own output may come before it on the line. */
bool vms_go_find_cycle(struct vms_span *text);

/* Takes a whole record from there. If it is broken, only `number` is set, and `text` is past the @. */
bool vms_go_take_cycle(struct vms_span *text, struct vms_go_cycle *cycle);

/* Whether the line is the runtime's last words for want of memory. */
bool vms_go_is_out_of_memory(struct vms_span text);

#endif
