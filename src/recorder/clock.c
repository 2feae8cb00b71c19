/* clock.c - finding the rate of the processor's counter. */
#include "clock.h"

#if defined(__x86_64__)
#include <cpuid.h>

struct reading {
    uint64_t ticks;
    int64_t ns;
};

/* Both clocks at one instant: the tightest of a few tries, since any one may be interrupted. */
static struct reading read_both(void) {
    struct reading best = {0};
    uint64_t least_spread = UINT64_MAX;
    for (int i = 0; i < 16; i++) {
        uint64_t before = counter_ticks();
        int64_t ns = system_ns(CLOCK_MONOTONIC);
        uint64_t spread = counter_ticks() - before;
        if (spread < least_spread) {
            least_spread = spread;
            best = (struct reading){before + spread / 2, ns};
        }
    }
    return best;
}

static bool counter_is_invariant(void) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && edx >> 8 & 1;
}

uint64_t vms_rec_calibrate_counter(void) {
    if (!counter_is_invariant())
        return 0;
    struct reading first = read_both(), last;
    do
        last = read_both();
    while (last.ns - first.ns < 2 * NS_PER_MS);
    if (last.ticks <= first.ticks)
        return 0;
    return (uint64_t)((double)(last.ns - first.ns) / (double)(last.ticks - first.ticks) * 0x1p32);
}
#else
uint64_t vms_rec_calibrate_counter(void) {
    return 0;
}
#endif
