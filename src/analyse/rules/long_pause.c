/* long-pause: stops that users would feel, and why they are long.
 *
 * Each is put down to the finding that explains it, or else to what its own figures show. If other findings
 * explain most of the time, this is their symptom; otherwise it tells of the rest. */
#include "analyse/rules/rule.h"

#include "analyse/stop_cause.h"

#include <math.h>

enum {
    LEAST_PHASES = 3 /* With fewer, the longest is only another name for the pause. */
};

struct part {
    const char *name;
    int64_t ns;
};

/* The innermost phase that took over half of the pause; failing that, the longest outer one. */
static struct part longest_phase(const struct vms_inquiry *in, const struct vms_event *pause) {
    size_t count;
    const struct vms_sample *samples = vms_event_phases(in->stream, pause, &count);
    struct part longest = {NULL, 0};
    const struct vms_phase *chosen = NULL;
    for (size_t i = 0; i < count && count >= LEAST_PHASES; i++) {
        const struct vms_phase *phase = vms_stream_phase(in->stream, samples[i].phase);
        int64_t ns = samples[i].ns;
        if (phase->site != VMS_IN_EVENT || ns > pause->duration_ns + pause->duration_ns / 20 ||
            (phase->parent && ns <= pause->duration_ns / 2))
            continue;
        if (!chosen || phase->depth > chosen->depth || (phase->depth == chosen->depth && ns > longest.ns)) {
            longest = (struct part){vms_name_text(in->timeline, phase->name), ns};
            chosen = phase;
        }
    }
    if (chosen && chosen->parent)
        longest.name = vms_arena_printf(
            in->arena, "%s / %s",
            vms_name_text(in->timeline, vms_stream_phase(in->stream, chosen->parent)->name), longest.name);
    return longest;
}

static struct part longest_part(const struct vms_inquiry *in, const struct vms_event *pause) {
    static const struct {
        enum vms_fact fact;
        const char *name;
    } parts[] = {{VMS_SCAVENGE_NS, "copying"},   {VMS_MARK_NS, "marking"},
                 {VMS_SWEEP_NS, "sweeping"},     {VMS_COMPACT_NS, "compacting"},
                 {VMS_EXTERNAL_NS, "callbacks"}, {VMS_TIME_TO_STOP_NS, "stopping threads"}};
    struct part longest = {NULL, 0};
    for (size_t i = 0; i < VMS_COUNT(parts); i++) {
        int64_t ns = vms_fact(in->stream, pause, parts[i].fact);
        if (ns > longest.ns && ns <= vms_stop_ns(in->stream, pause))
            longest = (struct part){parts[i].name, ns};
    }
    return longest;
}

static void tell_pause(const struct vms_inquiry *in, struct vms_finding *finding,
                       const struct vms_event *pause, const char *opening) {
    const char *title = vms_name_text(in->timeline, pause->title);
    VMS_TELL(in, finding, "%s was stopped for %s (%s%s%s)", opening, VMS_TIME(vms_stop_ns(in->stream, pause)),
             title, *title ? ", " : "", VMS_PLACE(in, pause));
    struct part longest = longest_phase(in, pause);
    bool named = longest.ns >= vms_stop_ns(in->stream, pause) / 4;
    if (!named)
        longest = longest_part(in, pause);
    if (longest.ns >= vms_stop_ns(in->stream, pause) / 4) {
        VMS_TELL(in, finding, named ? ", %s of it in the phase \"%s\"" : ", %s of it in %s",
                 VMS_TIME(longest.ns), longest.name);
        vms_cite_ms(finding, "phase_ms", longest.ns);
    }
    VMS_TELL(in, finding, ".");
}

/* A young pause that goes on roots is not made shorter by copying less. */
static enum vms_situation situation_of(const struct vms_inquiry *in, const struct vms_event *stop) {
    enum vms_situation situation = vms_slowed_by(in->stream, stop, in->clues.parallel_kinds);
    size_t count;
    const struct vms_sample *samples = vms_event_phases(in->stream, stop, &count);
    for (size_t i = 0; i < count && situation == VMS_IN_YOUNG; i++) {
        const struct vms_phase *phase = vms_stream_phase(in->stream, samples[i].phase);
        if (samples[i].ns > stop->duration_ns / 2 && phase->site == VMS_IN_EVENT &&
            strstr(vms_name_text(in->timeline, phase->name), "Root Scan") && vms_has(stop, VMS_HEAP_AFTER))
            return VMS_BUSY_ELSEWHERE;
    }
    return situation;
}

static const struct kind {
    enum vms_situation situation;
    const char *words;
} kinds[] = {{VMS_IN_SYSTEM, "that went on in the kernel"},
             {VMS_IN_REFERENCES, "that processed references"},
             {VMS_SLOW_FOR_WORK, "far too long for their work"},
             {VMS_BUSY_ELSEWHERE, "far too long for their work"},
             {VMS_ON_ONE_THREAD, "on one thread"},
             {VMS_IN_FULL, "of the whole heap"},
             {VMS_IN_YOUNG, "that copied young objects"}};

/* The long stops, sorted by what explains them. */
struct sorted {
    struct vms_group by_finding[VMS_TOPIC_COUNT];
    struct vms_group own, by_kind[VMS_COUNT(kinds)]; /* Those that no other finding explains. */
};

static bool is_warned_of(const struct vms_inquiry *in, enum vms_topic topic) {
    return in->found[topic] && in->found[topic]->severity > VMS_INFO;
}

static enum vms_topic finding_that_explains(const struct vms_inquiry *in, const struct vms_event *stop,
                                            enum vms_situation situation) {
    static const struct {
        enum vms_flag flag;
        enum vms_topic topic;
    } causes[] = {{VMS_EXPLICIT, VMS_EXPLICIT_GC},
                  {VMS_FOR_METASPACE, VMS_METASPACE},
                  {VMS_FOR_CODE_CACHE, VMS_CODE_CACHE},
                  {VMS_FOR_EXTERNAL, VMS_EXTERNAL_MEMORY},
                  {VMS_EVACUATION_FAILED, VMS_EVACUATION_FAILURE},
                  {VMS_OUTRUN, VMS_ALLOCATION_STALL},
                  {VMS_FOR_LARGE_OBJECT, VMS_LARGE_OBJECTS},
                  {VMS_DEGRADED, VMS_DEGRADED_ALLOCATION}};
    static const enum vms_topic causes_of_full[] = {VMS_HEAP_PRESSURE, VMS_RAN_OUT, VMS_EVACUATION_FAILURE};
    enum vms_topic holder = vms_held_up_by(in->stream, stop);
    if (holder && in->found[holder])
        return holder;
    /* Whatever set such a pause off, it should not have been so long. */
    bool abnormal = situation == VMS_IN_SYSTEM || situation == VMS_SLOW_FOR_WORK;
    for (size_t i = 0; i < VMS_COUNT(causes) && !abnormal; i++)
        if (stop->flags & causes[i].flag && is_warned_of(in, causes[i].topic))
            return causes[i].topic;
    if (!vms_is_minor_gc(stop) && is_warned_of(in, VMS_RESCAN))
        return VMS_RESCAN;
    /* A terse log does not say that a young collection failed, but it leaves the heap larger than it was. */
    bool failed = vms_has(stop, VMS_HEAP_BEFORE) &&
                  vms_fact(in->stream, stop, VMS_HEAP_AFTER) > vms_fact(in->stream, stop, VMS_HEAP_BEFORE);
    for (size_t i = 0; i < VMS_COUNT(causes_of_full) && (stop->kind == VMS_FULL || failed); i++)
        if (is_warned_of(in, causes_of_full[i]))
            return causes_of_full[i];
    /* Without times of its own, a pause is taken to have waited as the process did on the whole. */
    bool starved =
        vms_explained_by(in, VMS_STARVED) > vms_add(in->clues.young.total_ns, in->clues.old.total_ns) / 2;
    return starved ? VMS_STARVED : VMS_NO_TOPIC;
}

VMS_INLINE bool is_felt(const struct vms_inquiry *in, const struct vms_event *event) {
    return vms_stop_ns(in->stream, event) >= vms_felt_ns(in->goal) && vms_is_judged_stop(event);
}

static void sort_stops(const struct vms_inquiry *in, struct sorted *sorted) {
    for (const struct vms_event *stop = in->clues.felt.first; stop <= in->clues.felt.last; stop++) {
        if (!is_felt(in, stop))
            continue;
        int64_t ns = vms_stop_ns(in->stream, stop);
        enum vms_situation situation = situation_of(in, stop);
        enum vms_topic topic = finding_that_explains(in, stop, situation);
        vms_join(topic ? &sorted->by_finding[topic] : &sorted->own, stop, ns);
        for (size_t i = 0; i < VMS_COUNT(kinds) && !topic; i++)
            if (kinds[i].situation == situation)
                vms_join(&sorted->by_kind[i], stop, ns);
    }
}

static size_t costliest(const struct vms_group *groups, size_t count) {
    size_t most = 0;
    for (size_t i = 1; i < count; i++)
        most = groups[i].total_ns > groups[most].total_ns ? i : most;
    return most;
}

static void explain(const struct vms_inquiry *in, struct vms_finding *finding, const struct vms_event *pause,
                    enum vms_situation situation) {
    const struct vms_stream *stream = in->stream;
    int64_t kept = vms_kept_bytes(stream, pause), references_ns = vms_fact(stream, pause, VMS_REFERENCES_NS);
    switch (situation) {
    case VMS_IN_SYSTEM:
        VMS_TELL(in, finding,
                 " Its threads spent %s in the kernel, beside %s collecting, as they do when memory is "
                 "swapped, touched for the first time, or gathered into huge pages.",
                 VMS_TIME(vms_fact(stream, pause, VMS_SYSTEM_NS)),
                 VMS_TIME(vms_or(vms_fact(stream, pause, VMS_USER_NS), 0)));
        vms_cite_ms(finding, "system_ms", vms_fact(stream, pause, VMS_SYSTEM_NS));
        return;
    case VMS_IN_REFERENCES:
        VMS_TELL(in, finding, " Weak and final references took %s of it%s.",
                 VMS_SHARE(fmin((double)references_ns / (double)pause->duration_ns, 1)),
                 vms_ran_on_one_thread(stream, pause) ? ", and one thread did all the work" : "");
        vms_cite_ms(finding, "references_ms", references_ns);
        return;
    case VMS_SLOW_FOR_WORK:
    case VMS_BUSY_ELSEWHERE:
        kept = vms_or(kept, vms_fact(stream, pause, VMS_HEAP_AFTER));
        VMS_TELL(in, finding, " That is far too long for the %s that it kept%s.", VMS_SIZE(kept),
                 situation == VMS_SLOW_FOR_WORK
                     ? ", so something probably held it up; the log has no CPU times to show what"
                     : ", so it was busy with something other than objects");
        break;
    case VMS_ON_ONE_THREAD:
        VMS_TELL(in, finding, " One thread did all the work, though there are more processors.");
        break;
    default:
        if (vms_known(kept) && (situation == VMS_IN_FULL || vms_is_minor_gc(pause)))
            VMS_TELL(in, finding,
                     situation == VMS_IN_FULL ? " It had %s of live objects to go through."
                                              : " It had %s of survivors to copy.",
                     VMS_SIZE(kept));
    }
    vms_cite(finding, "kept_bytes", kept);
}

/* The longest may be a rarity beside a commoner kind. */
static void tell_of_commonest(const struct vms_inquiry *in, struct vms_finding *finding,
                              const struct sorted *sorted) {
    const struct kind *kind = &kinds[costliest(sorted->by_kind, VMS_COUNT(kinds))];
    const struct vms_group *group = &sorted->by_kind[kind - kinds];
    if (kind->situation == finding->situation || group->total_ns <= sorted->own.total_ns / 2)
        return;
    VMS_TELL(in, finding, " Most of their time, %s, went on %s pause%s %s, of up to %s (%s).",
             VMS_TIME(group->total_ns), VMS_NUMBER(group->events), vms_plural(group->events), kind->words,
             VMS_TIME(group->worst_ns), VMS_PLACE(in, group->worst));
    vms_mark(finding, group->worst);
    finding->also = kind->situation;
}

/* Going from one felt stop towards another, the one that takes their sum past a fiftieth of the whole. */
static const struct vms_event *first_past_strays(const struct vms_inquiry *in, const struct vms_event *stop,
                                                 const struct vms_event *end, int step) {
    int64_t stray_ns = in->clues.felt.total_ns / 50, sum_ns = 0;
    for (; stop != end; stop += step)
        if (is_felt(in, stop) && (sum_ns = vms_add(sum_ns, vms_stop_ns(in->stream, stop))) > stray_ns)
            break;
    return stop;
}

/* A stray stop at either end of a long log would hide when the trouble was. */
static void mark_stretch(const struct vms_inquiry *in, struct vms_finding *finding) {
    const struct vms_group *felt = &in->clues.felt;
    finding->first = first_past_strays(in, felt->first, felt->last, 1);
    finding->last = first_past_strays(in, felt->last, felt->first, -1);
}

/* A smaller young generation would shorten its pauses, but add to a cost that is already high. */
static enum vms_situation minding_cost(const struct vms_inquiry *in, enum vms_situation situation) {
    return situation == VMS_IN_YOUNG && (in->found[VMS_YOUNG_TOO_SMALL] || in->found[VMS_HIGH_OVERHEAD])
               ? VMS_IN_COSTLY_YOUNG
               : situation;
}

bool vms_find_long_pause(const struct vms_inquiry *in, struct vms_finding *finding) {
    const struct vms_group *felt = &in->clues.felt;
    if (!felt->worst || in->goal.is_time || (vms_is_crash_report(in) && in->found[VMS_RAN_OUT]))
        return false;
    struct sorted sorted = {0};
    sort_stops(in, &sorted);
    const struct vms_group *own = &sorted.own;
    bool has_longest = own->worst == felt->worst;
    bool is_symptom =
        !own->worst ||
        (!has_longest && (own->total_ns < felt->total_ns / 3 || vms_severity_of_stops(in, own) == VMS_INFO));
    const struct vms_group *told = is_symptom ? felt : own;

    tell_pause(in, finding, told->worst,
               is_symptom || has_longest ? "The program" : "Apart from stops with other causes, the program");
    vms_mark(finding, told->worst);
    if (is_symptom) {
        enum vms_topic topic = costliest(sorted.by_finding, VMS_TOPIC_COUNT);
        finding->cause = in->found[topic]->cause ? in->found[topic]->cause : topic;
    } else {
        finding->situation = situation_of(in, own->worst);
        explain(in, finding, own->worst, finding->situation);
    }
    if (felt->events > 1)
        VMS_TELL(in, finding, " %s stops took %s or more, and %s in all.", VMS_NUMBER(felt->events),
                 VMS_TIME(vms_felt_ns(in->goal)), VMS_TIME(felt->total_ns));
    if (!is_symptom)
        tell_of_commonest(in, finding, &sorted);
    finding->situation = minding_cost(in, finding->situation);
    finding->also = minding_cost(in, finding->also);

    vms_cite_ms(finding, "longest_ms", told->worst_ns);
    vms_cite(finding, "pauses", felt->events);
    vms_cite_ms(finding, "total_ms", felt->total_ns);
    mark_stretch(in, finding);
    for (size_t i = 0; i < in->stats->stops.longest_count; i++)
        if (is_felt(in, in->stats->stops.longest[i]))
            vms_mark(finding, in->stats->stops.longest[i]);
    vms_explains(in, finding, is_symptom ? felt->total_ns - own->total_ns : own->total_ns);
    finding->severity = vms_severity_of_stops(in, told);
    finding->headline = "GC pauses are long enough for users to notice.";
    return true;
}
