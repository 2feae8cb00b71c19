#include "analyse/heap/analysis.h"

#include "analyse/heap/evidence.h"
#include "analyse/heap/findings.h"

#include <stdlib.h>

/* A site with less of the bytes than this is not listed. */
#define LEAST_SITE_SHARE 0.005
/* Nor is one with fewer of the objects that a runtime chose to follow. */
#define LEAST_THIN_SAMPLES 3
#define LEAST_PASSING_OBJECTS 16
/* Of a site's work in hand, no more than one part in so many is older. */
#define MOST_OLDER_SHARE 20
/* Over half of what a leak gains is older. Noise and warm-up may come to one part in so many. */
#define MOST_KEPT_SHARE 8

/* One process, and what its inputs show. */
struct process {
    const struct vms_heap_origin *origin;
    struct vms_heap_analysis *analysis;
    struct vms_dump_evidence dumps;
    struct vms_profile_evidence profiles;
};

/* Keeps the list in order, and short. */
static void insert(struct vms_suspects *list, struct vms_culprit suspect, struct vms_arena *arena) {
    if (!VMS_RESERVE(*list, 1)) {
        arena->failed = true;
        return;
    }
    size_t at = list->count;
    for (; at && list->items[at - 1].bytes < suspect.bytes; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = suspect;
    list->count += list->count < VMS_MOST_SUSPECTS;
}

static void add_suspect(struct process *process, struct vms_suspects *list, struct vms_culprit suspect) {
    suspect.origin = process->origin;
    suspect.process = process->origin->process;
    insert(list, suspect, &process->analysis->arena);
}

/* The type that a site makes most of is named only if that is most of what it makes. */
static struct vms_culprit suspect_of(const struct vms_site_total *site) {
    struct vms_culprit suspect = site->suspect;
    suspect.type = site->type_bytes > suspect.bytes / 2 ? suspect.type : NULL;
    return suspect;
}

static void add_sites(struct process *process, struct vms_suspects *list, const struct vms_sites *sites,
                      int64_t least_objects) {
    for (size_t i = 0; i < sites->count && sites->ranked[i]->suspect.share >= LEAST_SITE_SHARE; i++)
        if (sites->ranked[i]->suspect.objects >= least_objects)
            add_suspect(process, list, suspect_of(sites->ranked[i]));
}

/* Gives a holder the site that fits it, and returns that; or NULL. */
static const struct vms_site_total *join(const struct process *process, struct vms_culprit *holders,
                                         size_t count, size_t index, bool have_grown) {
    bool is_inferred;
    const struct vms_site_total *site =
        vms_site_for_holder(&process->profiles, holders, count, index, have_grown, &is_inferred);
    if (site && !holders[index].function) {
        vms_take_site(&holders[index], &site->suspect);
        holders[index].is_site_inferred = is_inferred;
    }
    return site;
}

static struct vms_suspects *list_for(const struct process *process, enum vms_course course) {
    struct vms_heap_analysis *analysis = process->analysis;
    return course == VMS_GROWING    ? &analysis->growing
           : course == VMS_SETTLED  ? &analysis->settled
           : course == VMS_CREEPING ? &analysis->creeping
                                    : &analysis->passing;
}

/* Whether the sites that have only recent objects account for the holder, and the others have gained next to
 * nothing. A round may come at any point of a batch. */
static bool is_work_in_hand(const struct vms_profile_evidence *profiles, const struct vms_culprit *holder) {
    int64_t in_hand_bytes = 0, kept_bytes = 0;
    for (size_t i = 0; i < profiles->live.count; i++) {
        const struct vms_site_total *site = profiles->live.ranked[i];
        if (site->recent_bytes >= site->suspect.bytes - site->suspect.bytes / MOST_OLDER_SHARE)
            in_hand_bytes = vms_add(in_hand_bytes, site->recent_bytes);
        else if (site->suspect.owner != VMS_OF_RUNTIME)
            kept_bytes = vms_add(kept_bytes, vms_max(site->gained_bytes - site->recent_bytes, 0));
    }
    return in_hand_bytes >= holder->held_bytes / 2 && kept_bytes <= holder->bytes / MOST_KEPT_SHARE;
}

/* Samples have ages, which dumps do not. They say nothing of what is outside the heap, nor of one array that
 * is copied as it grows. What filled the heap is to blame, however new it is. */
static enum vms_course course_with_samples(const struct process *process, size_t index,
                                           const struct vms_site_total *site) {
    const struct vms_culprit *holder = &process->dumps.grown[index];
    enum vms_course course = process->dumps.courses[index];
    if (course != VMS_GROWING || process->profiles.is_thin || holder->outside_bytes)
        return course;
    if (site && site->course == VMS_SETTLED)
        return VMS_SETTLED;
    bool may_pass = holder->objects >= LEAST_PASSING_OBJECTS && holder->shape != VMS_HELD_AS_BACKLOG &&
                    process->analysis->end != VMS_DUMPED_AT_END;
    return may_pass && is_work_in_hand(&process->profiles, holder) ? VMS_PASSING : course;
}

static void add_grown_holders(struct process *process) {
    struct vms_dump_evidence *dumps = &process->dumps;
    for (size_t i = 0; i < dumps->grown_count; i++) {
        const struct vms_site_total *site = join(process, dumps->grown, dumps->grown_count, i, true);
        const struct vms_culprit *holder = &dumps->grown[i];
        if (dumps->courses[i])
            add_suspect(process, list_for(process, course_with_samples(process, i, site)), *holder);
        for (size_t j = 0; holder->held_by && j < dumps->retained_count; j++) {
            struct vms_culprit *same = &dumps->retained[j];
            if (same->held_by && strcmp(same->held_by, holder->held_by) == 0 &&
                same->holder_script == holder->holder_script) {
                vms_take_site(same, holder);
                same->is_site_inferred = holder->is_site_inferred;
            }
        }
    }
}

/* `made_by` has the site of each of the dump's largest holders, or NULL. */
static void add_grown_sites(struct process *process, const struct vms_site_total *const *made_by) {
    const struct vms_sites *live = &process->profiles.live;
    int64_t gains = 0;
    for (size_t i = 0; i < live->count; i++)
        gains = vms_add(gains, live->ranked[i]->course ? live->ranked[i]->gained_bytes : 0);
    for (size_t i = 0; i < live->count; i++) {
        const struct vms_site_total *site = live->ranked[i];
        struct vms_culprit suspect = suspect_of(site);
        for (size_t j = 0; j < process->dumps.retained_count; j++)
            if (made_by[j] == site)
                suspect = process->dumps.retained[j];
        suspect.bytes = site->gained_bytes;
        suspect.objects = site->gained_objects;
        suspect.share =
            (double)suspect.bytes / (double)vms_max(vms_max(gains, process->profiles.grown_bytes), 1);
        /* By ages alone, all that a program sets up at its start would count as settled. */
        if (site->course && (site->course != VMS_SETTLED || process->profiles.basis != VMS_GROWTH_BY_AGES))
            add_suspect(process, list_for(process, site->course), suspect);
    }
}

/* Dumps are exact, so where they can tell what grew, profiles only say who made it. */
static void conclude(struct process *process) {
    struct vms_heap_analysis *analysis = process->analysis;
    struct vms_dump_evidence *dumps = &process->dumps;
    const struct vms_profile_evidence *profiles = &process->profiles;
    const struct vms_site_total *made_by[VMS_MOST_SUSPECTS] = {0};
    add_grown_holders(process);
    for (size_t i = 0; i < dumps->retained_count; i++) {
        made_by[i] = join(process, dumps->retained, dumps->retained_count, i, false);
        add_suspect(process, &analysis->retained, dumps->retained[i]);
    }
    if (!dumps->basis)
        add_grown_sites(process, made_by);
    if (!dumps->retained_count)
        add_sites(process, &analysis->retained, &profiles->live, profiles->is_thin ? LEAST_THIN_SAMPLES : 0);
    add_sites(process, &analysis->allocated, &profiles->allocated, 0);

    analysis->basis = dumps->basis ? dumps->basis : profiles->basis;
    bool knows_live = profiles->live.count && !profiles->is_thin;
    analysis->uncompared_processes =
        analysis->basis < VMS_GROWTH_BY_TWO && (vms_known(dumps->live_bytes) || profiles->live.count);
    analysis->live_bytes = vms_or(dumps->live_bytes, knows_live ? profiles->live.total_bytes : VMS_ABSENT);
    analysis->allocated_bytes = profiles->allocated.count ? profiles->allocated.total_bytes : VMS_ABSENT;
    analysis->grown_bytes = vms_or(dumps->grown_bytes, profiles->grown_bytes);
    analysis->engine_grown_bytes = dumps->engine_grown_bytes;
}

/* A partial dump is used only if there is no whole one. */
static void study_dumps(struct process *process, const struct vms_heap_progress *progress) {
    const struct vms_heap *heap = process->analysis->heap;
    const struct vms_heap_graph **whole = VMS_NEW(&process->analysis->arena, const struct vms_heap_graph *,
                                                  heap->graphs.count + 1),
                                *last = NULL;
    size_t count = 0;
    for (size_t i = 0; whole && i < heap->graphs.count; i++)
        if (vms_heap_same_process(&heap->graphs.items[i]->origin, process->origin) &&
            !(last = heap->graphs.items[i])->origin.is_partial)
            whole[count++] = last;
    process->analysis->has_whole_dump = count > 0;
    if (!last)
        return;
    if (last->ran_out)
        process->analysis->end = VMS_DUMPED_AT_END;
    process->analysis->has_rough_dump = last->is_rough;
    vms_study_dumps(count ? whole : &last, count ? count : 1, progress, &process->dumps,
                    &process->analysis->arena);
}

static void study_profiles(struct process *process) {
    const struct vms_heap *heap = process->analysis->heap;
    const struct vms_heap_profile **own =
        VMS_NEW(&process->analysis->arena, const struct vms_heap_profile *, heap->profiles.count + 1);
    size_t count = 0;
    for (size_t i = 0; own && i < heap->profiles.count; i++)
        if (vms_heap_same_process(&heap->profiles.items[i]->origin, process->origin))
            own[count++] = heap->profiles.items[i];
    if (count)
        vms_study_profiles(own, count, &process->profiles, &process->analysis->arena);
}

static struct vms_heap_analysis empty_analysis(const struct vms_heap *heap, size_t process_count) {
    return (struct vms_heap_analysis){.heap = heap,
                                      .process_count = process_count,
                                      .allocated_bytes = VMS_ABSENT,
                                      .live_bytes = VMS_ABSENT,
                                      .grown_bytes = VMS_ABSENT,
                                      .engine_grown_bytes = VMS_ABSENT};
}

static void analyse_process(const struct vms_heap *heap, size_t input, const enum vms_heap_end *ends,
                            const struct vms_heap_progress *progress, struct vms_heap_analysis *analysis) {
    *analysis = empty_analysis(heap, 1);
    analysis->origin = vms_heap_input(heap, input);
    analysis->end = ends ? ends[input] : VMS_END_NOT_SEEN;
    struct process process = {
        .origin = analysis->origin,
        .analysis = analysis,
        .dumps = {.live_bytes = VMS_ABSENT, .grown_bytes = VMS_ABSENT, .engine_grown_bytes = VMS_ABSENT},
        .profiles.grown_bytes = VMS_ABSENT};
    study_dumps(&process, progress);
    study_profiles(&process);
    if (!analysis->arena.failed)
        conclude(&process);
    vms_sites_free(&process.profiles.allocated);
    vms_sites_free(&process.profiles.live);
    vms_add_heap_findings(analysis);
}

static void add_to(int64_t *sum, int64_t bytes) {
    if (vms_known(bytes) && __builtin_add_overflow(vms_or(*sum, 0), bytes, sum))
        *sum = INT64_MAX;
}

static void add_list(struct vms_suspects *list, const struct vms_suspects *more, struct vms_arena *arena) {
    for (size_t i = 0; i < more->count; i++)
        insert(list, more->items[i], arena);
}

static void add_process(struct vms_heap_analysis *all, const struct vms_heap_analysis *one) {
    add_list(&all->allocated, &one->allocated, &all->arena);
    add_list(&all->retained, &one->retained, &all->arena);
    add_list(&all->growing, &one->growing, &all->arena);
    add_list(&all->settled, &one->settled, &all->arena);
    add_list(&all->creeping, &one->creeping, &all->arena);
    add_list(&all->passing, &one->passing, &all->arena);
    add_to(&all->live_bytes, one->live_bytes);
    add_to(&all->allocated_bytes, one->allocated_bytes);
    add_to(&all->grown_bytes, one->grown_bytes);
    add_to(&all->engine_grown_bytes, one->engine_grown_bytes);
    all->basis = one->basis > all->basis ? one->basis : all->basis;
    all->end = one->end > all->end ? one->end : all->end;
    all->has_whole_dump |= one->has_whole_dump;
    all->has_rough_dump |= one->has_rough_dump;
    all->uncompared_processes += one->uncompared_processes;
    all->arena.failed |= one->arena.failed;
}

static bool is_first_of_process(const struct vms_heap *heap, size_t input) {
    size_t first = 0;
    while (!vms_heap_same_process(vms_heap_input(heap, first), vms_heap_input(heap, input)))
        first++;
    return first == input;
}

bool vms_heap_analyse(const struct vms_heap *heap, const enum vms_heap_end *ends,
                      const struct vms_heap_progress *progress, struct vms_heap_analysis *analysis) {
    size_t count = 0;
    for (size_t i = 0; i < vms_heap_input_count(heap); i++)
        count += is_first_of_process(heap, i);
    if (count == 1) {
        analyse_process(heap, 0, ends, progress, analysis);
        return !analysis->arena.failed;
    }
    *analysis = empty_analysis(heap, 0);
    analysis->several = VMS_NEW(&analysis->arena, struct vms_heap_analysis, count + 1);
    for (size_t i = 0; i < vms_heap_input_count(heap) && !analysis->arena.failed; i++) {
        if (!is_first_of_process(heap, i))
            continue;
        struct vms_heap_analysis *one = &analysis->several[analysis->process_count++];
        analyse_process(heap, i, ends, progress, one);
        add_process(analysis, one);
    }
    vms_add_heap_findings(analysis);
    return !analysis->arena.failed;
}

const struct vms_heap_analysis *vms_heap_process_of(const struct vms_heap_analysis *analysis,
                                                    const struct vms_heap_origin *input) {
    size_t index = 0;
    while (!vms_heap_same_process(vms_heap_process(analysis, index)->origin, input))
        index++;
    return vms_heap_process(analysis, index);
}

static void free_own(struct vms_heap_analysis *analysis) {
    free(analysis->allocated.items);
    free(analysis->retained.items);
    free(analysis->growing.items);
    free(analysis->settled.items);
    free(analysis->creeping.items);
    free(analysis->passing.items);
    free(analysis->findings.items);
    vms_arena_free(&analysis->arena);
}

void vms_heap_analysis_free(struct vms_heap_analysis *analysis) {
    for (size_t i = 0; analysis->several && i < analysis->process_count; i++)
        free_own(&analysis->several[i]);
    free_own(analysis);
    *analysis = (struct vms_heap_analysis){0};
}
