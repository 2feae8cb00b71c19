/* clock.h - the three sources of time: the system's monotonic clock, the processor's counter, the caller's.
 */
#ifndef VMS_RECORDER_CLOCK_H
#define VMS_RECORDER_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

struct clock {
    int64_t (*callers)(void *context);
    void *context;
    uint64_t tick_scale; /* Nanoseconds a tick, times 2^32; 0 unless the counter is in use. */
};

ALWAYS_INLINE int64_t timespec_ns(const struct timespec *time) {
    return time->tv_sec * NS_PER_SECOND + time->tv_nsec;
}

ALWAYS_INLINE int64_t system_ns(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return timespec_ns(&now);
}

#if defined(__x86_64__)
ALWAYS_INLINE uint64_t counter_ticks(void) {
    return __builtin_ia32_rdtsc();
}

ALWAYS_INLINE uint64_t ticks_to_ns(uint64_t ticks, uint64_t scale) {
    return (uint64_t)(__extension__(unsigned __int128) ticks * scale >> 32);
}
#endif

/* Nanoseconds from any origin. Unsigned, so that the difference of any two readings is defined. */
ALWAYS_INLINE uint64_t clock_read(const struct clock *clock) {
#if defined(__x86_64__)
    if (clock->tick_scale)
        return ticks_to_ns(counter_ticks(), clock->tick_scale);
#endif
    if (__builtin_expect(clock->callers != NULL, 0))
        return (uint64_t)clock->callers(clock->context);
    return (uint64_t)system_ns(CLOCK_MONOTONIC);
}

/* A tick_scale, measured against the monotonic clock; 0 if there is no counter that runs at a fixed rate. */
uint64_t vms_rec_calibrate_counter(void);

#endif
