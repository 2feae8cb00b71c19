#include "analyse/pauses.h"

#include <stdlib.h>

/* Pauses that the log gives only as a sum. */
struct summed {
    int64_t count, total_ns, max_ns;
};

struct census {
    struct vms_stats *stats;
    VMS_ARRAY(int64_t) lengths[VMS_KIND_COUNT];
    struct summed summed[VMS_KIND_COUNT];
    VMS_ARRAY(struct vms_cause_stats) causes;
    struct vms_names cause_index;
    /* Nearly every event has one of a few causes. Hashing each adds 6% instructions to a Go summary. */
    struct {
        uint64_t key;
        uint32_t number;
    } recent[64];
};

VMS_INLINE struct vms_cause_stats *cause_of(struct census *census, const struct vms_event *event) {
    uint64_t key =
        (uint64_t)1 << 40 | (uint64_t)event->kind << 32 | (uint64_t)event->title << 16 | event->cause;
    size_t slot = (event->title * 8U + event->cause) % VMS_COUNT(census->recent);
    if (census->recent[slot].key != key) {
        uint32_t number =
            vms_names_add(&census->cause_index, (struct vms_span){(const char *)&key, sizeof key});
        struct vms_cause_stats fresh = {
            .title = event->title, .cause = event->cause, .kind = event->kind, .max_ns = VMS_ABSENT};
        if (!number || (number > census->causes.count && !VMS_PUSH(census->causes, fresh)))
            return NULL;
        census->recent[slot].key = key;
        census->recent[slot].number = number;
    }
    return &census->causes.items[census->recent[slot].number - 1];
}

VMS_INLINE void keep_if_longest(struct vms_stats *stats, const struct vms_event *pause) {
    size_t at = stats->longest_count;
    if (at == VMS_LONGEST_KEPT && pause->duration_ns <= stats->longest[--at]->duration_ns)
        return;
    stats->longest_count = at + 1;
    for (; at > 0 && stats->longest[at - 1]->duration_ns < pause->duration_ns; at--)
        stats->longest[at] = stats->longest[at - 1];
    stats->longest[at] = pause;
}

static void count_summed(struct census *census, const struct vms_event *event,
                         struct vms_cause_stats *cause) {
    const struct vms_stream *stream = census->stats->stream;
    int64_t count = vms_count_of(stream, event), max_ns = vms_longest_ns(stream, event);
    if (vms_is_collection(event))
        cause->collections = vms_add(cause->collections, count);
    if (!vms_is_pause(event))
        return;
    struct summed *summed = &census->summed[event->kind];
    summed->count = vms_add(summed->count, count);
    summed->total_ns = vms_add(summed->total_ns, event->duration_ns);
    summed->max_ns = vms_max(summed->max_ns, max_ns);
    cause->pauses = vms_add(cause->pauses, count);
    cause->total_ns = vms_add(cause->total_ns, event->duration_ns);
    cause->max_ns = vms_max(cause->max_ns, max_ns);
}

VMS_INLINE bool count_single(struct census *census, const struct vms_event *event, int64_t count,
                             struct vms_cause_stats *cause) {
    if (vms_is_collection(event))
        cause->collections = vms_add(cause->collections, count);
    if (!vms_is_pause(event))
        return true;
    keep_if_longest(census->stats, event);
    cause->pauses = vms_add(cause->pauses, 1);
    cause->total_ns = vms_add(cause->total_ns, event->duration_ns);
    cause->max_ns = vms_max(cause->max_ns, event->duration_ns);
    return VMS_PUSH(census->lengths[event->kind], event->duration_ns);
}

static bool take_census(struct census *census) {
    struct vms_stats *stats = census->stats;
    const struct vms_stream *stream = stats->stream;
    VMS_EACH_EVENT (event, stream) {
        if (!(event->type & VMS_PAUSE_AND_COLLECTION))
            continue;
        struct vms_cause_stats *cause = cause_of(census, event);
        if (!cause)
            return false;
        int64_t count = vms_count_of(stream, event);
        if (count > 1)
            count_summed(census, event, cause);
        else if (!count_single(census, event, count, cause))
            return false;
    }
    for (size_t i = 0; i < census->causes.count; i++) {
        const struct vms_cause_stats *cause = &census->causes.items[i];
        stats->collections = vms_add(stats->collections, cause->collections);
        stats->kinds[cause->kind].collections =
            vms_add(stats->kinds[cause->kind].collections, cause->collections);
    }
    return true;
}

static struct vms_distribution distribution_of(const struct vms_stream *stream, const int64_t *lengths,
                                               size_t count, struct summed summed) {
    struct vms_distribution known = vms_distribution_of(lengths, count);
    if (!(stream->gaps & (VMS_LACKS_PAUSES | VMS_LACKS_SINGLE_PAUSES | VMS_LACKS_QUICK)))
        return known;
    const int64_t none = VMS_ABSENT;
    struct vms_distribution partial = {none, none, none, none, none, none, none, none, none, none, none};
    if (stream->gaps & VMS_LACKS_PAUSES)
        return partial;
    partial.count = vms_add(known.count, summed.count);
    partial.total_ns = vms_add(known.total_ns, summed.total_ns);
    partial.max_ns = summed.max_ns ? vms_max(known.max_ns, summed.max_ns) : known.max_ns;
    partial.mean_ns =
        partial.count && !(stream->gaps & VMS_LACKS_QUICK) ? partial.total_ns / partial.count : none;
    return partial;
}

static bool find_distributions(struct census *census) {
    struct vms_stats *stats = census->stats;
    struct summed all = {0};
    size_t commonest = 0;
    for (size_t kind = 0; kind < VMS_KIND_COUNT; kind++) {
        struct summed summed = census->summed[kind];
        stats->kinds[kind].pause =
            distribution_of(stats->stream, census->lengths[kind].items, census->lengths[kind].count, summed);
        all = (struct summed){vms_add(all.count, summed.count), vms_add(all.total_ns, summed.total_ns),
                              vms_max(all.max_ns, summed.max_ns)};
        if (census->lengths[kind].count > census->lengths[commonest].count)
            commonest = kind;
    }
    /* The other kinds' lengths join those of the commonest. */
    size_t own_count = census->lengths[commonest].count;
    for (size_t kind = 0; kind < VMS_KIND_COUNT; kind++)
        for (size_t i = 0; kind != commonest && i < census->lengths[kind].count; i++)
            if (!VMS_PUSH(census->lengths[commonest], census->lengths[kind].items[i]))
                return false;
    size_t count = census->lengths[commonest].count;
    stats->pause = count == own_count && !all.count
                       ? stats->kinds[commonest].pause
                       : distribution_of(stats->stream, census->lengths[commonest].items, count, all);
    return true;
}

static int by_falling_total(const void *left, const void *right) {
    const struct vms_cause_stats *a = left, *b = right;
    if (a->total_ns != b->total_ns)
        return a->total_ns < b->total_ns ? 1 : -1;
    if (a->collections != b->collections)
        return a->collections < b->collections ? 1 : -1;
    return a->title != b->title   ? a->title - b->title
           : a->cause != b->cause ? a->cause - b->cause
                                  : (int)a->kind - (int)b->kind;
}

/* Gives the causes by falling total, or NULL when out of memory; and frees the census. */
static struct vms_cause_stats *end_census(struct census *census, struct vms_arena *arena, size_t *count) {
    struct vms_cause_stats *causes = VMS_NEW(arena, struct vms_cause_stats, census->causes.count);
    *count = causes ? census->causes.count : 0;
    if (causes && census->causes.items) {
        memcpy(causes, census->causes.items, *count * sizeof *causes);
        qsort(causes, *count, sizeof *causes, by_falling_total);
    }
    for (size_t kind = 0; kind < VMS_KIND_COUNT; kind++)
        free(census->lengths[kind].items);
    free(census->causes.items);
    vms_names_free(&census->cause_index);
    return causes;
}

bool vms_count_pauses(struct vms_stats *stats, struct vms_arena *arena) {
    struct census census = {.stats = stats};
    bool counted = take_census(&census) && find_distributions(&census);
    stats->causes = end_census(&census, arena, &stats->cause_count);
    return counted && stats->causes;
}

bool vms_count_operations(struct vms_stats *stats, struct vms_arena *arena) {
    struct census census = {.stats = stats};
    bool counted = true;
    for (size_t i = 0; counted && i < stats->stream->events.count; i++) {
        const struct vms_event *event = &stats->stream->events.items[i];
        if (event->type != VMS_SAFEPOINT)
            continue;
        struct vms_cause_stats *operation = cause_of(&census, event);
        if ((counted = operation)) {
            operation->pauses++;
            operation->total_ns = vms_add(operation->total_ns, event->duration_ns);
            operation->max_ns = vms_max(operation->max_ns, event->duration_ns);
        }
    }
    stats->operations = end_census(&census, arena, &stats->operation_count);
    return counted && stats->operations;
}

bool vms_find_worst_windows(struct vms_stats *stats) {
    static const int64_t windows[VMS_MMU_WINDOWS] = {20 * VMS_MS, 50 * VMS_MS,     100 * VMS_MS,
                                                     VMS_SECOND,  10 * VMS_SECOND, VMS_MINUTE};
    if (!vms_mmu_is_meaningful(stats->stream, INT64_MAX, windows[VMS_MMU_WINDOWS - 1]))
        return true;
    struct vms_stops stops = {0};
    bool found = vms_stops_of(stats->stream, &stops);
    for (size_t i = 0; found && i < VMS_MMU_WINDOWS; i++)
        if (vms_mmu_is_meaningful(stats->stream, INT64_MAX, windows[i]))
            stats->mmu[stats->mmu_count++] = vms_mmu_of(&stops, windows[i]);
    free(stops.items);
    return found;
}
