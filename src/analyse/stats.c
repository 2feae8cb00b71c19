#include "analyse/stats.h"

#include "analyse/flow.h"
#include "analyse/pauses.h"
#include "analyse/stops.h"
#include "base/parallel.h"

#include <math.h>

static const struct {
    struct vms_row_words words;
    enum vms_fact fact; /* Where its time comes from, */
    enum vms_type type; /* unless it is the duration of events of this type. */
} rows[VMS_ROW_COUNT] = {
    [VMS_ROW_SCAVENGE] = {{"scavenge", "scavenge"}, .fact = VMS_SCAVENGE_NS},
    [VMS_ROW_MARK] = {{"mark", "mark"}, .fact = VMS_MARK_NS},
    [VMS_ROW_SWEEP] = {{"sweep", "sweep"}, .fact = VMS_SWEEP_NS},
    [VMS_ROW_COMPACT] = {{"compact", "compact"}, .fact = VMS_COMPACT_NS},
    [VMS_ROW_EXTERNAL] = {{"external", "external"}, .fact = VMS_EXTERNAL_NS},
    [VMS_ROW_STEPS] = {{"steps", "marking steps"}, .fact = VMS_STEPS_NS},
    [VMS_ROW_ASSISTS] = {{"assists", "assists (CPU)"}, .fact = VMS_ASSIST_NS},
    [VMS_ROW_CHORES] = {{"chores", "other GC work"}, .type = VMS_CHORE},
    [VMS_ROW_STALLS] = {{"stalls", "allocation stalls"}, .type = VMS_STALL},
    [VMS_ROW_BRIDGE] = {{"bridge", "bridge"}, .type = VMS_BRIDGE},
    [VMS_ROW_CONCURRENT] = {{"concurrent", "concurrent work"}, .type = VMS_CONCURRENT},
    [VMS_ROW_BACKGROUND] = {{"background", "helper threads"}, .fact = VMS_BACKGROUND_NS},
    [VMS_ROW_BEYOND] = {{"stopped_beyond", "stopped around pauses"}, .fact = VMS_BEYOND_NS},
    [VMS_ROW_SAFEPOINTS] = {{"safepoints", "other safepoints"}, .type = VMS_SAFEPOINT},
    [VMS_ROW_MUTATOR] = {{"mutator", "program (mutator)"}, .type = VMS_PAUSE},
};

struct vms_row_words vms_row_words(enum vms_row row) {
    return rows[row].words;
}

int64_t vms_row_ns(enum vms_row row, const struct vms_stream *stream, const struct vms_event *event) {
    if (!rows[row].type)
        return vms_fact(stream, event, rows[row].fact);
    return event->type == rows[row].type && !(event->flags & VMS_FOR_COLLECTOR) ? event->duration_ns
                                                                                : VMS_ABSENT;
}

struct vms_row_words vms_scope_words(enum vms_scope scope) {
    static const struct vms_row_words words[] = {
        {"total", "all collections"}, {"mark_sweep", "mark-sweep"}, {"old_space", "old space"}};
    return words[scope];
}

/* What the jobs that walk the events find, beside what goes straight into `stats`. */
struct totals {
    struct vms_stats *stats;
    struct vms_tally facts[VMS_FIRST_EXTRA], types[VMS_TYPE_LIMIT], mutator;
    struct vms_throughput kinds[VMS_KIND_COUNT];
};

VMS_INLINE void add_to_range(struct vms_range *range, int64_t value) {
    if (__builtin_expect(range->count++ == 0, 0))
        range->first = range->min = value;
    range->last = value;
    if (value < range->min)
        range->min = value;
    if (value > range->max)
        range->max = value;
}

static bool is_numeric_extra(const struct vms_stream *stream, enum vms_fact fact) {
    return fact >= VMS_FIRST_EXTRA && vms_stream_has(stream, fact) &&
           vms_fact_info(stream->runtime, fact)->unit != VMS_UNIT_NAME;
}

const struct vms_range *vms_range_of(const struct vms_stats *stats, enum vms_fact fact) {
    const struct vms_range *range = (int)fact < VMS_SIZE_COUNT ? &stats->sizes[fact]
                                    : is_numeric_extra(stats->stream, fact)
                                        ? &stats->extras[fact - VMS_FIRST_EXTRA]
                                        : NULL;
    return range && range->count ? range : NULL;
}

/* False when out of memory. */
static bool keep_ranges(struct vms_stats *stats, const struct vms_range *ranges, struct vms_arena *arena) {
    for (size_t fact = 0; fact < VMS_SIZE_COUNT; fact++)
        stats->sizes[fact] = ranges[fact].count
                                 ? ranges[fact]
                                 : (struct vms_range){0, VMS_ABSENT, VMS_ABSENT, VMS_ABSENT, VMS_ABSENT};
    size_t extras = VMS_FACT_COUNT - VMS_FIRST_EXTRA;
    while (extras && !is_numeric_extra(stats->stream, VMS_EXTRA_FACT(extras - 1)))
        extras--;
    if (extras && (stats->extras = VMS_NEW(arena, struct vms_range, extras)))
        memcpy(stats->extras, ranges + VMS_FIRST_EXTRA, extras * sizeof *ranges);
    return !extras || stats->extras;
}

static bool add_facts(struct totals *totals, struct vms_arena *arena) {
    const struct vms_stream *stream = totals->stats->stream;
    uint64_t timed = VMS_FACT_BIT(VMS_GC_CPU_NS);
    for (enum vms_row row = 0; row < VMS_ROW_COUNT; row++)
        timed |= rows[row].type ? 0 : VMS_FACT_BIT(rows[row].fact);
    struct vms_range ranges[VMS_FACT_COUNT] = {0};
    VMS_EACH_EVENT (event, stream) {
        struct vms_fact_walk walk = vms_fact_walk(stream, event);
        for (uint64_t left = event->known; left; left &= left - 1) {
            unsigned fact = (unsigned)__builtin_ctzll(left);
            int64_t value = vms_next_fact(&walk);
            if (fact != VMS_LIVE || !(event->flags & VMS_LIFECYCLE))
                add_to_range(&ranges[fact], value);
        }
        for (uint64_t left = event->known & timed; left; left &= left - 1) {
            unsigned fact = (unsigned)__builtin_ctzll(left);
            int64_t ns = ranges[fact].last; /* This event's, from the loop above. */
            if (ns)
                vms_tally_add(&totals->facts[fact], ns);
        }
    }
    return keep_ranges(totals->stats, ranges, arena);
}

static void count_objects(struct vms_stats *stats) {
    const struct vms_stream *stream = stats->stream;
    stats->freed_objects = stats->most_held_objects = VMS_ABSENT;
    for (size_t i = 0; vms_stream_has(stream, VMS_FREED_OBJECTS) && i < stream->events.count; i++) {
        const struct vms_event *event = &stream->events.items[i];
        stats->freed_objects = vms_add(stats->freed_objects, vms_fact(stream, event, VMS_FREED_OBJECTS));
        stats->most_held_objects =
            vms_max(stats->most_held_objects, vms_fact(stream, event, VMS_HELD_OBJECTS));
    }
}

/* The sums that nearly every event adds to, apart from the rest so that they can stay in registers. */
struct running {
    struct vms_flow flow;
    int64_t start_ns, allocated, reclaimed, promoted;
    struct vms_tally mutator;
};

VMS_INLINE void add_if_known(int64_t *sum, int64_t value) {
    if (vms_known(value))
        *sum = vms_add(*sum, value);
}

VMS_INLINE void add_event(struct totals *totals, struct running *running, const struct vms_stream *stream,
                          const struct vms_event *event) {
    struct vms_flow *flow = &running->flow;
    struct vms_throughput *sums = &totals->kinds[event->kind];
    vms_flow_step(flow, stream, event);
    vms_tally_add(&running->mutator, flow->mutator_ns);
    add_if_known(&running->allocated, flow->allocated_bytes);
    add_if_known(&running->promoted, flow->promoted_bytes);
    running->start_ns = vms_min(running->start_ns, event->start_ns);
    if (vms_known(flow->reclaimed_bytes)) {
        running->reclaimed = vms_add(running->reclaimed, flow->reclaimed_bytes);
        sums->before_bytes = vms_add(sums->before_bytes, flow->before_bytes);
        sums->after_bytes = vms_add(sums->after_bytes, flow->after_bytes);
    }
    /* A cycle's pauses count although it is the cycle that has the sizes. */
    if (event->type == VMS_PAUSE || (vms_is_pause(event) && vms_known(flow->reclaimed_bytes))) {
        sums->pause_ns = vms_add(sums->pause_ns, event->duration_ns);
    } else if (!(event->type & VMS_PAUSE_AND_COLLECTION)) {
        totals->stats->has_more_stops |= event->type == VMS_SAFEPOINT;
        if (!(event->flags & VMS_FOR_COLLECTOR))
            vms_tally_add(&totals->types[event->type], event->duration_ns);
    }
}

static void add_events(struct totals *totals) {
    struct vms_stats *stats = totals->stats;
    const struct vms_stream *stream = stats->stream;
    struct running running = {vms_flow_start(), INT64_MAX, VMS_ABSENT, VMS_ABSENT, VMS_ABSENT, {0}};
    VMS_EACH_EVENT (event, stream)
        add_event(totals, &running, stream, event);
    totals->mutator = running.mutator;
    int64_t start_ns = running.start_ns;
    stats->allocated.bytes = running.allocated;
    stats->reclaimed.bytes = running.reclaimed;
    stats->promoted.bytes = running.promoted;
    stats->start_ns = stats->end_ns = stats->span_ns = VMS_ABSENT;
    if (stream->clock != VMS_NO_CLOCK && stream->events.count) {
        stats->start_ns = vms_min(start_ns, vms_or(stream->covered_from_ns, start_ns));
        stats->end_ns =
            vms_max(vms_end_ns(&stream->events.items[stream->events.count - 1]), stream->covered_until_ns);
        stats->span_ns = stats->end_ns - stats->start_ns;
    }
}

/* What only some logs say of a pause: its CPU time, and a stop that reaches past either end of the span. */
static void add_times_of_pauses(struct vms_stats *stats) {
    const struct vms_stream *stream = stats->stream;
    stats->gc_cpu_ns = VMS_ABSENT;
    if (!vms_stream_has(stream, VMS_USER_NS) && !vms_stream_has(stream, VMS_BEYOND_NS))
        return;
    for (size_t i = 0; i < stream->events.count; i++) {
        const struct vms_event *event = &stream->events.items[i];
        if (!vms_is_pause(event))
            continue;
        stats->gc_cpu_ns = vms_add(stats->gc_cpu_ns, vms_add(vms_fact(stream, event, VMS_USER_NS),
                                                             vms_fact(stream, event, VMS_SYSTEM_NS)));
        if (!vms_has(event, VMS_BEYOND_NS))
            continue;
        stats->has_more_stops = true;
        if (vms_known(stats->span_ns)) {
            int64_t start_ns = vms_stop_start_ns(stream, event);
            stats->start_ns = vms_min(stats->start_ns, start_ns);
            stats->end_ns = vms_max(stats->end_ns, start_ns + vms_stop_ns(stream, event));
            stats->span_ns = stats->end_ns - stats->start_ns;
        }
    }
}

/* The live heap at evenly spaced collections, the first and last among them. */
static void thin_live_heap(struct vms_stats *stats) {
    const struct vms_stream *stream = stats->stream;
    int64_t count = stats->sizes[VMS_LIVE].count, steps = vms_min(count, VMS_LIVE_STEPS), seen = 0;
    for (const struct vms_event *event = stream->events.items; (int64_t)stats->live_step_count < steps;
         event++) {
        if (!vms_has(event, VMS_LIVE) || event->flags & VMS_LIFECYCLE)
            continue;
        if (seen++ == (int64_t)stats->live_step_count * (count - 1) / vms_max(steps - 1, 1))
            stats->live_steps[stats->live_step_count++] = vms_fact(stream, event, VMS_LIVE);
    }
}

static double per_second(int64_t amount, int64_t ns) {
    return vms_known(amount) && ns > 0 ? (double)amount / (double)ns * VMS_SECOND : NAN;
}

static bool is_in_scope(enum vms_kind kind, enum vms_scope scope) {
    return scope == VMS_SCOPE_TOTAL || kind == VMS_MAJOR || kind == VMS_FULL ||
           (scope == VMS_SCOPE_OLD_SPACE && kind == VMS_MIXED);
}

static struct vms_throughput throughput_of(const struct totals *totals, enum vms_scope scope) {
    struct vms_throughput sums = {
        .before_bytes = VMS_ABSENT, .after_bytes = VMS_ABSENT, .pause_ns = VMS_ABSENT};
    for (enum vms_kind kind = 0; kind < VMS_KIND_COUNT; kind++) {
        const struct vms_throughput *part = &totals->kinds[kind];
        if (is_in_scope(kind, scope) && part->before_bytes) {
            sums.before_bytes = vms_add(sums.before_bytes, part->before_bytes);
            sums.after_bytes = vms_add(sums.after_bytes, part->after_bytes);
            sums.pause_ns = vms_add(sums.pause_ns, part->pause_ns);
        }
    }
    sums.before_per_second = per_second(sums.before_bytes, sums.pause_ns);
    sums.after_per_second = per_second(sums.after_bytes, sums.pause_ns);
    return sums;
}

static void sum_up(const struct totals *totals) {
    struct vms_stats *stats = totals->stats;
    for (enum vms_row row = 0; row < VMS_ROW_COUNT; row++)
        stats->rows[row] = vms_tally_moments(row == VMS_ROW_MUTATOR ? &totals->mutator
                                             : rows[row].type       ? &totals->types[rows[row].type]
                                                                    : &totals->facts[rows[row].fact]);
    for (enum vms_scope scope = 0; scope < VMS_SCOPE_COUNT; scope++)
        stats->throughput[scope] = throughput_of(totals, scope);
}

/* Needs both the totals and the pauses. */
static void find_rates(const struct totals *totals) {
    struct vms_stats *stats = totals->stats;
    const struct vms_stream *stream = stats->stream;
    /* A lone collection covers only itself, and its share of that says nothing. */
    bool has_extent =
        (stats->collections > 1 || stats->pause.count > 1) && !(stream->gaps & VMS_SPOILS_SHARES);
    int64_t span_ns = has_extent ? stats->span_ns : VMS_ABSENT;
    stats->pause_share = per_second(stats->pause.total_ns, span_ns) / VMS_SECOND;
    if (stats->pause_share > 1) /* A rounded clock can make back-to-back pauses overlap. */
        stats->pause_share = 1;
    const struct vms_tally *cpu = &totals->facts[VMS_GC_CPU_NS];
    stats->gc_cpu_in_pauses = !cpu->count && vms_known(stats->gc_cpu_ns);
    if (cpu->count)
        stats->gc_cpu_ns = cpu->total_ns;
    stats->gc_cpu_share =
        stream->cpus > 0 ? per_second(stats->gc_cpu_ns, span_ns) / VMS_SECOND / (double)stream->cpus : NAN;
    if (vms_allocation_is_partial(stats->sizes[VMS_ALLOCATED].count, stats->collections))
        stats->allocated.bytes = VMS_ABSENT;
    stats->allocated.per_second = per_second(stats->allocated.bytes, span_ns);
    stats->reclaimed.per_second = per_second(stats->reclaimed.bytes, span_ns);
    stats->promoted.per_second = per_second(stats->promoted.bytes, span_ns);
}

/* Each walks the events and fills figures that no other does. The slowest come first. */
enum job {
    PAUSES,
    FLOW,
    FACTS,
    WINDOWS,
    JOB_COUNT
};

static bool run_job(void *context, size_t job, struct vms_arena *arena) {
    struct totals *totals = context;
    switch (job) {
    case PAUSES:
        return vms_count_pauses(totals->stats, arena);
    case FLOW:
        add_events(totals);
        add_times_of_pauses(totals->stats);
        return true;
    case FACTS:
        count_objects(totals->stats);
        if (!add_facts(totals, arena))
            return false;
        thin_live_heap(totals->stats);
        return true;
    default:
        return vms_find_worst_windows(totals->stats);
    }
}

bool vms_stats_of(const struct vms_stream *stream, struct vms_arena *arena, struct vms_stats *stats) {
    *stats = (struct vms_stats){.stream = stream};
    struct totals totals = {.stats = stats};
    if (!vms_run_each((struct vms_jobs){run_job, &totals, JOB_COUNT}, arena, vms_is_worth_a_thread(stream)))
        return false;
    sum_up(&totals);
    find_rates(&totals);
    /* Only now is the span known; windows longer than it are left out. */
    while (stats->mmu_count && stats->mmu[stats->mmu_count - 1].window_ns > stats->span_ns)
        stats->mmu_count--;
    return vms_count_lost_time(stats) && (!stats->has_more_stops || vms_count_operations(stats, arena));
}
