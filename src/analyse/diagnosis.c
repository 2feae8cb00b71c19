/* Runs the rules over one stream, and orders what they find. */
#include "analyse/diagnosis.h"

#include "analyse/advise.h"
#include "analyse/blame.h"
#include "analyse/verdict.h"

#include <math.h>

static const struct {
    enum vms_topic topic;
    bool (*find)(const struct vms_inquiry *in, struct vms_finding *finding);
} rules[] = {
#define X(topic, function) {topic, function},
    VMS_RULES(X)
#undef X
};

bool vms_outranks(const struct vms_finding *a, const struct vms_finding *b) {
    return a->severity != b->severity ? a->severity > b->severity : a->weight > b->weight;
}

/* A cause is as severe as its worst symptom, and explains all that they do. */
static void raise_cause(struct vms_finding *drafts, size_t count, const struct vms_finding *symptom) {
    for (struct vms_finding *cause = drafts; cause < drafts + count; cause++) {
        if (cause->topic == symptom->cause) {
            cause->severity = vms_max(cause->severity, symptom->severity);
            cause->weight = fmax(cause->weight, symptom->weight);
        }
    }
}

/* Lists the causes in order of rank, each followed by its symptoms. */
static void arrange(struct vms_finding *drafts, size_t count, struct vms_finding **order) {
    struct vms_finding *causes[VMS_COUNT(rules)];
    size_t cause_count = 0;
    for (struct vms_finding *draft = drafts; draft < drafts + count; draft++) {
        if (draft->cause)
            continue;
        size_t at = cause_count++;
        for (; at > 0 && vms_outranks(draft, causes[at - 1]); at--)
            causes[at] = causes[at - 1];
        causes[at] = draft;
    }
    for (size_t i = 0; i < cause_count; i++) {
        *order++ = causes[i];
        for (struct vms_finding *draft = causes[i]; draft < drafts + count; draft++)
            if (draft->cause == causes[i]->topic)
                *order++ = draft;
    }
}

/* A log covers only the time from its first collection to its last. A build's cost is a share of all its
 * life. */
static int64_t whole_time(const struct vms_inquiry *in) {
    const struct vms_stream *stream = in->stream;
    if (!in->goal.is_time)
        return in->stats->span_ns;
    if (stream->observed)
        return vms_max(in->stats->span_ns, stream->observed->lifetime_ns);
    return vms_max(in->stats->span_ns, stream->run ? stream->run->wall_ns : VMS_ABSENT);
}

bool vms_diagnose(const struct vms_timeline *timeline, const struct vms_stats *all_stats, size_t index,
                  const struct vms_heap_analysis *heap, struct vms_goal goal, struct vms_arena *arena,
                  struct vms_diagnosis *diagnosis) {
    struct vms_inquiry in; /* Not zeroed: the clues are large, and there may be many small streams. */
    in.timeline = timeline;
    in.all_stats = all_stats;
    in.stats = &all_stats[index];
    in.stream = in.stats->stream;
    in.arena = arena;
    in.goal = goal;
    in.whole_ns = whole_time(&in);
    memset(in.found, 0, sizeof in.found);
    vms_clues_of(in.stats, goal, &in.clues);
    in.growth = vms_growth_of(in.stats, &in.clues);
    in.heap = vms_heap_of_stream(&in, heap);

    struct vms_finding drafts[VMS_COUNT(rules)], *order[VMS_COUNT(rules)] = {0};
    size_t count = 0;
    for (size_t rule = 0; rule < VMS_COUNT(rules); rule++) {
        struct vms_finding *draft = &drafts[count];
        *draft = (struct vms_finding){.topic = rules[rule].topic, .stream = in.stream};
        if (!vms_blame_code(&in, draft, rules[rule].find(&in, draft)))
            continue;
        raise_cause(drafts, count, draft);
        in.found[draft->topic] = draft;
        count++;
    }

    *diagnosis = (struct vms_diagnosis){
        .stats = in.stats, .goal = goal, .count = count, .lost_ns = vms_most_to_save_ns(&in)};
    diagnosis->knows_saving = vms_knows_saving(&in);
    diagnosis->growth_per_second = vms_growth_per_second(&in.clues, &in.growth);
    diagnosis->heap_judged = in.found[VMS_LEAK] || in.growth.trend.shape == VMS_SHAPE_LEVEL;
    if (count > 0 && !(diagnosis->findings = VMS_NEW(arena, struct vms_finding, count)))
        return false;
    arrange(drafts, count, order);
    /* In order of rank, so that where two pieces of advice would clash, the lesser gives way. */
    for (size_t i = 0; i < count && order[i]; i++) {
        if (!order[i]->advice.text)
            order[i]->advice = vms_advice_for(&in, order[i]);
        if (!order[i]->cause && order[i]->severity > VMS_INFO)
            vms_tell_when(&in, order[i]);
        diagnosis->findings[i] = *order[i];
    }
    diagnosis->verdict = vms_verdict_of(&in, order[0]);
    return !arena->failed;
}

enum vms_topic vms_diagnosed_topic(size_t index) {
    return index < VMS_COUNT(rules) ? rules[index].topic : VMS_NO_TOPIC;
}
