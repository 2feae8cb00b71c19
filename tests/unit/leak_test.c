/* Measures the leak rule on generated heap histories of known shape, with varied noise, size and length. */
#include "made_up.h"

#include <math.h>
#include <stdio.h>

enum {
    HISTORIES_OF_EACH = 200
};

enum shape {
    STEADY,
    WANDERING,
    WARM_UP,
    SLOW_WARM_UP,
    STEP,
    TWO_STEPS,
    EMPTYING_CACHE,
    SAWTOOTH_ON_A_PEAK,
    WAVES,
    LAST_AT_EXIT,
    LEAK, /* This and those below are leaks. */
    LATE_LEAK,
    LEAK_AFTER_WARM_UP,
    LEAK_THEN_EXIT,
    LEAK_IN_BATCHES,
    LEAK_UNDER_A_CACHE,
    LEAK_TO_THE_LIMIT,
    LEAK_IN_ONE_WORKER,
    SHAPES
};

static const char *const shape_names[SHAPES] = {"steady",
                                                "wandering",
                                                "warm-up",
                                                "slow warm-up",
                                                "step",
                                                "two steps",
                                                "emptying cache",
                                                "sawtooth on a peak",
                                                "waves",
                                                "last at exit",
                                                "leak",
                                                "late leak",
                                                "leak after warm-up",
                                                "leak then exit",
                                                "leak in batches",
                                                "leak under a cache",
                                                "leak to the limit",
                                                "leak in one worker"};

struct history {
    enum shape shape;
    double size;  /* Of the rise, in multiples of the heap at the start. */
    double early; /* 0 to 1: where or how fast the shape changes. */
    double cycles;
    double base_mb, seconds, noise;
    int points;
    bool spiky, truncated;
};

static double between(uint64_t *seed, double low, double high) {
    return low + (high - low) * random_share(seed);
}

static double spread_between(uint64_t *seed, double low, double high) {
    return exp(between(seed, log(low), log(high)));
}

static double bell(uint64_t *seed) {
    return 2 * (random_share(seed) + random_share(seed) + random_share(seed)) - 3;
}

static double ramp(double t, double from, double length) {
    return fmin(fmax((t - from) / length, 0), 1);
}

static double tooth(double turns) {
    return turns - floor(turns);
}

/* The rise at time t, from 0 to 1, as a share of its size. */
static double rise_at(const struct history *h, double t) {
    switch (h->shape) {
    case WARM_UP:
        return ramp(t, 0, 0.05 + 0.65 * h->early);
    case SLOW_WARM_UP:
        return 1 - exp(-t / (0.03 + 0.2 * h->early));
    case STEP:
        return ramp(t, 0.1 + 0.75 * h->early, 0.01 * h->cycles);
    case TWO_STEPS:
        return (ramp(t, 0.1 + 0.3 * h->early, 0.02) + ramp(t, 0.55 + 0.3 * tooth(h->cycles), 0.02)) / 2;
    case EMPTYING_CACHE:
        return tooth(t * h->cycles + h->early);
    case SAWTOOTH_ON_A_PEAK:
        return tooth(t * (floor(h->cycles) - 0.01));
    case WAVES:
        return (1 + sin(2 * M_PI * (t * h->cycles / 1.5 + h->early))) / 2;
    case LEAK:
    case LEAK_THEN_EXIT:
    case LEAK_IN_ONE_WORKER:
        return t;
    case LATE_LEAK:
        return ramp(t, 0.3 + 0.4 * h->early, 0.7 - 0.4 * h->early);
    case LEAK_AFTER_WARM_UP:
        return ramp(t, 0, 0.03 + 0.25 * h->early) + 1.5 * t;
    case LEAK_IN_BATCHES:
        return floor(t * (6 + 3 * h->cycles)) / (6 + 3 * h->cycles);
    case LEAK_UNDER_A_CACHE:
        return t + 0.4 * tooth(t * (3 + h->cycles) + h->early);
    case LEAK_TO_THE_LIMIT:
        return ramp(t, 0, 0.6 + 0.35 * h->early);
    default:
        return 0;
    }
}

static void add_history(struct vms_stream *stream, const struct history *h, uint64_t *seed) {
    double drift = 0;
    for (int i = 0; i < h->points; i++) {
        double t = (i + between(seed, 0.2, 0.8)) / h->points;
        drift = 0.8 * drift + 0.6 * bell(seed);
        double error = h->shape == WANDERING ? drift : bell(seed);
        double live = h->base_mb * (1 + h->size * rise_at(h, t) + h->noise * error);
        if (h->spiky && random_share(seed) < 0.1) /* Objects that died during a concurrent cycle. */
            live *= between(seed, 1, 1.5);
        if (i + 1 == h->points && (h->shape == LAST_AT_EXIT || h->shape == LEAK_THEN_EXIT))
            live *= h->shape == LAST_AT_EXIT && h->early > 0.5 ? 2 : 0.05;
        live = h->truncated ? floor(live) : live;
        add(stream, collection(VMS_FULL, t * h->seconds, 1, 2 * live, live), 0);
    }
    if (h->shape == LEAK_TO_THE_LIMIT) {
        struct vms_record death = collection(VMS_OTHER, h->seconds, 0, -1, -1);
        death.event.type = VMS_NOTICE;
        add(stream, death, VMS_OUT_OF_MEMORY);
    }
}

static struct history random_history(enum shape shape, uint64_t *seed) {
    struct history h = {.shape = shape};
    h.size = spread_between(seed, 0.5, 5);
    h.early = random_share(seed);
    h.cycles = between(seed, 2, 8);
    h.base_mb = spread_between(seed, 10, 4000);
    h.seconds = spread_between(seed, 120, 200000);
    h.noise = spread_between(seed, 0.003, 0.1);
    h.points = (int)spread_between(seed, 15, 600);
    h.spiky = random_share(seed) < 0.3;
    h.truncated = random_share(seed) < 0.5;
    return h;
}

/* A leak counts as found, and anything else as a false alarm, at any severity. */
static bool says_leak(enum shape shape, uint64_t *seed) {
    struct loaded *log = empty_log();
    struct history h = random_history(shape, seed);
    for (int i = 0; i < 3 && shape == LEAK_IN_ONE_WORKER; i++) {
        struct history healthy = h;
        healthy.shape = STEADY;
        healthy.points = 10 * h.points / (i + 3);
        add_history(add_stream(log, &plain_runtime, "other"), &healthy, seed);
    }
    const struct vms_stream *subject = add_stream(log, &plain_runtime, "subject");
    add_history(log->timeline.streams.items[log->timeline.streams.count - 1], &h, seed);
    diagnose(log);
    const struct vms_finding *leak = finding_of(log, "leak");
    bool said = leak && leak->stream == subject;
    unload(log);
    return said;
}

static void finds_leaks_and_little_else(void **state) {
    (void)state;
    const char *chosen = getenv("VMSCOPE_SEED");
    uint64_t seed = chosen ? strtoull(chosen, NULL, 10) : 1;
    printf("seed %llu\n", (unsigned long long)seed);
    int found = 0, false_alarms = 0, worst_found = HISTORIES_OF_EACH, worst_false = 0;
    for (int shape = 0; shape < SHAPES; shape++) {
        int said = 0;
        for (int i = 0; i < HISTORIES_OF_EACH; i++)
            said += says_leak(shape, &seed);
        printf("%-20s %3d of %d called a leak\n", shape_names[shape], said, HISTORIES_OF_EACH);
        *(shape >= LEAK ? &found : &false_alarms) += said;
        worst_found = shape >= LEAK && said < worst_found ? said : worst_found;
        worst_false = shape < LEAK && said > worst_false ? said : worst_false;
    }
    int leaks = (SHAPES - LEAK) * HISTORIES_OF_EACH, others = LEAK * HISTORIES_OF_EACH;
    printf("found %d of %d leaks; %d false alarms in %d\n", found, leaks, false_alarms, others);
    assert_true(100 * found >= 95 * leaks);
    assert_true(100 * false_alarms <= 2 * others);
    assert_true(100 * worst_found >= 80 * HISTORIES_OF_EACH);
    assert_true(100 * worst_false <= 6 * HISTORIES_OF_EACH);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_leaks_and_little_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
