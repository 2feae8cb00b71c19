/* The diagnosis of many streams together. It stays short however many there are: each finding appears once,
 * for the stream where it is worst. A minor stream, such as a launcher or an idle worker, is heard only when
 * something is really wrong with it. */
#include "analyse/rules/rule.h"

enum {
    NAMES_SHOWN = 3
};

/* The streams that have one finding. */
struct sighting {
    const struct vms_finding *worst;
    const struct vms_diagnosis *where;
    int64_t count;
    const char *names[NAMES_SHOWN + 1];
};

struct review {
    const struct vms_diagnosis *main; /* The stream with the most collections. */
    struct sighting sightings[VMS_RULE_COUNT];
    int64_t outcomes[VMS_PROBLEM + 1], minor;
    size_t findings;
};

static bool is_short_lived(const struct vms_stats *stats, const struct vms_stats *busiest) {
    return vms_known(stats->span_ns) && stats->span_ns < busiest->span_ns / 10;
}

bool vms_is_minor(const struct vms_stats *stats, const struct vms_stats *busiest) {
    int64_t most = busiest->collections;
    return stats->collections < most / 5 || (stats->collections < 8 && most >= 8) ||
           is_short_lived(stats, busiest);
}

bool vms_is_heard(const struct vms_diagnosis *stream, const struct vms_stats *busiest) {
    if (stream->verdict.outcome == VMS_PROBLEM)
        return true;
    /* A leaking heap is collected less and less often, so a long-lived stream's hint of one is kept. */
    if (stream->count > 0 && stream->findings[0].id == vms_finding_id(VMS_LEAK))
        return !is_short_lived(stream->stats, busiest);
    return !vms_is_minor(stream->stats, busiest);
}

static bool is_worse(const struct vms_finding *finding, const struct vms_diagnosis *where,
                     const struct sighting *than) {
    if (finding->severity != than->worst->severity)
        return finding->severity > than->worst->severity;
    return where->stats->pause.total_ns > than->where->stats->pause.total_ns;
}

static void note(struct review *review, const struct vms_diagnosis *where, const struct vms_finding *finding) {
    size_t rule = 0;
    while (finding->id != vms_finding_id(rule))
        rule++;
    struct sighting *sighting = &review->sightings[rule];
    if (sighting->count <= NAMES_SHOWN)
        sighting->names[sighting->count] = finding->stream->name;
    if (sighting->count++ == 0 || is_worse(finding, where, sighting)) {
        sighting->worst = finding;
        sighting->where = where;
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

/* Whether the finding's cause is shown for the same stream, so that it can follow it. */
static bool follows(const struct sighting *symptom, const struct sighting *cause) {
    return symptom->worst && cause->worst && symptom->where == cause->where &&
           symptom->worst->caused_by == cause->worst->id;
}

/* Lists a finding and those that follow it, and takes them out of the review. */
static void take(struct review *review, size_t rule, struct vms_arena *arena, struct vms_diagnosis *all) {
    struct sighting *cause = &review->sightings[rule];
    all->findings[all->count++] = with_others(cause, arena);
    for (struct sighting *symptom = cause + 1; symptom < review->sightings + VMS_RULE_COUNT; symptom++) {
        if (follows(symptom, cause)) {
            all->findings[all->count++] = with_others(symptom, arena);
            symptom->worst = NULL;
        }
    }
    cause->worst = NULL;
}

/* The rule with the most severe finding; VMS_RULE_COUNT if none is left. */
static size_t most_urgent(const struct review *review) {
    size_t best = VMS_RULE_COUNT;
    for (size_t rule = 0; rule < VMS_RULE_COUNT; rule++) {
        const struct vms_finding *finding = review->sightings[rule].worst;
        if (finding && (best == VMS_RULE_COUNT || finding->severity > review->sightings[best].worst->severity))
            best = rule;
    }
    return best;
}

static const char *detail_of(const struct review *review, size_t count, struct vms_arena *arena) {
    const int64_t *outcomes = review->outcomes;
    const char *detail = "";
    if (outcomes[VMS_PROBLEM] > 0)
        vms_append(arena, &detail, "%s of %s streams %s a problem.", VMS_NUMBER(outcomes[VMS_PROBLEM]),
                   VMS_NUMBER((int64_t)count), outcomes[VMS_PROBLEM] == 1 ? "has" : "have");
    else if (*review->main->verdict.detail)
        vms_append(arena, &detail, "In %s, the busiest of %s streams: %s", review->main->stats->stream->name,
                   VMS_NUMBER((int64_t)count), review->main->verdict.detail);
    if (review->minor > 0)
        vms_append(arena, &detail, " %s small stream%s nothing serious.", VMS_NUMBER(review->minor),
                   review->minor == 1 ? " shows" : "s show");
    return detail;
}

static void review_streams(const struct vms_diagnosis *streams, size_t count, struct review *review) {
    review->main = streams;
    for (size_t i = 1; i < count; i++)
        if (streams[i].stats->collections > review->main->stats->collections)
            review->main = &streams[i];
    for (const struct vms_diagnosis *stream = streams; stream < streams + count; stream++) {
        if (!vms_is_heard(stream, review->main->stats)) {
            review->minor++;
            continue;
        }
        review->outcomes[stream->verdict.outcome]++;
        review->findings += stream->count;
        for (size_t i = 0; i < stream->count; i++)
            note(review, stream, &stream->findings[i]);
    }
}

static void add_repeats(const struct vms_diagnosis *streams, size_t count, const struct vms_stats *busiest,
                        struct vms_diagnosis *all) {
    for (const struct vms_diagnosis *stream = streams; stream < streams + count; stream++) {
        for (size_t i = 0; i < stream->count && vms_is_heard(stream, busiest); i++) {
            const struct vms_finding *finding = &stream->findings[i], *listed = all->findings;
            while (listed->id != finding->id)
                listed++;
            if (listed->stream != finding->stream)
                all->findings[all->count + all->repeats++] = *finding;
        }
    }
}

bool vms_diagnose_all(const struct vms_diagnosis *streams, size_t count, struct vms_arena *arena,
                      struct vms_diagnosis *all) {
    *all = count == 1 ? streams[0]
                      : (struct vms_diagnosis){.verdict = {VMS_CANNOT_TELL, "There are no GC records.", ""}};
    all->stats = NULL;
    if (count <= 1)
        return true;
    struct review review = {0};
    review_streams(streams, count, &review);
    if (!(all->findings = VMS_NEW(arena, struct vms_finding, review.findings + 1)))
        return false;

    /* The verdict is that of the stream with the worst outcome, and among those the most urgent finding. */
    const struct vms_diagnosis *deciding = review.main;
    bool decided = false;
    for (size_t rule; (rule = most_urgent(&review)) < VMS_RULE_COUNT;) {
        const struct vms_diagnosis *where = review.sightings[rule].where;
        if (!decided || where->verdict.outcome > deciding->verdict.outcome)
            deciding = where;
        decided = true;
        take(&review, rule, arena, all);
    }
    add_repeats(streams, count, review.main->stats, all);
    all->verdict = deciding->verdict;
    all->verdict.detail = detail_of(&review, count, arena);
    return !arena->failed;
}
