/* trials.c - makes runs, and rejects the candidates whose runs fail, pass a limit, or show no sign of them.
 */
#include "tune/session.h"

#include <math.h>

static const double FAR_LONGER = 2.5;       /* Times the slowest run with the user's own settings. */
static const int64_t GRACE_NS = VMS_SECOND; /* On top of that: a short run is easily doubled by chance. */
static const double AS_SET = 1.15;          /* A figure this close to a value shows that value. */
static const double CLEAR_MOVE = 1.25;      /* So does one that went this far towards it. */
static const double GREAT_MOVE = 2;
enum {
    LEAST_COLLECTIONS = 3,
    LEAST_PAUSES = 3, /* With fewer, the longest says nothing of a longer run. */
    LEAST_WORK_PART = 3,
};

static struct vms_run_limits limits_for(const struct vms_session *session,
                                        const struct vms_run_order *order) {
    const struct vms_tuning *tuning = session->tuning;
    const struct vms_candidate *own = tuning->candidates;
    if (order->stage == VMS_MEASURING)
        return (struct vms_run_limits){.wall_ns = vms_max(tuning->plan.budget_ns - tuning->spent_ns, 1)};
    int64_t slowest_ns = 0;
    for (size_t i = 0; i < own->run_count; i++)
        slowest_ns = vms_max(slowest_ns, vms_figure_of(own->runs[i], VMS_AIM_TIME));
    double times = FAR_LONGER + fmax(tuning->plan.slowdown, 0);
    /* In the fresh runs a busy moment must not end the comparison. */
    struct vms_run_limits limits = {.wall_ns = (vms_scale(times, slowest_ns) + GRACE_NS) *
                                               (order->stage == VMS_CONFIRMING ? 2 : 1)};
    if (order->candidate == own)
        return limits;
    if (!isnan(session->tuning->own->memory_mb))
        limits.rss_bytes = vms_max(vms_scale(session->tuning->own->memory_mb, VMS_MB),
                                   vms_figure_of(session->tuning->own, VMS_AIM_MEMORY));
    const struct {
        enum vms_metric_id id;
        int64_t *limit;
    } live[] = {{VMS_METRIC_WALL, &limits.wall_ns},
                {VMS_METRIC_CPU, &limits.cpu_ns},
                {VMS_METRIC_RSS, &limits.rss_bytes}};
    for (size_t i = 0; i < tuning->plan.limit_count; i++) {
        int64_t most = vms_max(vms_scale(tuning->plan.limits[i].limit, 1), 1);
        for (size_t k = 0; k < VMS_COUNT(live); k++)
            if (strcmp(tuning->plan.limits[i].metric.name, vms_metrics[live[k].id].name) == 0)
                *live[k].limit = *live[k].limit ? vms_min(*live[k].limit, most) : most;
    }
    return limits;
}

const struct vms_reading *vms_make_run(struct vms_session *session, struct vms_run_order order) {
    struct vms_tuning *tuning = session->tuning;
    if (session->has_stopped)
        return NULL;
    order.limits = limits_for(session, &order);
    struct vms_reading *run = VMS_NEW(&tuning->arena, struct vms_reading, 1);
    if (!run || !session->runner->run(session->runner, &order, tuning, run, session->err) ||
        tuning->arena.failed) {
        session->has_stopped = true;
        return NULL;
    }
    tuning->runs++;
    tuning->spent_ns += run->elapsed_ns;
    return run;
}

/* A runtime that refuses a flag may well exit with the status that the command usually fails with. */
static bool ended_early(const struct vms_reading *own, const struct vms_reading *run) {
    double own_work = (double)vms_figure_of(own, VMS_AIM_CPU) * (1 - own->gc_share);
    return (own->exit_status != 0 || own->trial.losses.seen) &&
           (double)vms_figure_of(run, VMS_AIM_CPU) < own_work / LEAST_WORK_PART;
}

const char *vms_how_it_failed(const struct vms_session *session, const struct vms_reading *run) {
    struct vms_arena *arena = &session->tuning->arena;
    const struct vms_reading *own = session->tuning->own;
    if (run->cut == VMS_CUT_FOR_MEMORY)
        return "was stopped for its memory";
    if (run->cut)
        return vms_arena_printf(arena, "was stopped after %s",
                                vms_format_duration(vms_figure_of(run, VMS_AIM_TIME)).text);
    if (run->ran_out)
        return "ran out of memory";
    if (vms_known(run->signal))
        return vms_arena_printf(arena, "died of signal %d", (int)run->signal);
    if (run->exit_status != (own ? own->exit_status : session->tuning->plan.may_fail ? run->exit_status : 0))
        return vms_arena_printf(arena, "exited with status %d", (int)run->exit_status);
    /* The command's own status may hide the end of a process within it. */
    const struct vms_trial *trial = &run->trial;
    if (trial->first_loss && (trial->fate == VMS_FATE_CRASHED ||
                              (own && vms_lost_more(trial->losses, own->trial.losses.possible))))
        return vms_arena_printf(arena, "lost a process (%s)", trial->first_loss);
    return own && ended_early(own, run) ? "ended too soon to have done the work" : NULL;
}

static void reject(struct vms_candidate *candidate, enum vms_rejection rejection, const char *reason) {
    if (!candidate->rejection) {
        candidate->rejection = rejection;
        candidate->reason = reason;
    }
}

void vms_judge_run(struct vms_session *session, struct vms_candidate *candidate,
                   const struct vms_reading *run) {
    struct vms_arena *arena = &session->tuning->arena;
    const char *failure = vms_how_it_failed(session, run);
    if (run->passed && (run->cut || !failure))
        reject(candidate, VMS_PASSED_LIMIT,
               vms_arena_printf(arena, "passed %.*s=%.*s", VMS_SPAN_ARGS(run->passed->name),
                                VMS_SPAN_ARGS(run->passed->limit_text)));
    if (failure)
        reject(candidate,
               run->cut == VMS_CUT_FOR_MEMORY ? VMS_PASSED_LIMIT
               : run->cut                     ? VMS_TOO_SLOW
                                              : VMS_CRASHED,
               failure);
    if (!run->was_logged)
        reject(candidate, VMS_DID_NOT_TAKE, "left no log");
    if (run->unmeasured)
        reject(candidate, VMS_PASSED_LIMIT,
               vms_arena_printf(arena, "did not show %.*s", VMS_SPAN_ARGS(run->unmeasured->name)));
    if (session->tuning->plan.aim == VMS_AIM_PAUSE &&
        run->trial.values[VMS_METRIC_PAUSE_COUNT] < LEAST_PAUSES)
        reject(candidate, VMS_UNSOUND, "collected too seldom to show its pauses");
}

/* The factor by which collections became rarer or more frequent; NAN if there were too few to tell. */
static double change_in_collections(const struct vms_choice *choice, const struct vms_reading *run) {
    int64_t collections = run->trial.values[VMS_METRIC_COLLECTIONS];
    if (choice->collections_before < LEAST_COLLECTIONS || !vms_known(collections))
        return NAN;
    return exp(fabs(log((double)collections / (double)choice->collections_before)));
}

static enum vms_sign sign_of(const struct vms_choice *choice, const struct vms_reading *run) {
    const struct vms_knob *knob = choice->knob;
    if (knob && knob->collector && run->platform.collector)
        return vms_has_collector(&run->platform, knob->collector) ? VMS_TOOK : VMS_IGNORED;
    if (!knob || !knob->shown)
        return VMS_NOT_SHOWN;
    double shown = knob->shown(&run->log), change = change_in_collections(choice, run);
    double wanted = log(choice->value / choice->shown_before), moved = log(shown / choice->shown_before);
    /* Half of the way; but a young generation need not grow to its maximum. */
    bool on_young = knob->acts_on == VMS_ON_YOUNG_COLLECTIONS;
    double needed = fmin(fabs(wanted) / 2, on_young ? log(CLEAR_MOVE) : INFINITY);
    if (fabs(log(shown / choice->value)) < log(AS_SET) || (moved * wanted > 0 && fabs(moved) > needed))
        return VMS_TOOK;
    /* A log with hardly any collections lacks the size. A young generation's is often only inferred, and
     * wrongly if objects are made old at once. */
    if (isnan(moved) ? change > CLEAR_MOVE : on_young && change > GREAT_MOVE)
        return VMS_TOOK;
    return !isnan(moved) || (on_young && !isnan(change)) ? VMS_IGNORED : VMS_NOT_SHOWN;
}

/* Only the new ones are checked: a later choice may hide the sign of an earlier. */
static void check_choices(struct vms_session *session, struct vms_candidate *candidate,
                          const struct vms_reading *run) {
    struct vms_arena *arena = &session->tuning->arena;
    for (struct vms_choice *choice = candidate->choices.items;
         choice < candidate->choices.items + candidate->choices.count; choice++) {
        const struct vms_knob *knob = choice->knob;
        choice->sign = choice->sign ? choice->sign : sign_of(choice, run);
        if (choice->sign == VMS_IGNORED)
            reject(candidate, VMS_DID_NOT_TAKE, "did not show in the log");
        /* A tight heap shows more of what is live than the run from which its size was chosen. */
        if (knob && knob->is_lowered && knob->bound && AS_SET * choice->value < knob->bound(&run->log))
            reject(candidate, VMS_UNSOUND,
                   vms_arena_printf(arena, "too close to the live heap, %s",
                                    vms_format_size(vms_scale(run->log.peak_live_mb, VMS_MB)).text));
    }
}

void vms_try_again(struct vms_session *session, struct vms_candidate *candidate) {
    const struct vms_reading *run =
        vms_make_run(session, (struct vms_run_order){candidate, .stage = VMS_SEARCHING});
    if (!run)
        return;
    candidate->runs[candidate->run_count++] = run;
    vms_judge_run(session, candidate, run);
    if (!candidate->rejection && candidate->run_count == 1)
        check_choices(session, candidate, run);
    vms_update_ratios(session->tuning);
}

static bool is_affordable(const struct vms_reading *own, const struct vms_candidate *candidate) {
    double cost_mb = vms_most_added_mb(candidate);
    /* A few of a command's heaps may be busy at once, but not the dozens that a build starts in turn. */
    double at_once = fmin((double)own->trial.streams, ceil((double)vms_figure_of(own, VMS_AIM_CPU) /
                                                           (double)vms_figure_of(own, VMS_AIM_TIME)));
    double needed_mb = fmax(at_once, 1) * ((double)vms_figure_of(own, VMS_AIM_MEMORY) / VMS_MB + cost_mb);
    return cost_mb == 0 || !(needed_mb > own->memory_mb);
}

static bool prepare(struct vms_session *session, struct vms_candidate *candidate) {
    struct vms_tuning *tuning = session->tuning;
    candidate->action_count =
        vms_actions_for(&candidate->choices, &session->tuning->own->platform, &session->tuning->own->log,
                        session->off, candidate->actions, &tuning->arena);
    candidate->text = "";
    for (size_t i = 0; i < candidate->action_count; i++)
        candidate->text = vms_arena_printf(&tuning->arena, "%s%s%s", candidate->text, i ? " " : "",
                                           candidate->actions[i].text);
    return is_affordable(session->tuning->own, candidate) &&
           session->runner->prepare(session->runner, candidate, tuning);
}

/* The switch that turns the user's collector off, if the candidate may have failed for want of it. */
static const struct vms_setting *missing_off(const struct vms_session *session,
                                             const struct vms_candidate *candidate) {
    if (session->off || candidate->rejection != VMS_CRASHED || !vms_collector_in(&candidate->choices) ||
        candidate->runs[0]->platform.collector)
        return NULL;
    for (const struct vms_knob *knob = session->tuning->own->runtime->knobs; knob->setting; knob++)
        if (knob->off && vms_has_collector(&session->tuning->own->platform, knob->collector))
            return knob->off;
    return NULL;
}

struct vms_candidate *vms_try(struct vms_session *session, struct vms_choices choices,
                              enum vms_topic advised_by) {
    struct vms_tuning *tuning = session->tuning;
    vms_drop_impossible(&choices, &session->tuning->own->platform);
    for (size_t i = 0; i < tuning->count; i++)
        if (vms_same_choices(&tuning->candidates[i].choices, &choices))
            return &tuning->candidates[i];
    if (tuning->count == VMS_MOST_CANDIDATES)
        return NULL;
    struct vms_candidate *candidate = &tuning->candidates[tuning->count];
    *candidate = (struct vms_candidate){.choices = choices, .advised_by = advised_by};
    if (!prepare(session, candidate))
        return NULL;
    tuning->count++;
    vms_try_again(session, candidate);
    const struct vms_setting *off = missing_off(session, candidate);
    if (!candidate->run_count || off)
        tuning->count--;
    if (!off)
        return candidate->run_count ? candidate : NULL;
    session->off = off;
    return vms_try(session, choices, advised_by);
}
