/* recorder.h - statistics for a garbage collector to keep about itself.
 *
 *     vms_rec_begin_slice(rec, REASON_HEAP_FULL);
 *     vms_rec_begin_phase(rec, PHASE_MARK);
 *     ...
 *     vms_rec_next_phase(rec, PHASE_SWEEP);
 *     ...
 *     vms_rec_end_phase(rec, PHASE_SWEEP);
 *     vms_rec_end_slice(rec, VMS_REC_DONE);
 *
 * A slice is one pause; a cycle is the slices of one collection. Only vms_rec_create allocates and only
 * vms_rec_print uses stdio; nothing locks, and there are no globals. A call out of turn is counted and
 * repaired. Every function accepts a NULL recorder. One thread at a time may use a recorder, except where a
 * function says "any thread". Define VMS_RECORDER_DISABLED to compile every call out.
 *
 * Compatibility: enumerators keep their values, and vms_rec_config only grows at its end.
 */
#ifndef VMSCOPE_RECORDER_H
#define VMSCOPE_RECORDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define VMS_RECORDER_VERSION "1.0.0"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct vms_recorder;

enum {
    VMS_REC_NO_PHASE = -1, /* The parent of a top-level phase. */
    VMS_REC_ABSENT = -1    /* A figure that is not known. No real figure is negative. */
};

/* ---- Describing the collector ---- */

/* What a phase stands for in the short line and in telemetry. Its children share its roles. */
enum vms_rec_role {
    VMS_REC_MARK = 1 << 0,
    VMS_REC_SWEEP = 1 << 1,
    VMS_REC_ROOTS = 1 << 2,
    VMS_REC_GRAY = 1 << 3
};

/* A phase is known by its index in the table. A parent comes before its children. */
struct vms_rec_phase {
    const char *name;
    int parent;
    unsigned roles; /* enum vms_rec_role */
};

/* What a reason means to vmscope's diagnosis. */
enum vms_rec_tag {
    VMS_REC_EXPLICIT = 1 << 0,     /* The program asked. */
    VMS_REC_LIFECYCLE = 1 << 1,    /* Start-up or exit. */
    VMS_REC_DIAGNOSTIC = 1 << 2,   /* For a heap dump, debugger or stress test. */
    VMS_REC_EXTERNAL = 1 << 3,     /* Memory outside the heap grew. */
    VMS_REC_LARGE_OBJECT = 1 << 4, /* One large allocation. */
    VMS_REC_LAST_RESORT = 1 << 5,  /* The last try before running out. */
    VMS_REC_IDLE = 1 << 6,         /* A timer, or nothing else to do. */
    VMS_REC_OUTRUN = 1 << 7        /* Allocation outran an incremental cycle. */
};

/* A reason is known by its index in the table. */
struct vms_rec_reason {
    const char *name;
    unsigned tags; /* enum vms_rec_tag */
};

enum vms_rec_counter {
    VMS_REC_CHUNKS_ADDED,
    VMS_REC_CHUNKS_REMOVED,
    VMS_REC_FIRST_COUNTER /* The first of those that the configuration names. */
};

enum vms_rec_option {
    VMS_REC_COUNT_FAULTS = 1 << 0,  /* Major page faults in each pause, for two system calls. */
    VMS_REC_CYCLE_COUNTER = 1 << 1, /* Read the processor's counter, if it is steady. Calibrates for 2 ms. */
    VMS_REC_LAZY_FILES = 1 << 2,    /* Make no file before the first pause, and hold only pipes open. */
    VMS_REC_HEAP_IS_LIVE = 1 << 3   /* The heap after a cycle that is not young is all live data. */
};

enum vms_rec_form {
    VMS_REC_LINES,   /* The JSON lines that vmscope reads. */
    VMS_REC_TEXT,    /* This and the rest are SpiderMonkey's forms of 2013. */
    VMS_REC_SHORT,   /* Total, mark and sweep milliseconds. */
    VMS_REC_JSON,    /* One object, with no newline. */
    VMS_REC_MESSAGE, /* The text without its "GC(T+...)" and its last newline. */
    VMS_REC_TOTALS   /* Phase times over all finished collections. */
};

/* A cycle's first slice gives CYCLE_BEGIN in place of SLICE_BEGIN, and its last CYCLE_END for SLICE_END. */
enum vms_rec_event {
    VMS_REC_CYCLE_BEGIN,
    VMS_REC_SLICE_BEGIN,
    VMS_REC_SLICE_END,
    VMS_REC_CYCLE_END
};

/* Telemetry, numbered as in SpiderMonkey. Milliseconds and percentages are rounded down. */
enum vms_rec_metric {
    VMS_REC_GC_REASON,
    VMS_REC_GC_IS_COMPARTMENTAL,
    VMS_REC_GC_MS,
    VMS_REC_GC_MAX_PAUSE_MS,
    VMS_REC_GC_MARK_MS,
    VMS_REC_GC_SWEEP_MS,
    VMS_REC_GC_MARK_ROOTS_MS,
    VMS_REC_GC_MARK_GRAY_MS,
    VMS_REC_GC_SLICE_MS,
    VMS_REC_GC_MMU_50,
    VMS_REC_GC_RESET,
    VMS_REC_GC_INCREMENTAL_DISABLED,
    VMS_REC_GC_NON_INCREMENTAL,
    VMS_REC_GC_SCC_SWEEP_TOTAL_MS,
    VMS_REC_GC_SCC_SWEEP_MAX_PAUSE_MS
};

/* Zero it and set `size`; every other member is optional. Tables and text are copied. */
struct vms_rec_config {
    size_t size; /* sizeof(struct vms_rec_config) */
    const char *name, *version;
    const struct vms_rec_phase *phases;
    size_t phase_count;
    const struct vms_rec_reason *reasons;
    size_t reason_count;
    const char *const *counters;
    size_t counter_count;
    const int64_t *mmu_windows_ns; /* For the whole run. By default 20, 50, 100 and 1000 ms. */
    size_t mmu_window_count;
    size_t max_slices; /* Of one cycle, listed in the 2013 forms; 256 by default. Totals cover all. */
    size_t max_sccs;   /* 1024 by default. */
    unsigned options;  /* enum vms_rec_option */

    enum vms_rec_form path_form; /* What a bare path in the variable gets. */
    const char *variable;        /* Turns output on. NULL for VMSCOPE_RECORD; "" for none. */

    void *memory; /* If set, used in place of malloc; aligned as malloc's is. See vms_rec_memory_needed. */
    size_t memory_bytes;

    void *context;                         /* Passed to each function below. */
    int64_t (*clock_ns)(void *context);    /* In place of CLOCK_MONOTONIC. */
    int64_t (*heap_bytes)(void *context);  /* Asked as a cycle or nursery collection begins and ends. */
    int64_t (*page_faults)(void *context); /* A running total, in place of getrusage. */
    /* `partial`: not every zone is being collected. Time in a begin callback is part of the pause. */
    void (*on_slice)(void *context, struct vms_recorder *rec, enum vms_rec_event event, bool partial);
    void (*on_telemetry)(void *context, enum vms_rec_metric metric, uint32_t value);
    /* A bad configuration, or a file that cannot be opened or written. By default, a line on stderr. It
     * may call the recorder, as the other callbacks may. */
    void (*on_error)(void *context, const char *message);
};

/* NULL, after on_error, if the configuration is invalid or memory is short. A path in the variable that
 * cannot be opened is reported, but the recorder is still made. */
struct vms_recorder *vms_rec_create(const struct vms_rec_config *config);

/* Writes the closing record or TOTALS, and frees the recorder. Not from a callback. */
void vms_rec_destroy(struct vms_recorder *rec);

/* The same, when the collector will go on unrecorded. The log gives the sentence `why`, even if there has
 * been no pause yet, and vmscope does not take it for the whole run. */
void vms_rec_destroy_early(struct vms_recorder *rec, const char *why);

/* All the memory that such a recorder will ever use; 0 if the configuration is invalid. */
size_t vms_rec_memory_needed(const struct vms_rec_config *config);

/* ---- Recording ---- */

enum vms_rec_outcome {
    VMS_REC_MORE,     /* The cycle goes on in a later slice. */
    VMS_REC_DONE,     /* The cycle is finished. */
    VMS_REC_ABANDONED /* It was given up: its pauses count, but it is no collection. */
};

/* Begins a cycle too, unless one is in progress. */
void vms_rec_begin_slice(struct vms_recorder *rec, int reason);
void vms_rec_end_slice(struct vms_recorder *rec, enum vms_rec_outcome outcome);

/* Finishes a cycle between slices, as when a background thread sweeps the last page. */
void vms_rec_end_cycle(struct vms_recorder *rec);

/* A young collection that is not part of any cycle. Inside a slice it is no pause of its own. */
void vms_rec_begin_nursery(struct vms_recorder *rec, int reason);
void vms_rec_end_nursery(struct vms_recorder *rec);

void vms_rec_begin_phase(struct vms_recorder *rec, int phase);
void vms_rec_end_phase(struct vms_recorder *rec, int phase);

/* Ends the innermost phase and begins a sibling, on one reading of the clock. */
void vms_rec_next_phase(struct vms_recorder *rec, int phase);

/* Times a sweep group: pass what begin returned to end. Times of one index add up over the cycle. */
int64_t vms_rec_begin_scc(struct vms_recorder *rec);
void vms_rec_end_scc(struct vms_recorder *rec, size_t index, int64_t began);

/* Why this slice threw the cycle's work away, and why this cycle could not be incremental. Copied. */
void vms_rec_reset(struct vms_recorder *rec, const char *why);
void vms_rec_nonincremental(struct vms_recorder *rec, const char *why);

/* These three hold until they are called again. Any count may be VMS_REC_ABSENT; so may the budget. */
void vms_rec_set_zones(struct vms_recorder *rec, int64_t zones_collected, int64_t zones,
                       int64_t compartments_collected, int64_t compartments);
void vms_rec_set_budget(struct vms_recorder *rec, int64_t slice_ns);
void vms_rec_set_incremental(struct vms_recorder *rec, bool enabled);

/* Any thread. Goes to the next cycle that ends. */
void vms_rec_count(struct vms_recorder *rec, int counter, int64_t amount);

/* Any thread. One task of a helper thread, which goes to the next pause that ends, apart from its time. */
void vms_rec_worker_time(struct vms_recorder *rec, int phase, int64_t ns);

/* Any thread. The recorder's clock, for timing such a task. */
int64_t vms_rec_clock_ns(const struct vms_recorder *rec);

/* ---- Figures ---- */

enum vms_rec_scope {
    VMS_REC_PAUSE,   /* The latest slice, or nursery collection outside one. Whole once it has ended. */
    VMS_REC_CYCLE,   /* The cycle in progress, or else the latest. */
    VMS_REC_NURSERY, /* The latest nursery collection. */
    VMS_REC_LIFETIME
};

enum vms_rec_figure {
    /* Those of a collection that the collector may give with vms_rec_set. */
    VMS_REC_HEAP_BEFORE_BYTES,
    VMS_REC_HEAP_AFTER_BYTES,
    VMS_REC_LIVE_BYTES,      /* Known to be reachable. Leaks are judged by this alone. */
    VMS_REC_COMMITTED_BYTES, /* Held from the system afterwards. */
    VMS_REC_ALLOCATED_BYTES, /* Since the previous collection. */
    VMS_REC_PROMOTED_BYTES,
    VMS_REC_NURSERY_BYTES, /* Its capacity. */
    VMS_REC_EXTERNAL_BYTES,
    VMS_REC_NUMBER, /* The runtime's own count of cycles, with this one. Nursery collections do not count. */
    VMS_REC_YOUNG,  /* 1 for a cycle that leaves the old generation alone. */

    /* Those that the recorder works out. Times count from its creation. */
    VMS_REC_START_NS = 16,
    VMS_REC_END_NS,
    VMS_REC_REASON,
    VMS_REC_PAUSES,
    VMS_REC_PAUSE_NS,
    VMS_REC_MAX_PAUSE_NS,
    VMS_REC_CYCLES,
    VMS_REC_NURSERIES,
    VMS_REC_RESETS,
    VMS_REC_PAGE_FAULTS,
    VMS_REC_WORKER_NS,
    VMS_REC_BUDGET_NS,
    VMS_REC_OVERRUNS,
    VMS_REC_OVERRUN_NS,
    VMS_REC_BLAMED_PHASE, /* In a slice over budget, the phase with the most self time. */
    VMS_REC_SCC_TOTAL_NS,
    VMS_REC_SCC_MAX_NS,
    VMS_REC_MMU_20_PPM, /* Of a cycle's slices, in millionths. */
    VMS_REC_MMU_50_PPM,
    VMS_REC_ZONES_COLLECTED,
    VMS_REC_ZONES,
    VMS_REC_COMPARTMENTS_COLLECTED,
    VMS_REC_COMPARTMENTS
};

enum vms_rec_measure {
    VMS_REC_INCLUSIVE,
    VMS_REC_SELF, /* Less its children's. */
    VMS_REC_WORKERS,
    VMS_REC_LONGEST_TASK
};

enum vms_rec_misuse {
    VMS_REC_UNBALANCED_PHASE, /* Ended but not open, left open, or nested too deep. */
    VMS_REC_MISPLACED_PHASE,  /* Begun under a phase that is not its parent. */
    VMS_REC_UNBALANCED_PAUSE, /* A slice or nursery collection ended but not open, or left open. */
    VMS_REC_NESTED,           /* A collection inside another. */
    VMS_REC_OUT_OF_TURN,      /* A call that needs a pause or a cycle, made without one. */
    VMS_REC_BAD_ARGUMENT,
    VMS_REC_CLOCK_STEPPED,
    VMS_REC_TOO_MANY_SLICES,
    VMS_REC_TOO_MANY_SCCS,
    VMS_REC_OUTPUT_FAILED
};

/* Sets a figure of the nursery collection in progress, or else of the cycle. It wins over heap_bytes. */
void vms_rec_set(struct vms_recorder *rec, enum vms_rec_figure figure, int64_t value);

/* These give VMS_REC_ABSENT for what the scope does not have. */
int64_t vms_rec_get(const struct vms_recorder *rec, enum vms_rec_scope scope, enum vms_rec_figure figure);
int64_t vms_rec_phase_ns(const struct vms_recorder *rec, enum vms_rec_scope scope, int phase,
                         enum vms_rec_measure measure);
int64_t vms_rec_counted(const struct vms_recorder *rec, enum vms_rec_scope scope, int counter);
int64_t vms_rec_misuses(const struct vms_recorder *rec, enum vms_rec_misuse kind);

/* Minimum mutator utilisation over the whole run, in millionths, at one of the configured windows; absent
 * while the run is shorter. Exact up to 1000 pauses in a window; beyond, at most 1000 millionths too low. */
int64_t vms_rec_mmu_ppm(const struct vms_recorder *rec, int64_t window_ns);

/* The pause at a percentile from 0 to 100, within 1%. The shortest and the longest are exact. */
int64_t vms_rec_percentile_ns(const struct vms_recorder *rec, double percentile);

/* How many pauses lasted from *low_ns to *high_ns inclusive. Buckets count from 0; absent past the last. */
int64_t vms_rec_histogram(const struct vms_recorder *rec, size_t bucket, int64_t *low_ns, int64_t *high_ns);

/* "GC_MARK_MS"; NULL if there is no such metric. */
const char *vms_rec_metric_name(enum vms_rec_metric metric);

/* ---- Output ---- */

/* Returns 0, or an errno value. It must not call the recorder. */
typedef int vms_rec_writer(void *context, const char *bytes, size_t count);

/* From now on, writes the form as pauses and cycles end: to "stdout", "stderr" or a path, which is appended
 * to and where %p stands for the pid; or to a function. They return 0, or an errno value after on_error. */
int vms_rec_add_output(struct vms_recorder *rec, enum vms_rec_form form, const char *where);
int vms_rec_add_writer(struct vms_recorder *rec, enum vms_rec_form form, vms_rec_writer *write,
                       void *context);

/* Whether the variable, or one of those two, has given it an output. */
bool vms_rec_has_output(const struct vms_recorder *rec);

/* A sentence on what the figures leave out, for vmscope to show with them. Copied; at most four are kept. */
void vms_rec_note(struct vms_recorder *rec, const char *sentence);

/* Output is written when a cycle ends, and after each millisecond of pauses. This writes the rest, and any
 * waiting notes. Call it in the child after a fork too, so that the child's run is timed and counted from
 * there. */
void vms_rec_flush(struct vms_recorder *rec);

/* The latest cycle in one of the 2013 forms; for VMS_REC_LINES, the lifetime's `end` record. As snprintf
 * does, it returns the whole length, and ends what fits with NUL. */
size_t vms_rec_format(const struct vms_recorder *rec, enum vms_rec_form form, char *buffer, size_t size);

/* VMS_REC_JSON with the caller's own "timestamp", in place of the cycle's end. */
size_t vms_rec_format_json(const struct vms_recorder *rec, uint64_t timestamp, char *buffer, size_t size);

/* vms_rec_format to a stream, so not while the world is stopped. Returns 0, or an errno value. */
int vms_rec_print(const struct vms_recorder *rec, enum vms_rec_form form, FILE *stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* Calls are still type-checked, but their arguments are not evaluated and nothing is left to link. */
#ifdef VMS_RECORDER_DISABLED
/* Functions, so that a result may be ignored without a warning. */
static inline struct vms_recorder *vms_rec_no_recorder(size_t unused) {
    (void)unused;
    return NULL;
}
static inline const char *vms_rec_no_name(size_t unused) {
    (void)unused;
    return NULL;
}
static inline int64_t vms_rec_no_figure(size_t unused) {
    (void)unused;
    return VMS_REC_ABSENT;
}
static inline int vms_rec_no_error(size_t unused) {
    (void)unused;
    return 0;
}
static inline size_t vms_rec_no_text(size_t unused, char *buffer, size_t size) {
    if (size)
        *buffer = 0;
    (void)unused;
    return 0;
}
#define VMS_REC_UNUSED(call) (0 ? ((call), 0u) : 0u)
#define vms_rec_create(...) vms_rec_no_recorder(VMS_REC_UNUSED(vms_rec_create(__VA_ARGS__)))
#define vms_rec_metric_name(...) vms_rec_no_name(VMS_REC_UNUSED(vms_rec_metric_name(__VA_ARGS__)))
#define vms_rec_memory_needed(...)                                                                           \
    vms_rec_no_text(VMS_REC_UNUSED(vms_rec_memory_needed(__VA_ARGS__)), NULL, 0)
#define vms_rec_format(rec, form, buffer, size)                                                              \
    vms_rec_no_text(VMS_REC_UNUSED(vms_rec_format(rec, form, NULL, 0)), buffer, size)
#define vms_rec_format_json(rec, timestamp, buffer, size)                                                    \
    vms_rec_no_text(VMS_REC_UNUSED(vms_rec_format_json(rec, timestamp, NULL, 0)), buffer, size)
#define vms_rec_add_output(...) vms_rec_no_error(VMS_REC_UNUSED(vms_rec_add_output(__VA_ARGS__)))
#define vms_rec_add_writer(...) vms_rec_no_error(VMS_REC_UNUSED(vms_rec_add_writer(__VA_ARGS__)))
#define vms_rec_has_output(...) vms_rec_no_error(VMS_REC_UNUSED(vms_rec_has_output(__VA_ARGS__)))
#define vms_rec_print(...) vms_rec_no_error(VMS_REC_UNUSED(vms_rec_print(__VA_ARGS__)))
#define vms_rec_begin_scc(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_begin_scc(__VA_ARGS__)))
#define vms_rec_clock_ns(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_clock_ns(__VA_ARGS__)))
#define vms_rec_get(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_get(__VA_ARGS__)))
#define vms_rec_phase_ns(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_phase_ns(__VA_ARGS__)))
#define vms_rec_counted(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_counted(__VA_ARGS__)))
#define vms_rec_misuses(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_misuses(__VA_ARGS__)))
#define vms_rec_mmu_ppm(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_mmu_ppm(__VA_ARGS__)))
#define vms_rec_percentile_ns(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_percentile_ns(__VA_ARGS__)))
#define vms_rec_histogram(...) vms_rec_no_figure(VMS_REC_UNUSED(vms_rec_histogram(__VA_ARGS__)))
#define vms_rec_destroy(...) ((void)VMS_REC_UNUSED(vms_rec_destroy(__VA_ARGS__)))
#define vms_rec_destroy_early(...) ((void)VMS_REC_UNUSED(vms_rec_destroy_early(__VA_ARGS__)))
#define vms_rec_begin_slice(...) ((void)VMS_REC_UNUSED(vms_rec_begin_slice(__VA_ARGS__)))
#define vms_rec_end_slice(...) ((void)VMS_REC_UNUSED(vms_rec_end_slice(__VA_ARGS__)))
#define vms_rec_end_cycle(...) ((void)VMS_REC_UNUSED(vms_rec_end_cycle(__VA_ARGS__)))
#define vms_rec_begin_nursery(...) ((void)VMS_REC_UNUSED(vms_rec_begin_nursery(__VA_ARGS__)))
#define vms_rec_end_nursery(...) ((void)VMS_REC_UNUSED(vms_rec_end_nursery(__VA_ARGS__)))
#define vms_rec_begin_phase(...) ((void)VMS_REC_UNUSED(vms_rec_begin_phase(__VA_ARGS__)))
#define vms_rec_end_phase(...) ((void)VMS_REC_UNUSED(vms_rec_end_phase(__VA_ARGS__)))
#define vms_rec_next_phase(...) ((void)VMS_REC_UNUSED(vms_rec_next_phase(__VA_ARGS__)))
#define vms_rec_end_scc(...) ((void)VMS_REC_UNUSED(vms_rec_end_scc(__VA_ARGS__)))
#define vms_rec_reset(...) ((void)VMS_REC_UNUSED(vms_rec_reset(__VA_ARGS__)))
#define vms_rec_nonincremental(...) ((void)VMS_REC_UNUSED(vms_rec_nonincremental(__VA_ARGS__)))
#define vms_rec_set_zones(...) ((void)VMS_REC_UNUSED(vms_rec_set_zones(__VA_ARGS__)))
#define vms_rec_set_budget(...) ((void)VMS_REC_UNUSED(vms_rec_set_budget(__VA_ARGS__)))
#define vms_rec_set_incremental(...) ((void)VMS_REC_UNUSED(vms_rec_set_incremental(__VA_ARGS__)))
#define vms_rec_count(...) ((void)VMS_REC_UNUSED(vms_rec_count(__VA_ARGS__)))
#define vms_rec_worker_time(...) ((void)VMS_REC_UNUSED(vms_rec_worker_time(__VA_ARGS__)))
#define vms_rec_set(...) ((void)VMS_REC_UNUSED(vms_rec_set(__VA_ARGS__)))
#define vms_rec_note(...) ((void)VMS_REC_UNUSED(vms_rec_note(__VA_ARGS__)))
#define vms_rec_flush(...) ((void)VMS_REC_UNUSED(vms_rec_flush(__VA_ARGS__)))
#endif

#ifdef __cplusplus
namespace vmscope {

/* A phase that lasts as long as this object. */
class scoped_phase {
  public:
    scoped_phase(vms_recorder *rec, int phase) : rec_(rec), phase_(phase) {
        vms_rec_begin_phase(rec_, phase_);
    }
    ~scoped_phase() {
        vms_rec_end_phase(rec_, phase_);
    }
    scoped_phase(const scoped_phase &) = delete;
    scoped_phase &operator=(const scoped_phase &) = delete;

  private:
    vms_recorder *rec_;
    int phase_;
};

/* A slice that lasts as long as this object, and leaves its cycle in progress unless told otherwise. */
class scoped_slice {
  public:
    scoped_slice(vms_recorder *rec, int reason) : rec_(rec) {
        vms_rec_begin_slice(rec_, reason);
    }
    ~scoped_slice() {
        vms_rec_end_slice(rec_, outcome_);
    }
    scoped_slice(const scoped_slice &) = delete;
    scoped_slice &operator=(const scoped_slice &) = delete;

    void ends_with(vms_rec_outcome outcome) {
        outcome_ = outcome;
    }

  private:
    vms_recorder *rec_;
    vms_rec_outcome outcome_ = VMS_REC_MORE;
};

} // namespace vmscope
#endif

#endif
