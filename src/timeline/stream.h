/* stream.h - one heap with one clock: a process, isolate, worker or run.
 *
 * Once settled, events are in order of their ends on the runtime's clock, or else in the order read.
 */
#ifndef VMS_TIMELINE_STREAM_H
#define VMS_TIMELINE_STREAM_H

#include "base/memory.h"
#include "base/names.h"
#include "timeline/observed.h"
#include "timeline/record.h"
#include "timeline/run.h"
#include "timeline/runtime.h"

enum vms_clock {
    VMS_NO_CLOCK,      /* Every start_ns is absent. */
    VMS_RUNTIME_CLOCK, /* The runtime's own; zero is usually its start. */
    VMS_ARRIVAL_CLOCK, /* When lines arrived; zero is the first event. Events may seem to overlap. */
};

/* Where a phase's time was spent. Children share their root's. */
enum vms_phase_site {
    VMS_IN_EVENT,      /* Inside the pause, or the concurrent span, that carries it. */
    VMS_IN_BACKGROUND, /* On other threads, summed. */
    VMS_BETWEEN,       /* On the program's thread, outside the pause. */
};

/* A node of the stream's phase tree. Phases are numbered from 1, and a parent comes before its children. */
struct vms_phase {
    uint32_t parent; /* 0 for a root. */
    vms_name name;
    uint8_t site; /* enum vms_phase_site */
    uint8_t depth;
};

/* A phase that the log gives only as totals over the whole run, with no single pauses. */
struct vms_phase_total {
    vms_name name, parent;
    enum vms_kind kind; /* VMS_KIND_COUNT for all kinds together. */
    int64_t count, total_ns, mean_ns, min_ns, max_ns;
};

/* One space of the heap, as last reported. */
struct vms_space {
    vms_name name;
    int64_t used_bytes, committed_bytes, peak_used_bytes;
};

struct vms_stream {
    const char *name; /* Unique in the timeline once it is settled. */
    const char *log;  /* The file, or the rotated set, that it came from. */
    const struct vms_runtime *runtime;
    const char *format;

    /* Readers set these when the log tells. Text must last as long as the timeline: see vms_sink_text. */
    const char *collector; /* "G1", "concurrent SGen", "Ruby"; or NULL. */
    const char *version;   /* The runtime's; or NULL. */
    const char *host;      /* The program around the engine: "node", "deno", "electron", "bun"; or NULL. */
    /* Bounds on the runtime's or host's version, from VMS_RELEASE: a log's form often gives one. Or 0. */
    int oldest_release, newest_release;
    const struct vms_observed *observed; /* Its process, if `vmscope run` watched that; or NULL. */
    const struct vms_run *run; /* The command that it was a part of; NULL too once narrowed by time. */
    int64_t pid, heap_limit_bytes, region_bytes, cpus;
    /* Times on the runtime's clock when the log was known to be running, from lines that are no events. */
    int64_t covered_from_ns, covered_until_ns;
    unsigned gaps;   /* enum vms_gap. Settling adds those that show in the events. */
    int64_t damaged; /* Records skipped. */
    int64_t missing; /* Others that the log's own numbering shows to be absent. */
    bool is_patchy;  /* Settling sets it if those two are more than a tenth of the whole log. */

    enum vms_clock clock;
    int64_t clock_resolution_ns; /* Of an arrival clock: no finer window means anything. */
    /* The wall time of the clock's zero. A reader may set it; otherwise arrival stamps do. */
    struct vms_stamp wall_origin;
    bool wall_is_estimate;

    VMS_ARRAY(struct vms_event) events;
    VMS_ARRAY(struct vms_phase) phases;
    VMS_ARRAY(struct vms_phase_total) phase_totals;
    VMS_ARRAY(struct vms_space) spaces;
    VMS_ARRAY(const char *) notes; /* Sentences on what these figures leave out. */

    /* The rest is this folder's own. */
    VMS_ARRAY(uint32_t) fact_words;
    VMS_ARRAY(struct vms_sample) samples;
    struct vms_names phase_index;
    size_t forgotten; /* Events dropped from the front by vms_stream_forget. */
    uint64_t facts_seen;
    struct vms_clock_evidence {
        size_t own_times, stamped; /* Events with a time of the runtime's, and with an arrival stamp. */
        bool pause_lacks_own_time, pause_lacks_any_time, out_of_order;
        int64_t last_end_ns;
        struct vms_stamp origin; /* The earliest zero of the runtime's clock that a stamp implies. */
    } evidence;
};

/* A loop over the events, which must not be added to meanwhile. */
#define VMS_EACH_EVENT(event, stream)                                                                        \
    for (const struct vms_event *event = (stream)->events.items, /* NOLINT(bugprone-macro-parentheses) */    \
             *end_of_##event = (stream)->events.count ? (event) + (stream)->events.count : (event);          \
         (event) != end_of_##event; (event)++)

/* The fact's value, or VMS_ABSENT. */
VMS_INLINE int64_t vms_fact(const struct vms_stream *stream, const struct vms_event *event,
                            enum vms_fact fact) {
    if (!vms_has(event, fact))
        return VMS_ABSENT;
    size_t rank = (size_t)__builtin_popcountll(event->known & (VMS_FACT_BIT(fact) - 1));
    const uint32_t *words = stream->fact_words.items + event->facts_at;
    if (!event->wide)
        return words[rank];
    return (int64_t)((uint64_t)words[2 * rank + 1] << 32 | words[2 * rank]);
}

/* How many pauses or collections the event stands for: 1, unless the log gives only their sum. */
VMS_INLINE int64_t vms_count_of(const struct vms_stream *stream, const struct vms_event *event) {
    return vms_or(vms_fact(stream, event, VMS_SUMMED), 1);
}

/* The longest of those; absent if a sum does not say. */
VMS_INLINE int64_t vms_longest_ns(const struct vms_stream *stream, const struct vms_event *event) {
    return vms_count_of(stream, event) > 1 ? vms_fact(stream, event, VMS_SUMMED_MAX_NS) : event->duration_ns;
}

/* Whether the program as a whole stood still for this event. */
VMS_INLINE bool vms_is_stop(const struct vms_event *event) {
    return vms_is_pause(event) || event->type == VMS_SAFEPOINT;
}

/* For how long. It means nothing unless the event is a stop. */
VMS_INLINE int64_t vms_stop_ns(const struct vms_stream *stream, const struct vms_event *event) {
    return vms_add(event->duration_ns, vms_fact(stream, event, VMS_BEYOND_NS));
}

/* An event's facts in order of their numbers, for code that wants most of them. */
struct vms_fact_walk {
    const uint32_t *word;
    bool wide;
};

VMS_INLINE struct vms_fact_walk vms_fact_walk(const struct vms_stream *stream,
                                              const struct vms_event *event) {
    return (struct vms_fact_walk){stream->fact_words.items + event->facts_at, event->wide};
}

VMS_INLINE int64_t vms_next_fact(struct vms_fact_walk *walk) {
    uint64_t value = *walk->word++;
    return (int64_t)(walk->wide ? value | (uint64_t)*walk->word++ << 32 : value);
}

/* Whether any event has had the fact. */
static inline bool vms_stream_has(const struct vms_stream *stream, enum vms_fact fact) {
    return stream->facts_seen >> fact & 1;
}

/* The event's phases; none unless the load kept them. */
const struct vms_sample *vms_event_phases(const struct vms_stream *stream, const struct vms_event *event,
                                          size_t *count);

static inline const struct vms_phase *vms_stream_phase(const struct vms_stream *stream, uint32_t phase) {
    return &stream->phases.items[phase - 1];
}

/* The wall time of `ns` on the stream's clock; no stamp if either is unknown. */
struct vms_stamp vms_stream_wall_time(const struct vms_stream *stream, int64_t ns);

/* Building. These fail only when out of memory; readers go through read/sink.h. */
bool vms_stream_add(struct vms_stream *stream, const struct vms_record *record);
bool vms_stream_amend(struct vms_stream *stream, struct vms_event *event, enum vms_fact fact, int64_t value);
/* Sets each fact that has a bit in `which` to its place in `facts`. */
bool vms_stream_amend_all(struct vms_stream *stream, struct vms_event *event, uint64_t which,
                          const int64_t *facts);
void vms_stream_unpack(const struct vms_stream *stream, const struct vms_event *event,
                       struct vms_record *record);

/* Drops the first `count` events and gives their memory back for reuse: for following a growing log. */
bool vms_stream_forget(struct vms_stream *stream, size_t count);

/* Makes an empty `copy` hold what `stream` does from its event `first` on. Text stays the original's. */
bool vms_stream_copy(const struct vms_stream *stream, size_t first, struct vms_stream *copy);

void vms_stream_free(struct vms_stream *stream);

#endif
