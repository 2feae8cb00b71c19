#include "read/jvm/runs.h"

#include <stdlib.h>

static void start(struct vms_jvm_run *run, struct vms_sink *out,
                  const struct vms_jvm_decorations *decorations) {
    *run = (struct vms_jvm_run){
        .jvm.out = out, .pid = decorations->pid, .highest_id = VMS_ABSENT, .details_id = VMS_ABSENT};
    vms_jvm_start(&run->jvm, decorations->pid_may_be_tid ? VMS_ABSENT : decorations->pid);
}

static void lose_pause(struct vms_jvm_run *run, size_t index) {
    vms_sink_damage(run->jvm.out, run->jvm.stream, run->begun[index].place,
                    "found no length for this pause; skipped");
    run->begun[index] = run->begun[--run->begun_count];
}

static void finish(struct vms_jvm_run *run) {
    while (run->begun_count)
        lose_pause(run, 0);
    vms_jvm_finish(&run->jvm);
    vms_jvm_free_phase_lines(&run->phase_lines);
}

/* A lone number may be a thread's, so only a header can bring in a new one. */
static size_t index_of(const struct vms_jvm_runs *runs, const struct vms_jvm_decorations *decorations,
                       bool opens) {
    if (!vms_known(decorations->pid))
        return 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (runs->items[i]->pid == decorations->pid)
            return i;
    }
    return decorations->pid_may_be_tid && !opens ? 0 : runs->count;
}

struct vms_jvm_run *vms_jvm_run_of(struct vms_jvm_runs *runs, struct vms_sink *out,
                                   const struct vms_jvm_decorations *decorations, bool opens) {
    size_t index = index_of(runs, decorations, opens);
    if (index == VMS_JVM_MOST_RUNS) {
        index--;
        runs->items[index]->jvm.out = out;
        vms_jvm_restart(runs->items[index], decorations);
    } else if (index == runs->count) {
        runs->items[index] = malloc(sizeof *runs->items[index]);
        if (!runs->items[index]) {
            vms_sink_out_of_memory(out);
            return NULL;
        }
        start(runs->items[runs->count++], out, decorations);
    }
    struct vms_jvm_run *run = runs->items[index];
    for (; index > 0; index--)
        runs->items[index] = runs->items[index - 1];
    runs->items[0] = run;
    run->jvm.out = out;
    return run;
}

void vms_jvm_restart(struct vms_jvm_run *run, const struct vms_jvm_decorations *decorations) {
    finish(run);
    start(run, run->jvm.out, decorations);
}

void vms_jvm_pause_begins(struct vms_jvm_run *run, int64_t id, struct vms_place place) {
    if (run->begun_count && run->begun[run->begun_count - 1].id == id)
        lose_pause(run, run->begun_count - 1);
    if (run->begun_count == VMS_COUNT(run->begun))
        lose_pause(run, 0);
    run->begun[run->begun_count++] = (struct vms_jvm_begun){id, place};
}

void vms_jvm_pause_ends(struct vms_jvm_run *run, int64_t id) {
    if (run->begun_count && run->begun[run->begun_count - 1].id == id)
        run->begun_count--;
}

void vms_jvm_finish_runs(struct vms_jvm_runs *runs, struct vms_sink *out) {
    for (size_t i = 0; i < runs->count; i++) {
        runs->items[i]->jvm.out = out;
        finish(runs->items[i]);
        free(runs->items[i]);
    }
    runs->count = 0;
}
