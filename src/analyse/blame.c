#include "analyse/blame.h"

enum {
    MOST_CULPRITS = 3
};

/* A suspect with less of the bytes than this explains no finding, unless it is the largest. */
static const double LEAST_SHARE = 0.1;

/* Of a suspect's objects, on average. .NET's large objects, the smallest, start at 85,000 bytes. */
static const int64_t LEAST_LARGE_BYTES = 85000;

static bool share_folder(const char *a, const char *b) {
    size_t len = (size_t)(vms_base_name(a) - a);
    return len == (size_t)(vms_base_name(b) - b) && memcmp(a, b, len) == 0;
}

/* Whether there is another stream that an input which names no process could be of. */
static bool has_rival(const struct vms_timeline *timeline, const struct vms_stream *stream) {
    for (size_t i = 0; i < timeline->streams.count; i++) {
        const struct vms_stream *other = timeline->streams.items[i];
        /* A JVM may have both a log and a flight recording. */
        bool may_be_same = other->log != stream->log &&
                           (other->pid == stream->pid || !vms_known(other->pid) || !vms_known(stream->pid)) &&
                           timeline->streams.count == 2;
        if (other != stream && other->runtime == stream->runtime && !may_be_same)
            return true;
    }
    return false;
}

/* Only a process's main heap is recorded, and its log has the collections that were forced for that. */
static bool is_worker(const struct vms_timeline *timeline, const struct vms_stream *stream,
                      const struct vms_clues *clues) {
    if (vms_flagged(clues, VMS_DIAGNOSTIC)->events > 0)
        return false;
    for (size_t i = 0; i < timeline->streams.count; i++) {
        const struct vms_stream *other = timeline->streams.items[i];
        if (other != stream && other->pid == stream->pid && other->log == stream->log)
            return true;
    }
    return false;
}

/* One of the inputs that were taken of the stream's heap; NULL if there are none, or if they might as well be
 * another stream's. */
static const struct vms_heap_origin *input_of(const struct vms_heap *heap,
                                              const struct vms_timeline *timeline,
                                              const struct vms_stream *stream,
                                              const struct vms_clues *clues) {
    const struct vms_heap_origin *unnamed = NULL;
    bool is_mixed = false;
    for (size_t i = 0; i < vms_heap_input_count(heap); i++) {
        const struct vms_heap_origin *input = vms_heap_input(heap, i);
        bool fits = input->runtime == stream->runtime;
        if (fits && input->pid && input->pid == stream->pid && share_folder(input->input, stream->log))
            return is_worker(timeline, stream, clues) ? NULL : input;
        is_mixed |= !fits && !input->process;
        unnamed = fits && !input->process && !input->pid ? input : unnamed;
    }
    return unnamed && !is_mixed && !has_rival(timeline, stream) ? unnamed : NULL;
}

const struct vms_heap_analysis *vms_heap_of_stream(const struct vms_inquiry *in,
                                                   const struct vms_heap_analysis *all) {
    const struct vms_heap_origin *input =
        all ? input_of(all->heap, in->timeline, in->stream, &in->clues) : NULL;
    return input ? vms_heap_process_of(all, input) : NULL;
}

static bool shows_running_out(const struct vms_stream *stream) {
    for (size_t i = stream->events.count; i-- > 0;)
        if (stream->events.items[i].flags & VMS_OUT_OF_MEMORY)
            return true;
    return false;
}

const enum vms_heap_end *vms_ends_in_logs(const struct vms_heap *heap, const struct vms_timeline *timeline,
                                          struct vms_arena *arena) {
    enum vms_heap_end *ends = VMS_NEW(arena, enum vms_heap_end, vms_heap_input_count(heap) + 1);
    for (size_t i = 0; ends && i < timeline->streams.count; i++) {
        const struct vms_stream *stream = timeline->streams.items[i];
        struct vms_stats stats;
        struct vms_clues clues;
        if (!shows_running_out(stream))
            continue;
        if (!vms_stats_of(stream, arena, &stats))
            return NULL;
        vms_clues_of(&stats, (struct vms_goal){0}, &clues);
        const struct vms_heap_origin *input = input_of(heap, timeline, stream, &clues);
        for (size_t k = 0; input && k < vms_heap_input_count(heap); k++)
            if (vms_heap_same_process(vms_heap_input(heap, k), input))
                ends[k] = vms_heap_ran_out(&clues) ? VMS_LOG_SHOWS_FULL_HEAP : VMS_LOG_SHOWS_OTHER_END;
    }
    return ends;
}

enum where {
    ANYWHERE,
    IN_HEAP,
    OUTSIDE_HEAP,
    IN_LARGE_OBJECTS,
};

static bool take_culprits(const struct vms_inquiry *in, const struct vms_suspects *list, enum where where,
                          struct vms_finding *finding) {
    struct vms_culprit *culprits = VMS_NEW(in->arena, struct vms_culprit, MOST_CULPRITS);
    size_t count = 0;
    for (size_t i = 0; culprits && i < list->count && count < MOST_CULPRITS; i++) {
        const struct vms_culprit *suspect = &list->items[i];
        enum where lies = vms_is_mostly_off_heap(suspect) ? OUTSIDE_HEAP : IN_HEAP;
        if (where == IN_LARGE_OBJECTS && suspect->objects > 0 &&
            suspect->bytes / suspect->objects >= LEAST_LARGE_BYTES)
            lies = IN_LARGE_OBJECTS;
        bool matters = suspect->share >= LEAST_SHARE || (i == 0 && list != &in->heap->retained);
        if (matters && (!where || where == lies) && (suspect->function || suspect->held_by))
            culprits[count++] = *suspect;
    }
    finding->culprits = count ? culprits : NULL;
    finding->culprit_count = count;
    return count;
}

/* The heap's own finding of the topic, or NULL. */
static const struct vms_finding *found_in_heap(const struct vms_inquiry *in, enum vms_topic topic) {
    for (size_t i = 0; i < in->heap->findings.count; i++) {
        const struct vms_finding *found = &in->heap->findings.items[i];
        if (found->topic == topic)
            return found;
    }
    return NULL;
}

/* The ages of samples are weaker evidence than a log is, and so are two moments against a log that is level.
 * A build keeps what it makes until it ends. */
static bool outweighs_log(const struct vms_inquiry *in, enum vms_topic topic) {
    if (in->goal.is_time && !in->clues.running_out.notice)
        return false;
    bool is_level = topic == VMS_LEAK && in->growth.trend.shape == VMS_SHAPE_LEVEL;
    return in->heap->basis >= (is_level ? VMS_GROWTH_BY_SERIES : VMS_GROWTH_BY_TWO);
}

static void adopt(const struct vms_inquiry *in, const struct vms_finding *growth,
                  struct vms_finding *finding) {
    const struct vms_verdict *verdict = &in->heap->on_growth;
    finding->message =
        vms_arena_printf(in->arena, "%s%s%s", growth->message, *verdict->detail ? " " : "", verdict->detail);
    finding->headline = verdict->headline;
    finding->severity = growth->severity;
    finding->is_unsure = false;
    finding->weight = 1; /* It is what the dumps were taken to find, so it leads its equals in severity. */
    finding->tells_of_culprit = true;
    if (!finding->evidence_count)
        vms_cite(finding, "bytes", growth->culprits->bytes);
}

static bool blame_growth(const struct vms_inquiry *in, struct vms_finding *finding, bool was_found) {
    enum vms_topic topic = finding->topic;
    enum where where = topic == VMS_OFF_HEAP_GROWTH ? OUTSIDE_HEAP : IN_HEAP;
    const struct vms_finding *growth = found_in_heap(in, topic);
    if (!growth) {
        /* What is large is the best guess only if the inputs cannot show what grew. */
        if (was_found && topic != VMS_CLASS_LEAK && !take_culprits(in, &in->heap->growing, where, finding) &&
            (topic == VMS_OFF_HEAP_GROWTH || in->heap->basis == VMS_GROWTH_UNSEEN))
            take_culprits(in, &in->heap->retained, where, finding);
        if (was_found && !finding->culprit_count && topic == VMS_LEAK && vms_dumps_show_no_leak(in))
            VMS_TELL(in, finding, " Between the heap's dumps, though, nothing grew.");
        return was_found;
    }
    if (finding->severity == VMS_INFO && outweighs_log(in, topic))
        adopt(in, growth, finding);
    else if (!was_found)
        return false;
    if (topic == VMS_CLASS_LEAK || !take_culprits(in, &in->heap->growing, where, finding) ||
        finding->culprits->bytes != growth->culprits->bytes) {
        finding->culprits = growth->culprits;
        finding->culprit_count = 1;
    }
    finding->advice = growth->advice;
    return true;
}

/* A full heap is not the reason for every death. */
static void blame_death(const struct vms_inquiry *in, struct vms_finding *finding) {
    enum vms_situation how = finding->situation;
    if (!vms_heap_ran_out(&in->clues) && how != VMS_BUFFERS_FULL && how != VMS_MACHINE_FULL)
        return;
    enum where where = how == VMS_BUFFERS_FULL ? OUTSIDE_HEAP : how == VMS_MACHINE_FULL ? ANYWHERE : IN_HEAP;
    if (!take_culprits(in, &in->heap->growing, where, finding) && how != VMS_MACHINE_FULL)
        take_culprits(in, &in->heap->retained, where, finding);
}

/* A JVM's GC log leaves its OutOfMemoryError out, and the dump that it wrote then does not. */
static bool adopt_death(const struct vms_inquiry *in, struct vms_finding *finding) {
    if (in->heap->end != VMS_DUMPED_AT_END)
        return false;
    finding->severity = VMS_CRITICAL;
    finding->weight = 1;
    finding->headline = "The process ran out of memory.";
    VMS_TELL(in, finding,
             "Out of memory: the log does not show it, but the heap was dumped for that reason.");
    const struct vms_finding *own = found_in_heap(in, VMS_RAN_OUT);
    if (own) {
        VMS_TELL(in, finding, " %s", own->message);
        finding->advice = own->advice;
        finding->culprits = own->culprits;
        finding->culprit_count = own->culprit_count;
        finding->tells_of_culprit = true;
    } else if (vms_blame(in, finding, VMS_LEAK)) {
        finding->situation = VMS_AFTER_LEAK;
        finding->headline = "The process ran out of memory, probably from a leak.";
    } else {
        take_culprits(in, &in->heap->growing, ANYWHERE, finding);
        vms_advice_add(&finding->advice, vms_heap_remedy(in->heap->growing.items), in->arena);
    }
    return true;
}

bool vms_blame_code(const struct vms_inquiry *in, struct vms_finding *finding, bool was_found) {
    enum vms_topic topic = finding->topic;
    if (!in->heap)
        return was_found;
    if (topic == VMS_LEAK || topic == VMS_OFF_HEAP_GROWTH || topic == VMS_CLASS_LEAK)
        return blame_growth(in, finding, was_found);
    if (!was_found && topic == VMS_RAN_OUT)
        return adopt_death(in, finding);
    if (topic == VMS_RAN_OUT)
        blame_death(in, finding);
    if (was_found && (topic == VMS_HIGH_OVERHEAD || topic == VMS_YOUNG_TOO_SMALL))
        take_culprits(in, &in->heap->allocated, ANYWHERE, finding);
    if (was_found && topic == VMS_LARGE_OBJECTS)
        take_culprits(in, &in->heap->allocated, IN_LARGE_OBJECTS, finding);
    return was_found;
}

bool vms_dumps_show_no_leak(const struct vms_inquiry *in) {
    return in->heap && in->heap->origin->pid && in->heap->basis == VMS_GROWTH_BY_SERIES &&
           in->heap->verdict.outcome == VMS_HEALTHY && !in->heap->settled.count;
}

bool vms_dumps_show_growth(const struct vms_inquiry *in) {
    return in->heap && in->heap->basis >= VMS_GROWTH_BY_TWO && found_in_heap(in, VMS_LEAK);
}
