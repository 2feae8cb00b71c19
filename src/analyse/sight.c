#include "analyse/sight.h"

#include "analyse/fate.h"

#define WATCH_IT "Start the program with `vmscope run --save DIR`, which watches the process."

static const struct vms_blind_spot IN_SIGHT = {VMS_IN_SIGHT, "", ""};

static const struct {
    unsigned gaps;
    bool is_particular; /* Only the runtimes that list it can show it. */
    bool is_by_cause;
    bool is_for_services; /* It does a build no harm, so it is not looked for if the goal is time. */
} needs[VMS_TOPIC_COUNT] = {
    [VMS_LEAK] = {VMS_LACKS_SIZES | VMS_LACKS_IDENTITY, .is_for_services = true},
    [VMS_OFF_HEAP_GROWTH] = {.is_for_services = true},
    [VMS_HEAP_PRESSURE] = {VMS_LACKS_SIZES | VMS_LACKS_IDENTITY},
    [VMS_YOUNG_TOO_SMALL] = {VMS_LACKS_SIZES | VMS_SPOILS_SHARES | VMS_LACKS_CLOCK | VMS_LACKS_PAUSES |
                             VMS_LACKS_YOUNG},
    [VMS_HIGH_OVERHEAD] = {VMS_SPOILS_SHARES | VMS_LACKS_CLOCK | VMS_LACKS_PAUSES},
    [VMS_LONG_PAUSE] = {VMS_LACKS_PAUSES, .is_for_services = true},
    [VMS_SLOW_STOP] = {VMS_LACKS_STOPS, .is_particular = true},
    [VMS_SAFEPOINTS] = {VMS_LACKS_STOPS, .is_particular = true},
    [VMS_CLASS_LEAK] = {.is_particular = true, .is_for_services = true},
    [VMS_EVACUATION_FAILURE] = {.is_particular = true},
    [VMS_ALLOCATION_STALL] = {.is_particular = true},
    [VMS_DEGRADED_ALLOCATION] = {.is_particular = true},
    [VMS_SLOW_BRIDGE] = {.is_particular = true},
    [VMS_RESCAN] = {.is_particular = true},
    [VMS_EXTERNAL_MEMORY] = {.is_particular = true},
    [VMS_METASPACE] = {.is_particular = true, .is_by_cause = true},
    [VMS_CODE_CACHE] = {.is_particular = true, .is_by_cause = true},
    [VMS_LARGE_OBJECTS] = {.is_particular = true, .is_by_cause = true},
    [VMS_EXPLICIT_GC] = {.is_by_cause = true},
};

struct vms_blind_spot vms_gap_in(const struct vms_stream *stream, unsigned gaps) {
    gaps &= stream ? stream->gaps : 0;
    enum vms_gap gap = gaps & -gaps;
    return gap ? (struct vms_blind_spot){VMS_OUT_OF_SIGHT, vms_gap_sentence(gap),
                                         vms_remedy_for(stream->runtime, gap)}
               : IN_SIGHT;
}

bool vms_can_have(const struct vms_runtime *runtime, enum vms_topic topic) {
    return !needs[topic].is_particular || runtime->own_topics & VMS_TOPIC_BIT(topic);
}

static bool names_causes(const struct vms_stats *stats) {
    for (size_t i = 0; i < stats->cause_count; i++)
        if (stats->causes[i].cause)
            return true;
    return false;
}

/* A runtime tries a full collection, and then a still more thorough one, before it gives up. */
static bool ends_in_last_resort(const struct vms_stream *stream) {
    int full = 0;
    for (size_t i = stream->events.count; i-- > 0 && full < 2;) {
        const struct vms_event *event = &stream->events.items[i];
        if (!vms_is_collection(event) || event->kind == VMS_MAJOR)
            continue;
        int64_t before = vms_fact(stream, event, VMS_HEAP_BEFORE);
        if (event->kind != VMS_FULL ||
            event->flags & (VMS_EXPLICIT | VMS_IDLE | VMS_LIFECYCLE | VMS_DIAGNOSTIC) ||
            (full == 0 && vms_fact(stream, event, VMS_HEAP_AFTER) < before - before / 20))
            return false;
        full++;
    }
    return full == 2;
}

/* Few runtimes put their death in the GC log, and the kernel's kill is in none. */
static struct vms_blind_spot sight_of_running_out(const struct vms_stream *stream) {
    const struct vms_observed *seen = stream->observed;
    enum vms_fate fate = vms_end_of_stream(stream).fate;
    if (fate == VMS_FATE_CRASHED || (fate == VMS_FATE_FAILED && !seen))
        return (struct vms_blind_spot){
            VMS_OUT_OF_SIGHT, "The program died, and nothing here shows whether it ran out of memory.",
            seen ? "Look at what it printed, and at the kernel's log." : WATCH_IT};
    if (fate != VMS_FATE_UNKNOWN || seen)
        return IN_SIGHT;
    if (ends_in_last_resort(stream))
        return (struct vms_blind_spot){
            VMS_OUT_OF_SIGHT,
            "The log ends in full collections that free almost nothing, and does not show what followed.",
            WATCH_IT};
    return (struct vms_blind_spot){VMS_PARTLY_IN_SIGHT, "A log alone does not show how its process ended.",
                                   WATCH_IT};
}

static struct vms_blind_spot sight_of_off_heap(const struct vms_stream *stream) {
    if (stream->runtime->counts_references)
        return (struct vms_blind_spot){VMS_OUT_OF_SIGHT, "The log does not tell the heap from other memory.",
                                       "A rise in either is the finding `leak`."};
    if (stream->observed && stream->observed->usage_count > 0)
        return IN_SIGHT;
    if (stream->run || vms_stream_has(stream, VMS_OFF_HEAP))
        return (struct vms_blind_spot){VMS_PARTLY_IN_SIGHT,
                                       "Only a part of the memory outside the heap was seen.", WATCH_IT};
    return (struct vms_blind_spot){VMS_OUT_OF_SIGHT, "The log shows no memory outside the heap.", WATCH_IT};
}

static struct vms_blind_spot sight_of_anything(const struct vms_diagnosis *diagnosis) {
    struct vms_blind_spot death = sight_of_running_out(diagnosis->stats->stream);
    if (death.sight == VMS_OUT_OF_SIGHT)
        return (struct vms_blind_spot){VMS_PARTLY_IN_SIGHT, death.reason, death.remedy};
    if (diagnosis->verdict.outcome == VMS_CANNOT_TELL)
        return (struct vms_blind_spot){VMS_PARTLY_IN_SIGHT, diagnosis->verdict.headline,
                                       "`vmscope summary` says what is missing."};
    return IN_SIGHT;
}

struct vms_blind_spot vms_sight_of(enum vms_topic topic, const struct vms_diagnosis *diagnosis) {
    const struct vms_stream *stream = diagnosis->stats->stream;
    /* See vms_growth.of_resident. */
    bool is_by_rss = topic == VMS_LEAK && stream->runtime->counts_references && stream->observed;
    if (stream->gaps & needs[topic].gaps && !is_by_rss)
        return vms_gap_in(stream, needs[topic].gaps);
    if (needs[topic].is_by_cause && !names_causes(diagnosis->stats))
        return (struct vms_blind_spot){VMS_OUT_OF_SIGHT, "The log does not say what set off its collections.",
                                       ""};
    if (topic == VMS_CLASS_LEAK && !vms_stream_has(stream, VMS_METASPACE_AFTER))
        return (struct vms_blind_spot){VMS_OUT_OF_SIGHT, "The log does not give the size of class metadata.",
                                       ""};
    if (topic == VMS_STARVED && !vms_stream_has(stream, VMS_REAL_NS) && !stream->run)
        return (struct vms_blind_spot){VMS_OUT_OF_SIGHT, "The log does not give the CPU time of pauses.",
                                       WATCH_IT};
    if (topic == VMS_OFF_HEAP_GROWTH && sight_of_off_heap(stream).sight == VMS_OUT_OF_SIGHT)
        return sight_of_off_heap(stream);
    if (diagnosis->goal.is_time && needs[topic].is_for_services)
        return (struct vms_blind_spot){VMS_PARTLY_IN_SIGHT, "The goal is time, so this was not looked for.",
                                       "Use --goal pause."};
    if (topic == VMS_LEAK && !diagnosis->heap_judged)
        return (struct vms_blind_spot){VMS_PARTLY_IN_SIGHT,
                                       "The log shows too little of the live heap to rule out a leak.",
                                       "Log a longer run; --fail-on too-little-data makes this fail."};
    return topic == VMS_RAN_OUT           ? sight_of_running_out(stream)
           : topic == VMS_OFF_HEAP_GROWTH ? sight_of_off_heap(stream)
           : topic == VMS_NO_TOPIC        ? sight_of_anything(diagnosis)
                                          : IN_SIGHT;
}
