#include "read/go/processes.h"

/* A start is rounded down to a millisecond, so it can seem to come before the previous cycle's end. */
static bool can_follow(const struct vms_go_cycle *earlier, const struct vms_go_cycle *later) {
    return later->number > earlier->number && later->start_ns + VMS_MS > earlier->start_ns;
}

/* How much must be explained away if `cycle` follows `last` in one process: 0 if nothing. */
static int64_t doubt(const struct vms_go_cycle *last, const struct vms_go_cycle *cycle, int64_t broken) {
    int64_t lost = vms_max(cycle->number - last->number - 1 - broken, 0);
    return 2 * vms_min(lost, INT32_MAX) + (cycle->start_ns + VMS_MS <= vms_go_end_ns(last)) +
           (cycle->start_bytes < last->live_bytes) + (cycle->processors != last->processors);
}

static struct vms_go_process *move_to_front(struct vms_go_processes *processes, size_t index) {
    if (index > 0) {
        struct vms_go_process process = processes->items[index];
        memmove(processes->items + 1, processes->items, index * sizeof process);
        processes->items[0] = process;
    }
    return processes->items;
}

struct vms_go_process *vms_go_process_add(struct vms_go_processes *processes) {
    if (processes->count < VMS_COUNT(processes->items))
        processes->count++;
    processes->items[processes->count - 1] = (struct vms_go_process){0};
    return move_to_front(processes, processes->count - 1);
}

struct vms_go_process *vms_go_process_of(struct vms_go_processes *processes, const struct vms_go_cycle *cycle,
                                         int64_t broken) {
    size_t best = 0;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < processes->count && least > 0; i++) {
        const struct vms_go_process *process = &processes->items[i];
        if (!process->cycles || process->newest_first || !can_follow(&process->last, cycle))
            continue;
        int64_t its = doubt(&process->last, cycle, i == 0 ? broken : 0);
        if (its < least) {
            least = its;
            best = i;
        }
    }
    if (least < INT64_MAX)
        return move_to_front(processes, best);

    struct vms_go_process *latest = processes->items;
    bool steps_back = latest->cycles == 1 && cycle->number == latest->last.number - 1;
    if ((steps_back || latest->newest_first) && can_follow(cycle, &latest->last)) {
        latest->newest_first = true;
        return latest;
    }
    return vms_go_process_add(processes);
}
