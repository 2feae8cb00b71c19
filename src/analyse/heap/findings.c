#include "analyse/heap/findings.h"

#include "analyse/heap/series.h"
#include "base/units.h"

/* A further growing suspect is a finding too if it has this share of the growth. */
#define NOTABLE_SHARE 0.1
/* A site with this share of all allocation is a finding. */
#define HEAVY_SHARE 0.25
#define HEAVY_BYTES (16 * VMS_MB) /* Any program allocates less as it starts. */
#define MOST_GROWTH_FINDINGS 3
/* A heap that rose by one part in so many gets no all-clear. */
#define LEAST_RISE_SHARE 50
/* A suspect's second part is worth a mention if it has one in so many of the bytes. */
#define LEAST_PART_SHARE 20
/* A rise is told as a whole only if it is this many tenths of the largest gain. If not, something shrank. */
#define LEAST_TENTHS_OF_GAIN 9
/* So many listeners, timers or the like are seldom meant. */
#define MANY_WAITING 1000

static const char *const how_to_compare =
    "Take another some minutes later, under load, and give both to `vmscope heap`.";

static void add(struct vms_heap_analysis *analysis, enum vms_topic topic, enum vms_severity severity,
                const struct vms_culprit *suspect, const char *message, const char *advice) {
    struct vms_finding finding = {.topic = topic,
                                  .severity = severity,
                                  .message = message,
                                  .culprits = suspect,
                                  .tells_of_culprit = true,
                                  .culprit_count = suspect != NULL};
    vms_advice_add(&finding.advice, advice, &analysis->arena);
    if (suspect) {
        vms_cite(&finding, "bytes", suspect->bytes);
        vms_cite_ratio(&finding, "share", suspect->share);
    }
    analysis->arena.failed |= !VMS_PUSH(analysis->findings, finding);
}

/* "40,000 closures and what they hold"; or "" if they cannot be counted. */
static const char *objects_of(const struct vms_culprit *suspect, struct vms_arena *arena) {
    const char *objects = vms_suspect_objects(suspect, arena);
    bool is_class = suspect->objects && suspect->type && vms_ends_with(vms_span_of(objects), suspect->type) &&
                    !vms_ends_with(vms_span_of(objects), "]");
    bool holds_more = suspect->part_count > 1 && suspect->parts[1].bytes > suspect->bytes / LEAST_PART_SHARE;
    return vms_arena_printf(arena, "%s%s%s", objects, is_class && suspect->objects > 1 ? " objects" : "",
                            !holds_more || !suspect->objects ? ""
                            : suspect->objects > 1           ? " and what they hold"
                                                             : " and what it holds");
}

static const char *where_it_lies(const struct vms_culprit *suspect) {
    return vms_is_mostly_off_heap(suspect) ? ", mostly outside the collected heap" : "";
}

/* "44 MB in 40,000 closures and what they hold" */
static const char *amount_of(const struct vms_culprit *suspect, struct vms_arena *arena) {
    const char *objects = objects_of(suspect, arena);
    return vms_arena_printf(arena, "%s%s%s%s", vms_format_size(suspect->bytes).text, *objects ? " in " : "",
                            objects, where_it_lies(suspect));
}

static const char *growth_message(struct vms_heap_analysis *analysis, const struct vms_culprit *suspect) {
    struct vms_arena *arena = &analysis->arena;
    const struct vms_heap_analysis *own = vms_heap_process_of(analysis, suspect->origin);
    const char *amount = amount_of(suspect, arena);
    if (own->basis == VMS_GROWTH_BY_AGES && !vms_known(own->live_bytes))
        return vms_arena_printf(arena, "Sampled objects%s%s, made all through the run, are still alive.",
                                suspect->type ? " of type " : "", suspect->type ? suspect->type : "");
    if (own->basis == VMS_GROWTH_BY_AGES)
        return vms_arena_printf(arena, "Objects made all through the run are still alive: %s.", amount);
    if (suspect != analysis->growing.items || own->grown_bytes < suspect->bytes / 10 * LEAST_TENTHS_OF_GAIN)
        return vms_arena_printf(arena, "%s gained %s.",
                                suspect == analysis->growing.items ? "One place" : "Another place", amount);
    if (suspect->objects)
        amount = vms_arena_printf(arena, "%s%s", objects_of(suspect, arena), where_it_lies(suspect));
    return vms_arena_printf(arena, "Live memory rose %s, to %s. %s of that is %s.",
                            vms_format_size(own->grown_bytes).text, vms_format_size(own->live_bytes).text,
                            vms_format_share(suspect->share).text, amount);
}

static void add_growth(struct vms_heap_analysis *analysis) {
    static const char *const doubts[] = {
        [VMS_GROWTH_BY_AGES] =
            "This rests on the ages of one profile's samples; a cache that has yet to fill looks the same.",
        [VMS_GROWTH_BY_TWO] = "Between two moments, a cache that is still filling looks the same as a leak; "
                              "a third, later one tells them apart.",
        [VMS_GROWTH_BY_SERIES] = "A cache that has yet to reach its limit looks the same."};
    for (size_t i = 0; i < analysis->growing.count && i < MOST_GROWTH_FINDINGS; i++) {
        const struct vms_culprit *suspect = &analysis->growing.items[i];
        enum vms_topic topic = suspect->shape == VMS_HELD_AS_CLASS_LOADERS ? VMS_CLASS_LEAK
                               : vms_is_mostly_off_heap(suspect)           ? VMS_OFF_HEAP_GROWTH
                                                                           : VMS_LEAK;
        if (!i || suspect->share >= NOTABLE_SHARE)
            add(analysis, topic, VMS_WARNING, suspect, growth_message(analysis, suspect),
                vms_heap_remedy(suspect));
    }
    enum vms_growth_basis basis = vms_heap_process_of(analysis, analysis->growing.items->origin)->basis;
    analysis->on_growth = (struct vms_verdict){
        VMS_PROBLEM, basis == VMS_GROWTH_BY_SERIES ? "Memory is leaking." : "Memory is growing.",
        doubts[basis]};
}

static bool covers(const struct vms_heap_analysis *analysis, const struct vms_heap_origin *input) {
    return !analysis->origin || vms_heap_same_process(analysis->origin, input);
}

static bool omits_workers(const struct vms_heap_analysis *analysis) {
    const struct vms_heap *heap = analysis->heap;
    bool omits = false;
    for (size_t i = 0; i < vms_heap_input_count(heap); i++)
        omits |= vms_heap_input(heap, i)->omits_workers && covers(analysis, vms_heap_input(heap, i));
    return omits;
}

/* `vmscope run` chose the moments, and they may all have come after the load had ended. */
static const char *span_of_rounds(const struct vms_heap_analysis *analysis, struct vms_arena *arena) {
    const struct vms_heap *heap = analysis->heap;
    int64_t first_ns = INT64_MAX, last_ns = 0;
    for (size_t i = 0; i < heap->profiles.count; i++) {
        const struct vms_heap_profile *profile = heap->profiles.items[i];
        if (profile->origin.pid && profile->has_live && vms_known(profile->duration_ns) &&
            covers(analysis, &profile->origin)) {
            first_ns = vms_min(first_ns, profile->duration_ns);
            last_ns = vms_max(last_ns, profile->duration_ns);
        }
    }
    if (first_ns >= last_ns)
        return "";
    return vms_arena_printf(
        arena, "That is from %s to %s into the run, and holds only if the program was under load then. ",
        vms_format_duration(first_ns).text, vms_format_duration(last_ns).text);
}

static void add_settled(struct vms_heap_analysis *analysis) {
    const struct vms_culprit *settled = analysis->settled.items;
    add(analysis, VMS_LARGE_HOLDER, VMS_INFO, settled,
        vms_arena_printf(&analysis->arena,
                         "One place gained %s and then stopped, as a cache does when it is full, and a leak "
                         "when the load ends.",
                         amount_of(settled, &analysis->arena)),
        "If the load had ended, compare the heap again with the load on throughout.");
}

static int64_t bytes_in(const struct vms_suspects *list) {
    int64_t bytes = 0;
    for (size_t i = 0; i < list->count; i++)
        bytes = vms_add(bytes, list->items[i].bytes);
    return bytes;
}

/* Nothing is growing, in inputs that could have shown it. */
static void add_no_growth(struct vms_heap_analysis *analysis) {
    struct vms_arena *arena = &analysis->arena;
    int64_t least = vms_least_gain(vms_or(analysis->live_bytes, 0)),
            unexplained = vms_or(analysis->grown_bytes, 0);
    unexplained -= vms_min(bytes_in(&analysis->settled), vms_max(unexplained, 0));
    unexplained -= vms_min(bytes_in(&analysis->passing), vms_max(unexplained, 0));
    const char *limits = analysis->has_whole_dump
                             ? "Memory that native code takes for itself is not in a dump."
                             : "A profile shows only the collected heap, and is too coarse for small gains.";
    analysis->verdict = (struct vms_verdict){
        VMS_HEALTHY, analysis->settled.count ? "Nothing is still growing." : "Nothing grew.",
        vms_arena_printf(
            arena,
            "Live memory went from %s to %s. No place %s %s or more; a slower leak needs inputs that are "
            "further apart. %s%s",
            vms_format_size(vms_or(analysis->live_bytes, 0) - vms_or(analysis->grown_bytes, 0)).text,
            vms_format_size(analysis->live_bytes).text,
            analysis->settled.count ? "went on to gain" : "gained", vms_format_size(least).text,
            span_of_rounds(analysis, arena), limits)};
    if (analysis->settled.count)
        add_settled(analysis);
    if (analysis->uncompared_processes) {
        analysis->verdict.outcome = VMS_CANNOT_TELL;
        analysis->verdict.headline = vms_arena_printf(
            arena, "Nothing is growing where heaps could be compared, but %zu %s recorded only once.",
            analysis->uncompared_processes,
            analysis->uncompared_processes == 1 ? "process was" : "processes were");
    } else if (omits_workers(analysis)) {
        analysis->verdict.outcome = VMS_CANNOT_TELL;
        analysis->verdict.headline =
            "Nothing is growing in the main thread, but its workers were not recorded.";
    }
    if (unexplained < vms_max(2 * least, vms_or(analysis->live_bytes, 0) / LEAST_RISE_SHARE))
        return;
    bool in_engine = analysis->engine_grown_bytes > unexplained / 2;
    analysis->verdict = (struct vms_verdict){VMS_CANNOT_TELL, "Memory rose, but in no one place.", ""};
    add(analysis, VMS_TOO_LITTLE_DATA, VMS_INFO, NULL,
        vms_arena_printf(
            arena, "Live memory rose %s, to %s, %s.", vms_format_size(analysis->grown_bytes).text,
            vms_format_size(analysis->live_bytes).text,
            in_engine
                ? "mostly in compiled code and its source: a warm-up, unless the program keeps making code"
                : "in many small gains, as in a warm-up"),
        "Compare two that are both taken after the warm-up, and further apart.");
}

static void add_creeping(struct vms_heap_analysis *analysis) {
    const struct vms_culprit *pile = analysis->creeping.items;
    if (analysis->verdict.outcome == VMS_HEALTHY)
        analysis->verdict = (struct vms_verdict){VMS_CANNOT_TELL, "One place grew a little.", ""};
    add(analysis, VMS_TOO_LITTLE_DATA, VMS_INFO, pile,
        vms_arena_printf(&analysis->arena, "One place gained %s: a slow leak, or a warm-up.",
                         amount_of(pile, &analysis->arena)),
        "Take another dump much later, under load, and give them all to `vmscope heap`.");
}

static void add_passing(struct vms_heap_analysis *analysis) {
    const struct vms_culprit *batch = analysis->passing.items;
    if (analysis->verdict.outcome == VMS_HEALTHY)
        analysis->verdict = (struct vms_verdict){
            VMS_CANNOT_TELL, "One place is larger, but what it holds comes and goes.", ""};
    add(analysis, VMS_TOO_LITTLE_DATA, VMS_INFO, batch,
        vms_arena_printf(
            &analysis->arena,
            "One place gained %s, but it has emptied before or keeps only new ones: most likely a batch or a "
            "request in hand. A queue that is slowly falling behind looks the same, and so does a leak that "
            "has only just begun.",
            amount_of(batch, &analysis->arena)),
        "Compare the heap over a longer time, under load. Work in hand stays about as large, and a leak does "
        "not.");
}

static const struct vms_culprit *notable_holder(const struct vms_heap_analysis *analysis) {
    const struct vms_culprit *largest = analysis->retained.items;
    return analysis->retained.count && largest->share >= NOTABLE_SHARE && largest->bytes >= VMS_MB &&
                   vms_known(vms_heap_process_of(analysis, largest->origin)->live_bytes)
               ? largest
               : NULL;
}

static const char *holder_message(struct vms_heap_analysis *analysis, const struct vms_culprit *holder) {
    int64_t live_bytes = vms_heap_process_of(analysis, holder->origin)->live_bytes;
    return vms_arena_printf(&analysis->arena, "Of %s alive, %s is %s.", vms_format_size(live_bytes).text,
                            vms_format_share(holder->share).text, amount_of(holder, &analysis->arena));
}

static void add_large_holder(struct vms_heap_analysis *analysis, const struct vms_culprit *holder) {
    enum vms_hold_shape shape = holder->shape;
    bool are_waiting = shape == VMS_HELD_AS_LISTENERS || shape == VMS_HELD_AS_TIMERS ||
                       shape == VMS_HELD_AS_PROMISES || shape == VMS_HELD_AS_THREADS;
    const char *doubt = are_waiting && holder->objects >= MANY_WAITING ? "So many are seldom meant."
                        : vms_heap_process_of(analysis, holder->origin)->end
                            ? "It may be part of why memory ran out."
                            : "It may be a healthy cache.";
    add(analysis, VMS_LARGE_HOLDER, VMS_INFO, holder, holder_message(analysis, holder),
        vms_arena_printf(&analysis->arena, "%s %s If it should not be this large: %s", doubt, how_to_compare,
                         vms_heap_remedy(holder)));
}

/* What grew, if that is known, is blamed instead. */
static void blame_end_of(const struct vms_heap_analysis *process, struct vms_heap_analysis *analysis) {
    const struct vms_culprit *holder = notable_holder(process);
    if (process->growing.count)
        return;
    if (holder)
        add(analysis, VMS_RAN_OUT, VMS_CRITICAL, holder, holder_message(analysis, holder),
            vms_arena_printf(&analysis->arena, "%s If the program needs all of it, raise the heap's limit.",
                             vms_heap_remedy(holder)));
    else if (process->end == VMS_DUMPED_AT_END)
        add(analysis, VMS_RAN_OUT, VMS_CRITICAL, NULL, "No one place holds much of the heap.",
            "Read the error's message and stack: one request may have been too large, or the limit too low.");
    else
        add(analysis, VMS_RAN_OUT, VMS_CRITICAL, NULL,
            "No one place held much of the heap when it was recorded.",
            "`vmscope summary` tells what the log shows of the end.");
}

static void add_running_out(struct vms_heap_analysis *analysis) {
    const char *detail = "";
    if (analysis->end != VMS_DUMPED_AT_END)
        detail = "It is the log that shows memory running out. The heap was last recorded earlier, and may "
                 "have changed since.";
    else if (!analysis->basis)
        detail = "One dump shows what is large, not what grew. If what is alive is far below the "
                 "heap's limit, the error's message says what ran out.";
    analysis->verdict = (struct vms_verdict){VMS_PROBLEM, "The program ran out of memory.", detail};
    for (size_t i = 0; i < analysis->process_count; i++)
        if (vms_heap_process(analysis, i)->end >= VMS_LOG_SHOWS_FULL_HEAP)
            blame_end_of(vms_heap_process(analysis, i), analysis);
}

/* The heap may have had no part in it, so nothing there is blamed; but nor is it cleared. */
static void tell_of_other_end(struct vms_heap_analysis *analysis) {
    struct vms_verdict *verdict = &analysis->verdict;
    if (verdict->outcome == VMS_PROBLEM)
        return;
    verdict->outcome = VMS_CANNOT_TELL;
    verdict->headline = vms_arena_printf(
        &analysis->arena, "%s But the program ran out of memory, and its log says how.", verdict->headline);
}

static void add_unseen_growth(struct vms_heap_analysis *analysis) {
    const struct vms_culprit *largest = notable_holder(analysis);
    const char *kind = analysis->heap->graphs.count ? "dump" : "profile";
    analysis->verdict =
        (struct vms_verdict){VMS_CANNOT_TELL, "This has too few samples to show anything.", ""};
    if (vms_known(analysis->live_bytes))
        analysis->verdict.headline =
            vms_arena_printf(&analysis->arena, "One %s shows what is large, not what grows.", kind);
    else if (analysis->allocated.count)
        analysis->verdict.headline = "This shows who allocates, not what stays alive.";
    if (analysis->basis == VMS_GROWTH_BY_AGES)
        analysis->verdict.detail = "The ages of the live samples point to no leak, but they often miss one. "
                                   "Two dumps would show it.";
    if (largest)
        add_large_holder(analysis, largest);
}

static void add_allocation(struct vms_heap_analysis *analysis) {
    const struct vms_culprit *busiest = analysis->allocated.items;
    if (analysis->allocated.count && busiest->share >= HEAVY_SHARE && busiest->bytes >= HEAVY_BYTES &&
        busiest->function && !analysis->growing.count)
        add(analysis, VMS_HEAVY_ALLOCATION, VMS_INFO, busiest,
            vms_arena_printf(&analysis->arena, "One function makes %s of all that is allocated: %s.",
                             vms_format_share(busiest->share).text, amount_of(busiest, &analysis->arena)),
            "If collecting costs too much, start there: reuse what it makes, or call it less often.");
}

static void add_no_leak(struct vms_heap_analysis *analysis) {
    if (analysis->basis >= VMS_GROWTH_BY_TWO)
        add_no_growth(analysis);
    else
        add_unseen_growth(analysis);
    if (analysis->creeping.count)
        add_creeping(analysis);
    if (analysis->passing.count)
        add_passing(analysis);
    if (analysis->verdict.outcome == VMS_HEALTHY && analysis->has_rough_dump)
        analysis->verdict = (struct vms_verdict){VMS_CANNOT_TELL, "No objects piled up.",
                                                 "These dumps' sizes are too low to show that nothing grew."};
}

void vms_add_heap_findings(struct vms_heap_analysis *analysis) {
    bool filled_heap = analysis->end >= VMS_LOG_SHOWS_FULL_HEAP;
    if (filled_heap)
        add_running_out(analysis);
    if (analysis->growing.count)
        add_growth(analysis);
    if (!filled_heap && analysis->growing.count)
        analysis->verdict = analysis->on_growth;
    else if (!filled_heap)
        add_no_leak(analysis);
    if (analysis->end == VMS_LOG_SHOWS_OTHER_END)
        tell_of_other_end(analysis);
    add_allocation(analysis);
}
