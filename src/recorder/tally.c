/* tally.c - clearing tallies and adding them up. */
#include "tally.h"

#include <string.h>

_Static_assert(VMS_REC_ABSENT == -1, "figures are cleared by setting every bit");

void vms_rec_tally_clear_phases(struct tally *tally) {
    FOR_MARKED(phase, tally) {
        memset(tally->phases[phase], 0, sizeof tally->phases[phase]);
    }
    memset(tally->marked, 0, sizeof tally->marked);
}

void vms_rec_tally_clear(struct tally *tally) {
    vms_rec_tally_clear_phases(tally);
    int64_t *figures = tally->figures;
    memset(figures, 0xff, sizeof tally->figures);
    figures[VMS_REC_PAUSES] = figures[VMS_REC_PAUSE_NS] = 0;
    figures[VMS_REC_RESETS] = figures[VMS_REC_OVERRUNS] = 0;
}

void vms_rec_tally_add(struct tally *tally, const struct tally *pause) {
    int64_t *sums = tally->figures;
    const int64_t *more = pause->figures;
    sums[VMS_REC_END_NS] = more[VMS_REC_END_NS];
    sums[VMS_REC_PAUSES]++;
    sums[VMS_REC_PAUSE_NS] += more[VMS_REC_PAUSE_NS];
    sums[VMS_REC_MAX_PAUSE_NS] = larger(sums[VMS_REC_MAX_PAUSE_NS], more[VMS_REC_PAUSE_NS]);
    sums[VMS_REC_RESETS] += more[VMS_REC_RESETS];
    sums[VMS_REC_OVERRUNS] += more[VMS_REC_OVERRUNS];
    sums[VMS_REC_OVERRUN_NS] = sum_of(sums[VMS_REC_OVERRUN_NS], more[VMS_REC_OVERRUN_NS]);
    sums[VMS_REC_PAGE_FAULTS] = sum_of(sums[VMS_REC_PAGE_FAULTS], more[VMS_REC_PAGE_FAULTS]);
    sums[VMS_REC_WORKER_NS] = sum_of(sums[VMS_REC_WORKER_NS], more[VMS_REC_WORKER_NS]);

    FOR_MARKED(phase, pause) {
        int64_t *to = tally->phases[phase];
        const int64_t *from = pause->phases[phase];
        tally_mark(tally, phase);
        to[VMS_REC_INCLUSIVE] += from[VMS_REC_INCLUSIVE];
        to[VMS_REC_SELF] += from[VMS_REC_SELF];
        to[VMS_REC_WORKERS] = sum_of(to[VMS_REC_WORKERS], from[VMS_REC_WORKERS]);
        to[VMS_REC_LONGEST_TASK] = larger(to[VMS_REC_LONGEST_TASK], from[VMS_REC_LONGEST_TASK]);
    }
}
