/* state.h - what a recorder holds, and how the library's files call each other.
 *
 * All of it lies in one block, laid out by create.c. Times are nanoseconds since the recorder's creation.
 */
#ifndef VMS_RECORDER_STATE_H
#define VMS_RECORDER_STATE_H

#include "clock.h"
#include "file.h"
#include "histogram.h"
#include "mmu.h"
#include "tally.h"
#include "text.h"

#include <stdatomic.h>

/* 146 years: any two times add up without overflow. */
#define MAX_TIME_NS ((INT64_C(1) << 62) - 1)

enum {
    MAX_OPEN_PHASES = 64,
    MAX_STAMPS = 128,
    MAX_LEVELS = 8,
    MAX_OUTPUTS = 4,
    MAX_NOTES = 4,
    NAME_BYTES = 128,
    MISUSES = VMS_REC_OUTPUT_FAILED + 1
};

struct phase {
    const char *name;
    int parent, first_child, next_sibling;
    unsigned roles; /* Its own and its ancestors'. */
    /* Left by other threads, until a pause ends. */
    _Atomic int64_t worker_ns, longest_task_ns;
};

/* A reading of the system's clock that has not been charged yet. */
struct stamp {
    struct timespec time;
    int phase; /* The innermost until then. */
};

struct counter {
    const char *name;
    _Atomic int64_t total;
    int64_t before_cycle; /* The total when the latest cycle ended. */
    int64_t in_cycle;     /* What that cycle took. */
};

/* A slice of the latest cycle, kept for the 2013 forms. */
struct slice {
    int64_t index, start_ns, end_ns, page_faults;
    int reason;
    bool was_reset;
    char reset[NAME_BYTES];
    int64_t *phase_ns; /* Inclusive, for every phase. */
};

enum level_kind {
    IN_SLICE,
    IN_NURSERY
};

/* A slice or nursery collection that has begun. The first is the pause; the rest are inside it. */
struct level {
    enum level_kind kind;
    bool merged; /* Begun against the rules, so recorded only as a part of what it is in. */
    unsigned outer_floor;
};

struct failure {
    const char *what;
    int error; /* An errno value; 0 for no failure. */
};

enum start_state {
    START_NEEDED,
    START_BUFFERED,
    START_DELIVERED
};

struct output {
    struct text text; /* First, so that its drain can find the output. */
    struct vms_recorder *rec;
    enum vms_rec_form form;
    vms_rec_writer *write;
    void *context;
    bool started; /* This process has written to it. */
    bool quiet;   /* Failures are counted and marked, but not reported. */
    bool failing; /* It has failed, so later failures are only counted. */
    struct failure unreported;
    int64_t sequence;       /* Of the next JSON line. */
    enum start_state start; /* Of the JSON lines' first record. */
    size_t notes_buffered, notes_delivered;
    int64_t covers_from_ns;
    int64_t partial_cycle; /* The serial of a cycle whose first slices it lacks; or 0. */
    struct file file;      /* Unless there is a writer. */
};

struct vms_recorder {
    /* What a phase's beginning and end touch. */
    struct clock clock;
    uint64_t reading; /* The clock's latest. */
    int64_t now_ns;
    unsigned usable_phases; /* The table's size in a pause; else 0, so that one test covers both. */
    unsigned depth, floor;  /* Open phases, and those of them that are outside the innermost level. */
    int innermost;
    struct phase *phases;
    int64_t *self_ns; /* In this pause. Indexed from VMS_REC_NO_PHASE, for time outside any phase. */
    int outer[MAX_OPEN_PHASES];
    struct stamp *next_stamp, *stamps_end; /* There is room only with the system's clock. */
    struct stamp stamps[MAX_STAMPS];

    struct tally pause, cycle, nursery, lifetime;

    struct level levels[MAX_LEVELS];
    size_t level_count;
    size_t excess_levels;   /* Begun when `levels` was full. */
    size_t merged_count;    /* Merged collections that have come and gone in this pause. */
    bool merged_finished;   /* One of them said that the cycle was done. */
    int64_t trusted_ns;     /* The pause surely lasted until then. */
    int64_t inner_ended_ns; /* When a level last closed. */
    bool in_cycle, in_nursery, in_callback;
    bool cycle_is_inherited; /* It began before a fork, so the parent counts it. */
    int64_t cycle_serial, faults_before;
    char reset[NAME_BYTES], nonincremental[NAME_BYTES];
    bool is_nonincremental, incremental_disabled;
    int64_t budget_ns, zones[4];
    atomic_bool workers_reported;

    struct slice *slices;
    size_t slice_count;
    int64_t *scc_ns;
    size_t scc_count;
    struct counter *counters;
    size_t counter_count;
    struct mmu *mmus; /* One for each of the configured windows. */
    _Atomic int64_t misuses[MISUSES];

    struct vms_rec_config config; /* With defaults filled in, and its tables in this block. */
    int64_t pid, id;
    int64_t wall_origin_ns;
    uint64_t timestamp_origin_ns; /* What the 2013 JSON's timestamps count from. */

    size_t note_count;
    char notes[MAX_NOTES][NAME_BYTES];
    char why_early[NAME_BYTES]; /* Empty unless the recording ends before the run. */
    size_t output_count;
    bool has_unreported, in_report;
    bool is_closed; /* The last records are written, though on_error may yet call the recorder. */
    int64_t unwritten_pause_ns, written_at_ns;
    struct output outputs[MAX_OUTPUTS];
    struct mmu cycle_mmu_20, cycle_mmu_50;
    struct histogram histogram;
};

static inline void misuse(struct vms_recorder *rec, enum vms_rec_misuse kind) {
    atomic_fetch_add_explicit(&rec->misuses[kind], 1, memory_order_relaxed);
}

/* Moves on to a reading, and gives the time since the last to `phase`. A step back, or an absurd leap, takes
 * no time, and the clock runs on from there. */
ALWAYS_INLINE void charge(struct vms_recorder *rec, int phase, uint64_t reading) {
    uint64_t step = reading - rec->reading;
    rec->reading = reading;
    if (__builtin_expect(step > (uint64_t)(MAX_TIME_NS - rec->now_ns), 0)) {
        misuse(rec, VMS_REC_CLOCK_STEPPED);
        return;
    }
    rec->now_ns += (int64_t)step;
    rec->self_ns[phase] += (int64_t)step;
}

/* phases.c: charges the stamps, which brings now_ns up to the last call. */
void vms_rec_phases_settle(struct vms_recorder *rec);

static inline int64_t advance(struct vms_recorder *rec) {
    uint64_t reading = clock_read(&rec->clock);
    if (rec->next_stamp != rec->stamps)
        vms_rec_phases_settle(rec);
    charge(rec, rec->innermost, reading);
    return rec->now_ns;
}

/* The time now, without moving the recorder on. */
static inline int64_t peek_ns(const struct vms_recorder *rec) {
    uint64_t step = clock_read(&rec->clock) - rec->reading;
    return rec->now_ns + (step > (uint64_t)(MAX_TIME_NS - rec->now_ns) ? 0 : (int64_t)step);
}

/* create.c */
void vms_rec_start_lifetime(struct vms_recorder *rec, int64_t start_ns);

/* pauses.c: ends whatever is open, as of the pause's own last call. */
void vms_rec_close_all(struct vms_recorder *rec);

/* phases.c. These do not read the clock. */
void vms_rec_phases_start(struct vms_recorder *rec);
void vms_rec_phases_unwind(struct vms_recorder *rec, unsigned depth);
void vms_rec_phases_discard(struct vms_recorder *rec);
void vms_rec_phases_finish(struct vms_recorder *rec);
int vms_rec_costliest_phase(const struct vms_recorder *rec);
/* Time in the phases that have `role` and not `except`; absent if none was entered. */
int64_t vms_rec_role_ns(const struct vms_recorder *rec, const struct tally *tally, unsigned role,
                        unsigned except);

/* cycles.c */
void vms_rec_cycle_begin(struct vms_recorder *rec, int reason);
void vms_rec_cycle_add_slice(struct vms_recorder *rec);
void vms_rec_cycle_end(struct vms_recorder *rec, enum vms_rec_outcome outcome);
void vms_rec_sample_heap(struct vms_recorder *rec, struct tally *collection, enum vms_rec_figure figure);

/* callbacks.c */
void vms_rec_notify_begin(struct vms_recorder *rec);
void vms_rec_notify_end(struct vms_recorder *rec, bool slice_ended, enum vms_rec_outcome outcome);

/* output.c */
enum happening {
    SLICE_ENDED = 1 << 0,
    CYCLE_FINISHED = 1 << 1,
    CYCLE_ABANDONED = 1 << 2,
    NURSERY_ENDED = 1 << 3,
    PAUSE_ENDED = 1 << 4,
    PARTIAL_CYCLE_FINISHED = 1 << 5, /* It began before the fork or the output, so it gets no record. */
    CYCLE_ENDED = CYCLE_FINISHED | CYCLE_ABANDONED | PARTIAL_CYCLE_FINISHED
};
void vms_rec_output_from_environment(struct vms_recorder *rec);
void vms_rec_output_notice_fork(struct vms_recorder *rec);
void vms_rec_output_write(struct vms_recorder *rec, unsigned happenings);
/* Tells on_error of failed writes. Call it last, when the state is whole. */
void vms_rec_output_report(struct vms_recorder *rec);
void vms_rec_output_close(struct vms_recorder *rec);

/* report.c: tells on_error "WHAT SUBJECT: CAUSE". `subject` may be NULL, and `error` (an errno value) 0. */
void vms_rec_report(const struct vms_rec_config *config, const char *what, const char *subject, int error);

/* lines.c. The start is always line 0; `sequence` is moved on for each other line. */
void vms_rec_lines_start(struct text *text, const struct vms_recorder *rec, int64_t from_ns);
void vms_rec_lines_note(struct text *text, const struct vms_recorder *rec, int64_t *sequence,
                        const char *note);
void vms_rec_lines_events(struct text *text, const struct vms_recorder *rec, int64_t *sequence,
                          unsigned happenings);
void vms_rec_lines_end(struct text *text, const struct vms_recorder *rec, int64_t *sequence);

/* forms.c: the latest cycle, or the totals, in one of the 2013 forms. */
void vms_rec_put_form(struct text *text, const struct vms_recorder *rec, enum vms_rec_form form);

#endif
