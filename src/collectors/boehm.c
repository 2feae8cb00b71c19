/* boehm.c - records any program that links the Boehm collector: LD_PRELOAD=libvmscope-boehm.so.
 *
 * It is loaded into programs without libgc too, so it refers to libgc only weakly and exports nothing.
 * libgc calls the hook with its allocation lock held, and partly with the world stopped. A whole collection
 * is
 *
 *     START  PRE_STOP POST_STOP  MARK_START MARK_END  PRE_START POST_START  RECLAIM_START RECLAIM_END  END
 *
 * An incremental one has no START or END. Marking that runs out of time has no MARK_END or RECLAIM, and a
 * collection that the program's stop function calls off may have nothing after START.
 */
#include "vmscope/recorder.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* libgc's interface, unchanged since 7.6. Declared here so that building needs no libgc. */
enum gc_event {
    GC_EVENT_START,
    GC_EVENT_MARK_START,
    GC_EVENT_MARK_END,
    GC_EVENT_RECLAIM_START,
    GC_EVENT_RECLAIM_END,
    GC_EVENT_END,
    GC_EVENT_PRE_STOP_WORLD,
    GC_EVENT_POST_STOP_WORLD,
    GC_EVENT_PRE_START_WORLD,
    GC_EVENT_POST_START_WORLD
};
typedef void gc_hook(enum gc_event event);

#define WEAK __attribute__((weak))
WEAK void GC_set_on_collection_event(gc_hook *hook);
WEAK gc_hook *GC_get_on_collection_event(void);
WEAK unsigned GC_get_version(void);
/* None of these takes the lock. */
WEAK unsigned long GC_get_gc_no(void);
WEAK size_t GC_get_heap_size(void);
WEAK size_t GC_get_free_bytes(void);
WEAK size_t GC_get_total_bytes(void);
WEAK int GC_is_incremental_mode(void); /* Since 8.0. */
WEAK void GC_enumerate_reachable_objects_inner(void (*visit)(void *object, size_t bytes, void *context),
                                               void *context);

enum phase {
    PREPARE,
    STOP_WORLD,
    MARK,
    START_WORLD,
    RECLAIM,
    CENSUS
};

static const struct vms_rec_phase phases[] = {
    [PREPARE] = {"prepare", VMS_REC_NO_PHASE, 0},
    [STOP_WORLD] = {"stop world", VMS_REC_NO_PHASE, 0},
    [MARK] = {"mark", VMS_REC_NO_PHASE, VMS_REC_MARK},
    [START_WORLD] = {"start world", VMS_REC_NO_PHASE, 0},
    [RECLAIM] = {"reclaim", VMS_REC_NO_PHASE, VMS_REC_SWEEP},
    [CENSUS] = {"census for vmscope", VMS_REC_NO_PHASE, 0},
};

/* libgc does not say whether a whole collection was asked for or forced by allocation. */
enum reason {
    START_UP,
    WHOLE_HEAP,
    INCREMENTAL
};

static const struct vms_rec_reason reasons[] = {
    [START_UP] = {"start-up", VMS_REC_LIFECYCLE},
    [WHOLE_HEAP] = {"whole heap", 0},
    [INCREMENTAL] = {"incremental", 0},
};

/* The hook has no argument to carry this in. */
static struct {
    struct vms_recorder *rec;
    gc_hook *earlier_hook;
    atomic_flag taken;  /* By the hook while it runs, and for good at exit. */
    bool announced;     /* START has come, and END has not. */
    int64_t start_ns;   /* When; 0 once a slice has used it. */
    size_t start_bytes; /* Allocated by then. */
    int64_t frozen_ns;  /* What the recorder's clock is to read; 0 for the real time. */
    int64_t latest_ns;  /* The real time, when last read. */
    bool in_slice, in_cycle, marked;
    enum phase phase;
    int64_t number;       /* libgc's count of cycles, at the last that was recorded. */
    size_t counted_bytes; /* Allocated by the end of the last cycle. */
} boehm = {.taken = ATOMIC_FLAG_INIT};

static int64_t clock_ns(void *context) {
    (void)context;
    if (boehm.frozen_ns)
        return boehm.frozen_ns;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return boehm.latest_ns = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* Whole blocks: one that holds any object counts in full. */
static int64_t heap_bytes(void *context) {
    (void)context;
    return (int64_t)(GC_get_heap_size() - GC_get_free_bytes());
}

static bool is_incremental(void) {
    return GC_is_incremental_mode && GC_is_incremental_mode();
}

static enum vms_rec_outcome unfinished(void) {
    return is_incremental() ? VMS_REC_MORE : VMS_REC_ABANDONED;
}

/* The slice is begun only now, and dated back to START, because a START alone may never be followed up. */
static void begin_slice(void) {
    size_t allocated_bytes = GC_get_total_bytes();
    if (boehm.announced && is_incremental() && allocated_bytes != boehm.start_bytes)
        boehm.announced = false;
    bool dated_back = boehm.announced && boehm.start_ns;
    boehm.frozen_ns = dated_back ? boehm.start_ns : 0;
    vms_rec_begin_slice(boehm.rec, !GC_get_gc_no() && !allocated_bytes ? START_UP
                                   : boehm.announced                   ? WHOLE_HEAP
                                                                       : INCREMENTAL);
    if (dated_back)
        vms_rec_begin_phase(boehm.rec, PREPARE);
    boehm.frozen_ns = boehm.start_ns = 0;
    boehm.in_slice = true;
    boehm.marked = false;
}

static void enter(enum phase phase) {
    if (!boehm.in_slice)
        begin_slice();
    vms_rec_next_phase(boehm.rec, boehm.phase = phase);
}

static void end_slice(enum vms_rec_outcome outcome) {
    vms_rec_end_phase(boehm.rec, boehm.phase);
    vms_rec_end_slice(boehm.rec, outcome);
    boehm.in_slice = false;
    boehm.in_cycle = outcome == VMS_REC_MORE;
}

/* A libgc built without threads sends no event when it gives up marking. The length of that is not known, so
 * the slice ends where the marking began. */
static void end_silent_slice(void) {
    if (!boehm.in_slice || boehm.phase != MARK)
        return;
    boehm.frozen_ns = boehm.latest_ns;
    end_slice(unfinished());
    boehm.frozen_ns = 0;
}

static void add_object(void *object, size_t bytes, void *total) {
    (void)object;
    *(size_t *)total += bytes;
}

/* Blocks in use can be half empty, so only the marked objects show the live heap. Visiting them lengthens
 * the pause, and is left out for as long as it makes up more than a twentieth of all pause time. */
static void take_census(void) {
    int64_t spent_ns = vms_rec_phase_ns(boehm.rec, VMS_REC_LIFETIME, CENSUS, VMS_REC_INCLUSIVE);
    if (!GC_enumerate_reachable_objects_inner ||
        spent_ns > vms_rec_get(boehm.rec, VMS_REC_LIFETIME, VMS_REC_PAUSE_NS) / 20)
        return;
    enter(CENSUS);
    size_t live_bytes = 0;
    GC_enumerate_reachable_objects_inner(add_object, &live_bytes);
    vms_rec_set(boehm.rec, VMS_REC_LIVE_BYTES, (int64_t)live_bytes);
}

static void finish_cycle(void) {
    size_t allocated_bytes = GC_get_total_bytes();
    boehm.number = (int64_t)GC_get_gc_no();
    vms_rec_set(boehm.rec, VMS_REC_NUMBER, boehm.number);
    vms_rec_set(boehm.rec, VMS_REC_COMMITTED_BYTES, (int64_t)GC_get_heap_size());
    vms_rec_set(boehm.rec, VMS_REC_ALLOCATED_BYTES, (int64_t)(allocated_bytes - boehm.counted_bytes));
    boehm.counted_bytes = allocated_bytes;
    /* Most incremental cycles keep the marks of the one before, and so keep its garbage. */
    if (boehm.announced && !boehm.in_cycle)
        take_census();
    end_slice(VMS_REC_DONE);
}

static void record(enum gc_event event) {
    switch (event) {
    case GC_EVENT_START:
        end_silent_slice();
        boehm.announced = true;
        boehm.start_ns = clock_ns(NULL);
        boehm.start_bytes = GC_get_total_bytes();
        break;
    case GC_EVENT_PRE_STOP_WORLD:
        enter(STOP_WORLD);
        break;
    case GC_EVENT_MARK_START:
        end_silent_slice();
        enter(MARK);
        break;
    case GC_EVENT_MARK_END:
        boehm.marked = true;
        break;
    case GC_EVENT_PRE_START_WORLD:
        enter(START_WORLD);
        break;
    case GC_EVENT_POST_START_WORLD:
        if (boehm.in_slice && !boehm.marked)
            end_slice(unfinished());
        break;
    case GC_EVENT_RECLAIM_START:
        enter(RECLAIM);
        break;
    case GC_EVENT_RECLAIM_END:
        if (boehm.in_slice)
            finish_cycle();
        break;
    case GC_EVENT_END:
        boehm.announced = false;
        break;
    default:
        break;
    }
}

static void on_collection_event(enum gc_event event) {
    if (!atomic_flag_test_and_set(&boehm.taken)) {
        record(event);
        atomic_flag_clear(&boehm.taken);
    }
    if (boehm.earlier_hook)
        boehm.earlier_hook(event);
}

/* So that a child's run starts now, and not at its first pause. */
static void on_fork_in_child(void) {
    if (!atomic_flag_test_and_set(&boehm.taken)) {
        vms_rec_flush(boehm.rec);
        atomic_flag_clear(&boehm.taken);
    }
}

__attribute__((constructor)) static void attach(void) {
    if (!GC_set_on_collection_event || !GC_get_on_collection_event || !GC_get_version || !GC_get_gc_no ||
        !GC_get_heap_size || !GC_get_free_bytes || !GC_get_total_bytes || !getenv("VMSCOPE_RECORD"))
        return;
    char version[16];
    unsigned packed = GC_get_version();
    snprintf(version, sizeof version, "%u.%u.%u", packed >> 16, packed >> 8 & 255, packed & 255);
    boehm.rec = vms_rec_create(&(struct vms_rec_config){
        .size = sizeof(struct vms_rec_config),
        .name = "Boehm",
        .version = version,
        .phases = phases,
        .phase_count = sizeof phases / sizeof *phases,
        .reasons = reasons,
        .reason_count = sizeof reasons / sizeof *reasons,
        .options = VMS_REC_LAZY_FILES | VMS_REC_COUNT_FAULTS,
        .clock_ns = clock_ns,
        .heap_bytes = heap_bytes,
    });
    if (!vms_rec_has_output(boehm.rec)) {
        vms_rec_destroy(boehm.rec);
        boehm.rec = NULL;
        return;
    }
    vms_rec_note(
        boehm.rec,
        "Boehm does not report the sweeping, or incremental marking, that it does while allocating.");
    boehm.counted_bytes = GC_get_total_bytes();
    boehm.number = (int64_t)GC_get_gc_no();
    pthread_atfork(NULL, NULL, on_fork_in_child);
    boehm.earlier_hook = GC_get_on_collection_event();
    GC_set_on_collection_event(on_collection_event);
}

/* Other threads may still collect. Unhooking would wait for libgc's lock, which this thread may hold. */
__attribute__((destructor)) static void detach(void) {
    if (!boehm.rec || atomic_flag_test_and_set(&boehm.taken))
        return;
    /* Another thread's collection may be counted already, and not yet reported. */
    if ((int64_t)GC_get_gc_no() <= boehm.number + boehm.in_slice) {
        vms_rec_destroy(boehm.rec);
        return;
    }
    boehm.frozen_ns = boehm.latest_ns; /* The log covers no time after the last event that it saw. */
    vms_rec_destroy_early(boehm.rec,
                          "Later collections are missing: the program set a collection hook of its own.");
}
