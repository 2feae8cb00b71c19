#include "render/export/nesting.h"

#include <stdlib.h>

/* Lists each phase once, shallow ones first, and otherwise in the order given. */
static void gather(struct vms_nesting *nesting, const struct vms_stream *stream,
                   const struct vms_sample *samples, size_t count) {
    for (size_t depth = 0, seen = 0; seen < count; depth++) {
        for (size_t i = 0; i < count; i++) {
            const struct vms_phase *phase = vms_stream_phase(stream, samples[i].phase);
            if (phase->depth != depth)
                continue;
            seen++;
            uint32_t *index = &nesting->index_of.items[samples[i].phase];
            if (phase->site != VMS_IN_EVENT || samples[i].ns <= 0)
                continue;
            if (!*index) {
                nesting->phases.items[nesting->phases.count++] =
                    (struct vms_nested){.phase = samples[i].phase};
                *index = (uint32_t)nesting->phases.count;
            }
            struct vms_nested *nested = &nesting->phases.items[*index - 1];
            nested->total_ns = vms_add(nested->total_ns, samples[i].ns);
        }
    }
}

/* The nearest ancestor that this event has; NULL if none. */
static struct vms_nested *parent_of(const struct vms_nesting *nesting, const struct vms_stream *stream,
                                    uint32_t phase) {
    while ((phase = vms_stream_phase(stream, phase)->parent))
        if (nesting->index_of.items[phase])
            return &nesting->phases.items[nesting->index_of.items[phase] - 1];
    return NULL;
}

bool vms_nest_phases(struct vms_nesting *nesting, const struct vms_stream *stream,
                     const struct vms_event *event) {
    size_t count;
    const struct vms_sample *samples = vms_event_phases(stream, event, &count);
    nesting->phases.count = 0;
    if (!count)
        return true;
    while (nesting->index_of.count <= stream->phases.count)
        if (!VMS_PUSH(nesting->index_of, 0))
            return false;
    if (!VMS_RESERVE(nesting->phases, count))
        return false;
    gather(nesting, stream, samples, count);

    struct vms_nested whole = {.drawn_ns = vms_or(event->duration_ns, 0)};
    for (size_t i = 0; i < nesting->phases.count; i++) {
        struct vms_nested *nested = &nesting->phases.items[i],
                          *parent = parent_of(nesting, stream, nested->phase);
        if (!parent)
            parent = &whole;
        nested->start_ns = parent->start_ns + parent->filled_ns;
        nested->drawn_ns = vms_min(nested->total_ns, parent->drawn_ns - parent->filled_ns);
        parent->filled_ns += nested->drawn_ns;
    }
    for (size_t i = 0; i < nesting->phases.count; i++)
        nesting->index_of.items[nesting->phases.items[i].phase] = 0;
    return true;
}

void vms_nesting_free(struct vms_nesting *nesting) {
    free(nesting->phases.items);
    free(nesting->index_of.items);
}
