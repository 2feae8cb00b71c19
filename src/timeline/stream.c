#include "timeline/stream.h"

#include <stdlib.h>

static size_t word_count(const struct vms_event *event) {
    return (size_t)__builtin_popcountll(event->known) << event->wide;
}

/* Appends the facts that event->known lists, and points the event at them. */
VMS_INLINE bool pack_facts(struct vms_stream *stream, struct vms_event *event, const int64_t *facts) {
    if (!VMS_RESERVE(stream->fact_words, 2 * (size_t)__builtin_popcountll(event->known)) ||
        stream->fact_words.count > UINT32_MAX)
        return false;
    uint32_t *first = stream->fact_words.items + stream->fact_words.count, *word = first;
    uint64_t all_bits = 0;
    for (uint64_t left = event->known; left; left &= left - 1) {
        uint64_t value = (uint64_t)facts[__builtin_ctzll(left)];
        all_bits |= value;
        *word++ = (uint32_t)value;
    }
    event->wide = all_bits > UINT32_MAX;
    if (event->wide) {
        word = first;
        for (uint64_t left = event->known; left; left &= left - 1) {
            uint64_t value = (uint64_t)facts[__builtin_ctzll(left)];
            *word++ = (uint32_t)value;
            *word++ = (uint32_t)(value >> 32);
        }
    }
    event->facts_at = (uint32_t)stream->fact_words.count;
    stream->fact_words.count += (size_t)(word - first);
    stream->facts_seen |= event->known;
    return true;
}

static void weigh_stamp(struct vms_stream *stream, struct vms_event *event, struct vms_stamp arrival) {
    struct vms_clock_evidence *evidence = &stream->evidence;
    evidence->stamped++;
    stream->clock_resolution_ns = vms_max(stream->clock_resolution_ns, arrival.resolution_ns);
    if (vms_known(event->start_ns)) {
        /* A line arrives late, never early, so the smallest difference is nearest the truth. */
        arrival.ns -= vms_end_ns(event);
        if (evidence->origin.kind == VMS_STAMP_NONE || arrival.ns < evidence->origin.ns)
            evidence->origin = arrival;
    } else {
        event->start_ns = arrival.ns - vms_or(event->duration_ns, 0);
        event->by_arrival = true;
        if (!evidence->own_times)
            evidence->origin.kind = arrival.kind;
    }
}

/* Notes what the event says of the stream's clock, which is decided when it is settled. */
VMS_INLINE void weigh_time(struct vms_stream *stream, struct vms_event *event, struct vms_stamp arrival) {
    struct vms_clock_evidence *evidence = &stream->evidence;
    if (vms_known(event->start_ns)) {
        int64_t end_ns = vms_end_ns(event);
        if (evidence->own_times++ == 0)
            evidence->origin.kind = VMS_STAMP_NONE;
        else if (end_ns < evidence->last_end_ns)
            evidence->out_of_order = true;
        evidence->last_end_ns = end_ns;
    } else if (vms_is_pause(event) && !vms_has(event, VMS_SUMMED)) {
        evidence->pause_lacks_own_time = true;
        evidence->pause_lacks_any_time |= arrival.kind == VMS_STAMP_NONE;
    }
    if (arrival.kind != VMS_STAMP_NONE)
        weigh_stamp(stream, event, arrival);
}

static bool add_samples(struct vms_stream *stream, struct vms_event *event, const struct vms_record *record) {
    if (!VMS_RESERVE(stream->samples, record->sample_count))
        return false;
    size_t first = stream->samples.count;
    for (size_t i = 0; i < record->sample_count; i++)
        if (record->samples[i].phase && record->samples[i].ns >= 0)
            stream->samples.items[stream->samples.count++] = record->samples[i];
    if (stream->samples.count == first)
        return true;
    stream->samples.items[first].count = (uint32_t)(stream->samples.count - first);
    return vms_stream_amend(stream, event, VMS_FIRST_SAMPLE, (int64_t)first);
}

bool vms_stream_add(struct vms_stream *stream, const struct vms_record *record) {
    if (!VMS_RESERVE(stream->events, 1))
        return false;
    struct vms_event *event = &stream->events.items[stream->events.count];
    *event = record->event;
    if (!pack_facts(stream, event, record->facts) ||
        (record->sample_count && !add_samples(stream, event, record)))
        return false;
    weigh_time(stream, event, record->arrival);
    stream->events.count++;
    return true;
}

void vms_stream_unpack(const struct vms_stream *stream, const struct vms_event *event,
                       struct vms_record *record) {
    record->event = *event;
    record->arrival = (struct vms_stamp){0};
    record->samples = vms_event_phases(stream, event, &record->sample_count);
    if (!event->known)
        return;
    struct vms_fact_walk walk = vms_fact_walk(stream, event);
    for (uint64_t left = event->known; left; left &= left - 1)
        record->facts[__builtin_ctzll(left)] = vms_next_fact(&walk);
}

bool vms_stream_amend(struct vms_stream *stream, struct vms_event *event, enum vms_fact fact, int64_t value) {
    int64_t facts[VMS_FACT_COUNT];
    facts[fact] = value;
    return vms_stream_amend_all(stream, event, VMS_FACT_BIT(fact), facts);
}

bool vms_stream_amend_all(struct vms_stream *stream, struct vms_event *event, uint64_t which,
                          const int64_t *facts) {
    struct vms_record record;
    vms_stream_unpack(stream, event, &record);
    for (; which; which &= which - 1)
        vms_record_set(&record, (enum vms_fact)__builtin_ctzll(which), facts[__builtin_ctzll(which)]);
    size_t used = stream->fact_words.count, old_count = word_count(event);
    if (event->facts_at + old_count == used) /* Its old words can be used again. */
        stream->fact_words.count = event->facts_at;
    if (!pack_facts(stream, &record.event, record.facts)) {
        stream->fact_words.count = used;
        return false;
    }
    *event = record.event;
    return true;
}

const struct vms_sample *vms_event_phases(const struct vms_stream *stream, const struct vms_event *event,
                                          size_t *count) {
    int64_t first = vms_fact(stream, event, VMS_FIRST_SAMPLE);
    *count = vms_known(first) ? stream->samples.items[first].count : 0;
    return *count ? stream->samples.items + first : NULL;
}

struct vms_stamp vms_stream_wall_time(const struct vms_stream *stream, int64_t ns) {
    if (!vms_known(ns) || stream->wall_origin.kind == VMS_STAMP_NONE)
        return (struct vms_stamp){0};
    struct vms_stamp time = stream->wall_origin;
    time.ns += ns;
    return time;
}

/* Gives `to`, whose arrays are empty, the events of `from` from `first` on, with only the facts and samples
 * that they use. */
static bool copy_events(const struct vms_stream *from, size_t first, struct vms_stream *to) {
    to->forgotten += first;
    if (first)
        to->covered_from_ns = VMS_ABSENT;
    for (size_t i = first; i < from->events.count; i++) {
        struct vms_record record;
        vms_stream_unpack(from, &from->events.items[i], &record);
        if (!pack_facts(to, &record.event, record.facts) ||
            (record.sample_count && !add_samples(to, &record.event, &record)) ||
            !VMS_PUSH(to->events, record.event))
            return false;
    }
    return true;
}

static void free_events(struct vms_stream *stream) {
    free(stream->events.items);
    free(stream->fact_words.items);
    free(stream->samples.items);
}

#define CLEAR(array) memset(&(array), 0, sizeof(array))

static struct vms_stream without_events(const struct vms_stream *stream) {
    struct vms_stream empty = *stream;
    CLEAR(empty.events);
    CLEAR(empty.fact_words);
    CLEAR(empty.samples);
    return empty;
}

bool vms_stream_forget(struct vms_stream *stream, size_t count) {
    struct vms_stream kept = without_events(stream);
    bool copied = copy_events(stream, count, &kept);
    free_events(copied ? stream : &kept);
    if (copied)
        *stream = kept;
    return copied;
}

#define COPY(to, from)                                                                                       \
    (!(from).count ||                                                                                        \
     (VMS_RESERVE(to, (from).count) &&                                                                       \
      memcpy((to).items, (from).items, ((to).count = (from).count) * sizeof *(from).items)))

bool vms_stream_copy(const struct vms_stream *stream, size_t first, struct vms_stream *copy) {
    *copy = without_events(stream);
    CLEAR(copy->phases);
    CLEAR(copy->phase_totals);
    CLEAR(copy->spaces);
    CLEAR(copy->notes);
    CLEAR(copy->phase_index);
    return copy_events(stream, first, copy) && COPY(copy->phases, stream->phases) &&
           COPY(copy->phase_totals, stream->phase_totals) && COPY(copy->spaces, stream->spaces) &&
           COPY(copy->notes, stream->notes);
}

void vms_stream_free(struct vms_stream *stream) {
    free_events(stream);
    free(stream->phases.items);
    free(stream->phase_totals.items);
    free(stream->spaces.items);
    free(stream->notes.items);
    vms_names_free(&stream->phase_index);
    free(stream);
}
