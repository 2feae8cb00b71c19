/* tally.h - the figures and phase times of one scope: a pause, a cycle or the lifetime.
 *
 * A short slice enters few of a large table's phases, so a tally marks those that hold time, and clearing or
 * adding one costs only as much as it holds.
 */
#ifndef VMS_RECORDER_TALLY_H
#define VMS_RECORDER_TALLY_H

#include "vmscope/recorder.h"

enum {
    MAX_PHASES = 1024,
    GIVEN_FIGURES = VMS_REC_YOUNG + 1,
    FIGURES = VMS_REC_COMPARTMENTS + 1,
    MEASURES = VMS_REC_LONGEST_TASK + 1
};

struct tally {
    int64_t figures[FIGURES];
    int64_t (*phases)[MEASURES];
    unsigned words; /* Those of `marked` that the table needs. */
    uint64_t marked[MAX_PHASES / 64];
};

static inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Absent counts as nothing, and the sum stops at INT64_MAX. */
static inline int64_t sum_of(int64_t a, int64_t b) {
    int64_t sum;
    if (a < 0 || b < 0)
        return larger(a, b);
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static inline void tally_mark(struct tally *tally, int phase) {
    tally->marked[(unsigned)phase / 64] |= UINT64_C(1) << (unsigned)phase % 64;
}

/* The first marked phase after `phase`. VMS_REC_NO_PHASE both starts and ends the walk. */
static inline int tally_next(const struct tally *tally, int phase) {
    for (unsigned from = (unsigned)(phase + 1); from / 64 < tally->words; from = (from | 63) + 1) {
        uint64_t rest = tally->marked[from / 64] >> from % 64;
        if (rest)
            return (int)from + __builtin_ctzll(rest);
    }
    return VMS_REC_NO_PHASE;
}

#define FOR_MARKED(phase, tally)                                                                             \
    for (int(phase) = VMS_REC_NO_PHASE; ((phase) = tally_next(tally, phase)) != VMS_REC_NO_PHASE;)

/* No phase times, no pauses, and every other figure absent. */
void vms_rec_tally_clear(struct tally *tally);
void vms_rec_tally_clear_phases(struct tally *tally);

/* Adds a pause that has ended. */
void vms_rec_tally_add(struct tally *tally, const struct tally *pause);

#endif
