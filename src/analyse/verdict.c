#include "analyse/verdict.h"

#include "analyse/blame.h"
#include "analyse/fate.h"

#include <math.h>
#include <signal.h>

static void tell_of_pauses(const struct vms_inquiry *in, const char **detail) {
    const struct vms_clues *clues = &in->clues;
    const struct vms_group *worse = clues->old.worst_ns > clues->young.worst_ns ? &clues->old : &clues->young;
    if (in->found[VMS_LONG_PAUSE] || in->found[VMS_RAN_OUT] || in->found[VMS_HEAP_PRESSURE] ||
        worse->worst_ns == 0 || vms_has(worse->worst, VMS_SUMMED))
        return;
    if (worse->worst_ns >= vms_felt_ns(in->goal)) {
        vms_append(in->arena, detail, "The longest pause, %s (%s), was for a heap snapshot or a debugger.",
                   VMS_TIME(worse->worst_ns), VMS_PLACE(in, worse->worst));
        return;
    }
    const char *aside = worse->worst_ns < in->stats->pause.max_ns ? " outside start-up and exit" : "";
    double share = in->stats->pause_share;
    if (in->found[VMS_HIGH_OVERHEAD] || vms_is_brief(in) || isnan(vms_share_of_log(in, 0)) || !(share <= 0.1))
        vms_append(in->arena, detail, "The longest pause%s took %s (%s).", aside, VMS_TIME(worse->worst_ns),
                   VMS_PLACE(in, worse->worst));
    else
        vms_append(in->arena, detail, "Pauses took %s of the time, the longest%s %s (%s).", VMS_SHARE(share),
                   aside, VMS_TIME(worse->worst_ns), VMS_PLACE(in, worse->worst));
}

/* Short pauses are no comfort if the time went elsewhere. */
static void tell_of_other_waits(const struct vms_inquiry *in, const char **detail) {
    const struct vms_lost_time *stops = &in->stats->stops, *stalls = &in->stats->stalls;
    if (stops->longest_count && stops->max_ns / 2 > in->stats->pause.max_ns)
        vms_append(in->arena, detail, " The longest stop of any kind took %s (%s)%s.",
                   VMS_TIME(stops->max_ns), VMS_PLACE(in, stops->longest[0]),
                   stops->longest[0]->flags & VMS_DIAGNOSTIC ? ", for a heap dump or a debugger" : "");
    if (stalls->count > 0 && !isnan(stalls->share))
        vms_append(in->arena, detail, " Threads were stalled for %s of the time, at most %s at once.",
                   VMS_SHARE(stalls->share), VMS_TIME(stalls->max_ns));
    else if (stalls->count > 0)
        vms_append(in->arena, detail, " Threads were stalled for up to %s.", VMS_TIME(stalls->max_ns));
}

static void tell_of_memory(const struct vms_inquiry *in, const char **detail) {
    const size_t enough_samples = 10;
    if (in->found[VMS_LEAK])
        return;
    if (vms_dumps_show_no_leak(in) && !in->found[VMS_RAN_OUT]) {
        vms_append(in->arena, detail, " Nothing grew between the heap's dumps.");
        return;
    }
    if (in->growth.trend.shape != VMS_SHAPE_LEVEL || in->found[VMS_RAN_OUT] || in->found[VMS_HEAP_PRESSURE] ||
        vms_is_brief(in) || vms_dumps_show_growth(in))
        return;
    bool saw_the_rest = in->stream->observed && in->stream->observed->usage_count >= enough_samples &&
                        !in->found[VMS_OFF_HEAP_GROWTH] && !in->found[VMS_CLASS_LEAK] &&
                        vms_flagged(&in->clues, VMS_DIAGNOSTIC)->events == 0;
    vms_append(in->arena, detail, " No sign of a leak in %s%s.",
               in->growth.of_resident ? "resident memory (RSS)"
               : saw_the_rest         ? "the heap or outside it"
                                      : "the heap",
               in->stats->span_ns > 0 && in->stats->span_ns < VMS_MINUTE ? ", in this short log" : "");
}

static void tell_of_unseen_work(const struct vms_inquiry *in, struct vms_verdict *verdict) {
    if (verdict->outcome != VMS_PROBLEM && in->stream->runtime->counts_references)
        vms_append(
            in->arena, &verdict->detail,
            " Only the collector of cycles is timed, and not the freeing of other objects as their last "
            "reference goes.");
}

bool vms_knows_saving(const struct vms_inquiry *in) {
    return !in->found[VMS_RAN_OUT] &&
           !(in->stream->gaps & (VMS_LACKS_PAUSES | VMS_LACKS_YOUNG | VMS_LACKS_QUICK | VMS_LACKS_END));
}

void vms_tell_saving(struct vms_arena *arena, const char **detail, int64_t lost_ns, int64_t whole_ns) {
    vms_append(arena, detail, " Tuning the collector could save at most about %s", VMS_TIME(lost_ns));
    if (whole_ns >= lost_ns && whole_ns > 0)
        vms_append(arena, detail, " of %s (%s)", VMS_TIME(whole_ns),
                   VMS_SHARE((double)lost_ns / (double)whole_ns));
    vms_append(arena, detail, ".");
}

/* SIGKILL leaves no word of why, and running out of memory is the usual reason. */
static void tell_of_crash(const struct vms_inquiry *in, struct vms_verdict *verdict) {
    struct vms_stream_end end = vms_end_of_stream(in->stream);
    if (end.fate != VMS_FATE_CRASHED || in->found[VMS_RAN_OUT])
        return;
    const char *how = end.signal == SIGKILL
                          ? "was killed"
                          : vms_arena_printf(in->arena, "died of signal %d", (int)end.signal);
    if (verdict->outcome == VMS_PROBLEM) {
        vms_append(in->arena, &verdict->headline, " The process %s%s.", how,
                   end.signal == SIGKILL ? ", perhaps for lack of memory" : "");
        return;
    }
    verdict->outcome = VMS_CANNOT_TELL;
    verdict->headline = vms_arena_printf(in->arena, "The process %s, and this log cannot show why.", how);
}

static const struct vms_finding *first_doubt(const struct vms_inquiry *in) {
    for (enum vms_topic topic = 0; topic < VMS_TOPIC_COUNT; topic++)
        if (in->found[topic] && in->found[topic]->is_unsure)
            return in->found[topic];
    return NULL;
}

struct vms_verdict vms_verdict_of(const struct vms_inquiry *in, const struct vms_finding *leading) {
    struct vms_verdict verdict = {VMS_HEALTHY, "GC is not your problem.", ""};
    const struct vms_finding *doubt = first_doubt(in);
    if (leading && leading->severity > VMS_INFO) {
        verdict.outcome = VMS_PROBLEM;
        verdict.headline = in->found[VMS_RAN_OUT] ? in->found[VMS_RAN_OUT]->headline : leading->headline;
    } else if (in->stream->is_patchy) {
        verdict.outcome = VMS_CANNOT_TELL;
        verdict.headline =
            "Nothing here is serious, but too many of this log's records are missing or damaged.";
    } else if (doubt) {
        verdict.outcome = VMS_CANNOT_TELL;
        verdict.headline =
            doubt->topic == VMS_TOO_LITTLE_DATA && leading != doubt && doubt->situation != VMS_HEAP_UNSETTLED
                ? "Nothing here is serious, but this log cannot show everything."
                : doubt->headline;
    } else if (leading) {
        verdict.headline = "GC is probably not your problem.";
    }
    tell_of_crash(in, &verdict);
    if (in->goal.is_time) {
        if (vms_knows_saving(in))
            vms_tell_saving(in->arena, &verdict.detail, vms_most_to_save_ns(in), in->whole_ns);
        tell_of_unseen_work(in, &verdict);
        return verdict;
    }
    tell_of_pauses(in, &verdict.detail);
    if (*verdict.detail)
        tell_of_other_waits(in, &verdict.detail);
    tell_of_memory(in, &verdict.detail);
    tell_of_unseen_work(in, &verdict);
    if (verdict.outcome != VMS_PROBLEM && in->stream->gaps & VMS_LACKS_STOPS)
        vms_append(in->arena, &verdict.detail, " %s %s", vms_gap_sentence(VMS_LACKS_STOPS),
                   vms_remedy_for(in->stream->runtime, VMS_LACKS_STOPS));
    return verdict;
}
