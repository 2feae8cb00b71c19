/* mmu.h - minimum mutator utilisation at one window, over any number of pauses, in fixed memory.
 *
 * The worst window can always be slid until it ends where a pause ends, so only the pauses of the last
 * window need keeping. Once those number MMU_EXACT, a pause that begins within 1/MMU_EXACT of a window of the
 * one before is joined to it, by moving that one later. That bounds both the memory and the error, which is
 * always on the gloomy side.
 */
#ifndef VMS_RECORDER_MMU_H
#define VMS_RECORDER_MMU_H

#include <stdint.h>

enum {
    MMU_EXACT = 1000,
    MMU_RING = 2048 /* MMU_EXACT as they came, and a window's worth of joined ones. */
};

struct mmu {
    int64_t window_ns;
    int64_t worst_ns;        /* The most pause time in any window so far. */
    int64_t held_ns;         /* The sum of the ring's pauses. */
    int64_t newest_start_ns; /* Where the newest really began, before any joining. */
    uint32_t oldest, count;
    struct mmu_pause {
        int64_t start_ns, end_ns;
    } ring[MMU_RING];
};

void vms_rec_mmu_start(struct mmu *mmu, int64_t window_ns);

/* Pauses come in order and do not overlap. */
void vms_rec_mmu_add(struct mmu *mmu, int64_t start_ns, int64_t end_ns);

/* In millionths, rounded down. */
int64_t vms_rec_mmu_utilisation(const struct mmu *mmu);

#endif
