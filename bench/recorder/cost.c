/* cost.c - what the recorder's calls cost. Prints a JSON object of nanoseconds: recorder_cost FILE
 *
 * The cases take turns in short batches and each keeps its best, so they meet the same noise. FILE takes the
 * output of the one case that writes.
 */
#include "vmscope/recorder.h"

#include <time.h>

enum {
    PHASES = 41, /* As many as SpiderMonkey had. */
    BATCH = 2000,
    ROUNDS = 150
};

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void two_clock_reads(struct vms_recorder *rec) {
    (void)rec;
    struct timespec first, second;
    for (int i = 0; i < BATCH; i++) {
        clock_gettime(CLOCK_MONOTONIC, &first);
        clock_gettime(CLOCK_MONOTONIC, &second);
    }
}

#if defined(__x86_64__)
static void two_counter_reads(struct vms_recorder *rec) {
    (void)rec;
    volatile uint64_t ticks;
    for (int i = 0; i < BATCH; i++) {
        ticks = __builtin_ia32_rdtsc();
        ticks = __builtin_ia32_rdtsc();
    }
    (void)ticks;
}
#endif

static void phase_pairs(struct vms_recorder *rec) {
    vms_rec_begin_slice(rec, 0);
    for (int i = 0; i < BATCH; i++) {
        vms_rec_begin_phase(rec, i & 31);
        vms_rec_end_phase(rec, i & 31);
    }
    vms_rec_end_slice(rec, VMS_REC_DONE);
}

static void next_phases(struct vms_recorder *rec) {
    vms_rec_begin_slice(rec, 0);
    for (int i = 0; i < BATCH; i++)
        vms_rec_next_phase(rec, i & 31);
    vms_rec_end_phase(rec, (BATCH - 1) & 31);
    vms_rec_end_slice(rec, VMS_REC_DONE);
}

static void slices(struct vms_recorder *rec) {
    for (int i = 0; i < BATCH; i++) {
        vms_rec_begin_slice(rec, 0);
        vms_rec_end_slice(rec, i % 100 == 99 ? VMS_REC_DONE : VMS_REC_MORE);
    }
}

static void one_slice_cycles(struct vms_recorder *rec) {
    for (int i = 0; i < BATCH; i++) {
        vms_rec_begin_slice(rec, 0);
        vms_rec_end_slice(rec, VMS_REC_DONE);
    }
}

static struct vms_recorder *recorder(unsigned options) {
    struct vms_rec_phase phases[PHASES];
    for (int i = 0; i < PHASES; i++)
        phases[i] = (struct vms_rec_phase){"phase", VMS_REC_NO_PHASE, 0};
    return vms_rec_create(&(struct vms_rec_config){.size = sizeof(struct vms_rec_config),
                                                   .phases = phases,
                                                   .phase_count = PHASES,
                                                   .reasons = &(struct vms_rec_reason){"reason", 0},
                                                   .reason_count = 1,
                                                   .options = options,
                                                   .variable = ""});
}

int main(int argc, char **argv) {
    struct vms_recorder *writing = recorder(0);
    if (argc != 2 || !writing || vms_rec_add_output(writing, VMS_REC_LINES, argv[1]))
        return 2;
    struct {
        const char *name;
        void (*run)(struct vms_recorder *rec);
        struct vms_recorder *rec;
        double best_ns;
    } cases[] = {
        {"clock", two_clock_reads, NULL, 0},
#if defined(__x86_64__)
        {"ticks", two_counter_reads, NULL, 0},
#endif
        {"phase", phase_pairs, recorder(0), 0},
        {"counter", phase_pairs, recorder(VMS_REC_CYCLE_COUNTER), 0},
        {"next", next_phases, recorder(0), 0},
        {"slice", slices, recorder(0), 0},
        {"cycle", one_slice_cycles, recorder(0), 0},
        {"faults", slices, recorder(VMS_REC_COUNT_FAULTS), 0},
        {"written", slices, writing, 0},
    };
    size_t count = sizeof cases / sizeof *cases;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            cases[i].run(cases[i].rec); /* The case before has left the caches cold. */
            double began_ns = now_ns();
            cases[i].run(cases[i].rec);
            double each_ns = (now_ns() - began_ns) / BATCH;
            if (!round || each_ns < cases[i].best_ns)
                cases[i].best_ns = each_ns;
        }
    }
    for (size_t i = 0; i < count; i++) {
        printf("%s\"%s\": %.2f", i ? ", " : "{", cases[i].name, cases[i].best_ns);
        vms_rec_destroy(cases[i].rec);
    }
    puts("}");
    return 0;
}
