/* mmu.c - a sliding window over the latest pauses. */
#include "mmu.h"

void vms_rec_mmu_start(struct mmu *mmu, int64_t window_ns) {
    mmu->window_ns = window_ns;
    mmu->worst_ns = mmu->held_ns = 0;
    mmu->oldest = mmu->count = 0;
}

static struct mmu_pause *pause_at(struct mmu *mmu, uint32_t index) {
    return &mmu->ring[(mmu->oldest + index) % MMU_RING];
}

void vms_rec_mmu_add(struct mmu *mmu, int64_t start_ns, int64_t end_ns) {
    if (start_ns == end_ns)
        return;
    int64_t from_ns = end_ns - mmu->window_ns;
    for (; mmu->count && pause_at(mmu, 0)->end_ns <= from_ns; mmu->oldest++, mmu->count--)
        mmu->held_ns -= pause_at(mmu, 0)->end_ns - pause_at(mmu, 0)->start_ns;

    mmu->held_ns += end_ns - start_ns;
    if (mmu->count >= MMU_EXACT && start_ns - mmu->newest_start_ns <= mmu->window_ns / MMU_EXACT) {
        struct mmu_pause *newest = pause_at(mmu, mmu->count - 1);
        newest->start_ns += start_ns - newest->end_ns;
        newest->end_ns = end_ns;
    } else {
        *pause_at(mmu, mmu->count++) = (struct mmu_pause){start_ns, end_ns};
        mmu->newest_start_ns = start_ns;
    }

    int64_t outside_ns = from_ns - pause_at(mmu, 0)->start_ns;
    int64_t inside_ns = mmu->held_ns - (outside_ns > 0 ? outside_ns : 0);
    if (inside_ns > mmu->worst_ns)
        mmu->worst_ns = inside_ns;
}

int64_t vms_rec_mmu_utilisation(const struct mmu *mmu) {
    /* In two steps, since a day's nanoseconds times a million would overflow. */
    int64_t thousands = (mmu->window_ns - mmu->worst_ns) * 1000;
    return thousands / mmu->window_ns * 1000 + thousands % mmu->window_ns * 1000 / mmu->window_ns;
}
