/* The diagnosis of many streams together. It stays short however many there are: each finding appears once
 * for the streams that need the same advice, given for the one where it is worst. A minor stream, such as a
 * launcher or an idle worker, is heard only when something is really wrong with it. */
#include "analyse/main_stream.h"
#include "analyse/ranking.h"
#include "analyse/verdict.h"

#include <stdlib.h>

enum {
    NAMES_SHOWN = 3
};

/* The streams that have one finding, other than as a symptom. */
struct sighting {
    const struct vms_finding *worst;
    const struct vms_diagnosis *where;
    size_t rank; /* Of that stream. */
    int64_t count;
    const char *names[NAMES_SHOWN + 1];
};

struct review {
    const struct vms_diagnosis *streams, *main;
    const size_t *ranking;
    size_t count;
    struct vms_goal goal;
    int64_t lost_ns;
    bool knows_saving;      /* Of every stream that has a say. */
    struct vms_names kinds; /* Numbers the sightings. */
    VMS_ARRAY(struct sighting) sightings;
    struct vms_arena *arena;
    int64_t outcomes[VMS_PROBLEM + 1], minor;
    size_t findings;
};

/* One collector's flags, or one version's, may stop another from starting. NULL when out of memory. */
static struct sighting *sighting_of(struct review *review, const struct vms_finding *finding) {
    const struct vms_stream *stream = finding->stream;
    const char *kind =
        vms_arena_printf(review->arena, "%d %s %s %s", finding->topic, stream->runtime->id,
                         stream->host ? stream->host : "", stream->collector ? stream->collector : "");
    for (size_t i = 0; i < finding->advice.action_count; i++)
        kind = vms_arena_printf(review->arena, "%s %s %s", kind, finding->advice.actions[i].name,
                                finding->advice.actions[i].delivery->where);
    uint32_t number = vms_names_add(&review->kinds, vms_span_of(kind));
    if (number && (number <= review->sightings.count || VMS_PUSH(review->sightings, (struct sighting){0})))
        return &review->sightings.items[number - 1];
    review->arena->failed = true;
    return NULL;
}

static void note(struct review *review, size_t rank, const struct vms_finding *finding) {
    struct sighting *sighting = sighting_of(review, finding);
    if (!sighting)
        return;
    if (sighting->count <= NAMES_SHOWN)
        sighting->names[sighting->count] = finding->stream->name;
    if (sighting->count++ == 0 || finding->severity > sighting->worst->severity) {
        sighting->worst = finding;
        sighting->where = &review->streams[review->ranking[rank]];
        sighting->rank = rank;
    }
}

static struct vms_finding with_others(const struct sighting *sighting, struct vms_arena *arena) {
    struct vms_finding finding = *sighting->worst;
    int64_t others = sighting->count - 1, shown = 0;
    for (int64_t i = 0; shown < vms_min(others, NAMES_SHOWN); i++)
        if (sighting->names[i] != finding.stream->name)
            vms_append(arena, &finding.message, shown++ ? ", %s" : " Also in %s", sighting->names[i]);
    if (others > shown)
        vms_append(arena, &finding.message, " and %s more", VMS_NUMBER(others - shown));
    if (others > 0)
        vms_append(arena, &finding.message, ".");
    return finding;
}

/* Lists the sighting's worst finding, and then its symptoms in the same stream. */
static void list(const struct sighting *sighting, struct vms_arena *arena, struct vms_diagnosis *all) {
    const struct vms_finding *end = sighting->where->findings + sighting->where->count;
    all->findings[all->count++] = with_others(sighting, arena);
    for (const struct vms_finding *symptom = sighting->worst + 1; symptom < end && symptom->cause; symptom++)
        all->findings[all->count++] = *symptom;
}

static void tell_what_is_fine(const struct review *review, const struct vms_diagnosis *first,
                              const char **detail) {
    const struct vms_diagnosis *program = review->main;
    if (*first->verdict.detail)
        vms_append(review->arena, detail, "In %s, the %s of %s streams: %s", first->stats->stream->name,
                   first == program ? "busiest" : "worst", VMS_NUMBER((int64_t)review->count),
                   first->verdict.detail);
    if (first != program && *program->verdict.detail)
        vms_append(review->arena, detail, " In %s, the busiest: %s", program->stats->stream->name,
                   program->verdict.detail);
}

static const char *detail_of(const struct review *review, const struct vms_diagnosis *first) {
    struct vms_arena *arena = review->arena;
    size_t count = review->count;
    const int64_t *outcomes = review->outcomes;
    const char *detail = "";
    if (outcomes[VMS_PROBLEM] > 0)
        vms_append(arena, &detail, "%s of %s streams %s a problem.", VMS_NUMBER(outcomes[VMS_PROBLEM]),
                   VMS_NUMBER((int64_t)count), outcomes[VMS_PROBLEM] == 1 ? "has" : "have");
    else if (!review->goal.is_time)
        tell_what_is_fine(review, first, &detail);
    if (review->goal.is_time && review->knows_saving)
        vms_tell_saving(arena, &detail, review->lost_ns, vms_program_time_ns(review->main));
    else if (review->minor > 0)
        vms_append(arena, &detail, " %s small stream%s nothing serious.", VMS_NUMBER(review->minor),
                   review->minor == 1 ? " shows" : "s show");
    return detail;
}

static void review_streams(struct review *review) {
    for (size_t rank = 0; rank < review->count; rank++) {
        const struct vms_diagnosis *stream = &review->streams[review->ranking[rank]];
        review->lost_ns = vms_add(review->lost_ns, stream->lost_ns);
        if (!vms_has_a_say(stream, review->main, review->goal)) {
            review->minor++;
            continue;
        }
        review->outcomes[stream->verdict.outcome]++;
        review->findings += stream->count;
        review->knows_saving &= stream->knows_saving;
        for (size_t i = 0; i < stream->count; i++)
            if (!stream->findings[i].cause)
                note(review, rank, &stream->findings[i]);
    }
}

/* Copies the findings that no sighting shows to `repeats`, and gives their number. */
static size_t gather_repeats(struct review *review, struct vms_finding *repeats) {
    size_t gathered = 0;
    for (size_t rank = 0; rank < review->count; rank++) {
        const struct vms_diagnosis *stream = &review->streams[review->ranking[rank]];
        const struct sighting *sighting = NULL; /* Symptoms follow their cause, and go with it. */
        for (size_t i = 0; i < stream->count && vms_has_a_say(stream, review->main, review->goal); i++) {
            sighting = stream->findings[i].cause ? sighting : sighting_of(review, &stream->findings[i]);
            if (sighting && sighting->where != stream)
                repeats[gathered++] = stream->findings[i];
        }
    }
    return gathered;
}

static int by_rank(const void *left, const void *right) {
    const struct sighting *a = left, *b = right;
    if (a->worst->severity != b->worst->severity)
        return a->worst->severity < b->worst->severity ? 1 : -1;
    return a->rank != b->rank ? (a->rank > b->rank ? 1 : -1) : (a->worst > b->worst) - (a->worst < b->worst);
}

/* An all-clear is about every stream, and as guarded as any of theirs. Any other is about the first. */
static struct vms_verdict verdict_of(const struct review *review) {
    const struct vms_diagnosis *first = &review->streams[review->ranking[0]];
    struct vms_verdict verdict = {first->verdict.outcome, first->verdict.headline, detail_of(review, first)};
    if (verdict.outcome != VMS_HEALTHY)
        verdict.headline =
            vms_arena_printf(review->arena, "%s: %s", first->stats->stream->name, verdict.headline);
    else if (review->sightings.count)
        verdict.headline = review->sightings.items[0].where->verdict.headline;
    return verdict;
}

static void sum_up(struct review *review, struct vms_diagnosis *all) {
    struct vms_arena *arena = review->arena;
    if (arena->failed || !(all->findings = VMS_NEW(arena, struct vms_finding, review->findings + 1)))
        return;
    all->repeats = gather_repeats(review, all->findings);
    memmove(all->findings + review->findings - all->repeats, all->findings,
            all->repeats * sizeof *all->findings);
    if (review->sightings.count)
        qsort(review->sightings.items, review->sightings.count, sizeof *review->sightings.items, by_rank);
    for (size_t i = 0; i < review->sightings.count && !arena->failed; i++)
        list(&review->sightings.items[i], arena, all);
    all->lost_ns = review->lost_ns;
    all->verdict = verdict_of(review);
}

bool vms_diagnose_all(const struct vms_diagnosis *streams, const size_t *ranking, size_t count,
                      struct vms_goal goal, struct vms_arena *arena, struct vms_diagnosis *all) {
    *all = count == 1 ? streams[0]
                      : (struct vms_diagnosis){.verdict = {VMS_CANNOT_TELL, "There are no GC records.", ""}};
    all->stats = NULL;
    if (count <= 1)
        return true;
    struct review review = {.streams = streams,
                            .main = vms_main_stream(streams, count),
                            .ranking = ranking,
                            .count = count,
                            .goal = goal,
                            .knows_saving = true,
                            .arena = arena};
    review_streams(&review);
    sum_up(&review, all);
    vms_names_free(&review.kinds);
    free(review.sightings.items);
    return !arena->failed;
}
