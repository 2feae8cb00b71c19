/* process.h - one JVM whose log is being read.
 *
 * Two syntaxes (unified.c and legacy.c) cut a log into steps and details. The collector's grammar
 * (collector.h) says what each means, and makes events of them with the calls here and in cycles.h.
 */
#ifndef VMS_READ_JVM_PROCESS_H
#define VMS_READ_JVM_PROCESS_H

#include "read/jvm/collector.h"
#include "read/jvm/cycles.h"
#include "read/jvm/extras.h"
#include "read/release.h"

/* "Real=" counts the system's clock ticks, of 10 ms or on Windows 15.6, and is then rounded to 10. */
#define VMS_JVM_REAL_SLACK_NS (20 * VMS_MS)

/* Pauses that may share one safepoint. */
struct vms_jvm_pauses {
    vms_serial first;  /* 0 if there are none. */
    int64_t start_ns;  /* May be absent. */
    int64_t paused_ns; /* Their own lengths, */
    int64_t beyond_ns; /* and what their real times added. */
};

struct vms_jvm_pause_name {
    vms_name title, cause;
    unsigned flags; /* That the cause implies. */
};

/* The names of pauses lately seen, of which a log repeats a handful. Without them, G1's log takes 5% longer.
 */
struct vms_jvm_pause_names {
    struct {
        size_t len;
        char text[64];
        struct vms_jvm_pause_name name;
    } items[8];
    size_t added;
};

/* Zero it, set `out`, and call vms_jvm_start. */
struct vms_jvm {
    struct vms_sink *out; /* Set again for each line. */
    struct vms_stream *stream;
    const struct vms_jvm_collector *collector;
    bool collector_named; /* By a header, as opposed to inferred. */

    struct vms_stamp wall_zero; /* Of a log that has dates but no uptime. */
    int64_t now_ns;             /* The last time that was read; absent if there is no clock. */

    /* What the lines before a pause's own have said about it. Only facts and flags are used. */
    struct vms_record details;
    struct vms_jvm_phases phases;

    /* A pause that may turn out to lie inside the next one. */
    bool has_inner;
    struct vms_record inner;
    struct vms_jvm_phases inner_phases;

    vms_serial last_pause;
    int64_t last_pause_id, highest_pause_id, last_pause_end_ns;
    struct vms_jvm_pauses unclaimed; /* Since the last safepoint line. */
    int64_t untimed_ns;      /* Of the pauses, back to back, that the next line of CPU times may cover. */
    int64_t locker_failures; /* Allocations that the GCLocker failed, whose errors are yet to come. */
    int64_t bare_error_line; /* Where an OutOfMemoryError last had no message; or 0. */
    bool system_refused;
    int64_t last_used_bytes; /* The heap as a concurrent collector last reported it; may be absent. */
    unsigned next_flags;     /* For the next event, whatever it is. */

    struct vms_jvm_pause_names pause_names;
    struct vms_jvm_cycles cycles;
    union vms_jvm_memory memory;
};

/* CMS can run over Serial's young generation, so that guess stays open. */
static inline bool vms_jvm_collector_is_in_doubt(const struct vms_jvm *jvm) {
    return !jvm->collector_named && (jvm->collector == &vms_jvm_unknown || jvm->collector == &vms_jvm_serial);
}

/* Begins a new stream. `pid` may be absent. */
void vms_jvm_start(struct vms_jvm *jvm, int64_t pid);

/* Emits whatever is half read and frees all, leaving it as if zeroed but for `out`. */
void vms_jvm_finish(struct vms_jvm *jvm);

/* Records are missing here: ends what was under way, so that nothing is joined across the gap. */
void vms_jvm_skip_gap(struct vms_jvm *jvm);

/* A line's time on the stream's clock, or absent. Either argument may be missing. */
int64_t vms_jvm_time(struct vms_jvm *jvm, int64_t uptime_ns, struct vms_stamp wall);

/* Before vms_jvm_time, for a line that surely follows the last one. If the log has only dates, and this one
 * has gone back, the wall clock was set: time goes on from where it was, with a warning. */
void vms_jvm_allow_for_step(struct vms_jvm *jvm, struct vms_stamp wall, struct vms_place place);

/* The log was running at the last time given, though nothing was collected then. */
void vms_jvm_cover_now(struct vms_jvm *jvm);

/* Whether a pause at this time must be another run's: its clock is behind. */
bool vms_jvm_clock_restarted(const struct vms_jvm *jvm, int64_t uptime_ns, struct vms_stamp wall);

/* Hands a step to the collector's grammar, first inferring which that is if no header has said. */
void vms_jvm_take_step(struct vms_jvm *jvm, const struct vms_jvm_step *step);

/* Fills `record` with the step's times and sizes and the details before it. */
void vms_jvm_begin_pause(struct vms_jvm *jvm, const struct vms_jvm_step *step, enum vms_kind kind,
                         struct vms_record *record);

/* The same, for a caller that wants to see a pause that lies inside this one. Returns whether there is one;
 * it is in `jvm->inner`, and must go to vms_jvm_emit_inner. */
bool vms_jvm_begin_outer_pause(struct vms_jvm *jvm, const struct vms_jvm_step *step, enum vms_kind kind,
                               struct vms_record *record);

/* Gives the event its cause, and the flags that this implies. An unknown cause implies none. */
void vms_jvm_set_cause(struct vms_sink *out, struct vms_event *event, struct vms_span cause);

/* Whether the collection ran because the heap was full, as opposed to being asked for. */
static inline bool vms_jvm_is_for_allocation(const struct vms_event *event) {
    return !(event->flags &
             (VMS_EXPLICIT | VMS_DIAGNOSTIC | VMS_FOR_METASPACE | VMS_FOR_CODE_CACHE | VMS_IDLE));
}

/* Sets the title and cause from "Pause Young (Allocation Failure)". With no cause there, the record keeps its
 * own. */
void vms_jvm_name_pause(struct vms_jvm *jvm, struct vms_span text, struct vms_record *record);

/* Adds what follows from the sizes and phases, and emits the pause. */
vms_serial vms_jvm_emit_pause(struct vms_jvm *jvm, struct vms_record *record);

/* Instead of vms_jvm_emit_pause: waits for the next pause to show whether this one was a part of it. */
void vms_jvm_hold_inner(struct vms_jvm *jvm, struct vms_record *record);

/* Emits `jvm->inner` as a collection with no pause of its own. */
void vms_jvm_emit_inner(struct vms_jvm *jvm);

/* Emits a held pause after all. */
void vms_jvm_release_inner(struct vms_jvm *jvm);

vms_serial vms_jvm_emit(struct vms_jvm *jvm, struct vms_record *record);

/* A notice at the last time that the log gave. `what` is the error's message, such as "Java heap space". */
void vms_jvm_emit_out_of_memory(struct vms_jvm *jvm, struct vms_place place, struct vms_stamp arrival,
                                struct vms_span what);

/* Whether the text is the GCLocker's warning, or the JVM's last words when the system refuses memory. */
bool vms_jvm_is_locker_warning(struct vms_span text);
bool vms_jvm_is_refusal(struct vms_span text);

/* Whether the text starts a stack trace of one of HotSpot's own OutOfMemoryErrors, so that it needs no log
 * around it. Another program may quote the error, but not at the start of a line. */
bool vms_jvm_is_thrown_error(struct vms_span text);

/* Whether the line reports one of those or an OutOfMemoryError, which is then emitted. */
bool vms_jvm_take_out_of_memory(struct vms_jvm *jvm, const struct vms_line *line);

/* Put a generation's sizes among the next pause's details. */
static inline void vms_jvm_set_young(struct vms_jvm *jvm, struct vms_jvm_change young) {
    vms_record_set(&jvm->details, VMS_YOUNG_BEFORE, young.before);
    vms_record_set(&jvm->details, VMS_YOUNG_AFTER, young.after);
    vms_record_set(&jvm->details, VMS_YOUNG_CAPACITY, young.capacity);
}

static inline void vms_jvm_set_old(struct vms_jvm *jvm, struct vms_jvm_change old) {
    vms_record_set(&jvm->details, VMS_JVM_OLD_BEFORE, old.before);
    vms_record_set(&jvm->details, VMS_OLD_AFTER, old.after);
    vms_record_set(&jvm->details, VMS_OLD_CAPACITY, old.capacity);
}

static inline void vms_jvm_set_metaspace(struct vms_record *record, struct vms_jvm_change metaspace) {
    vms_record_set(record, VMS_JVM_METASPACE_BEFORE, metaspace.before);
    vms_record_set(record, VMS_METASPACE_AFTER, metaspace.after);
}

/* Gives them to the last pause. */
void vms_jvm_take_cpu_times(struct vms_jvm *jvm, struct vms_jvm_cpu_times cpu);

#endif
