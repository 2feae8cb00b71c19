/* tuning.c - the stages in order: measure the user's own settings, search, and confirm. */
#include "tune/session.h"

#include <math.h>
#include <signal.h>

enum {
    USUAL_PAIRS = 6,
    FEWEST_PAIRS = VMS_FEWEST_FOR_PROOF / 2,
    FEWEST_RUNS = 2 * FEWEST_PAIRS + 3, /* With the first, and two trials. */
    USUAL_RUNS = 30,
    RUNS_PER_PAIR = 5, /* Of the budget: so two runs in five are kept for the proof. */
    OWN_RUNS = 3,
};
static const double CONTAINER_MARGIN = 1.2;

const char *vms_aim_word(enum vms_aim aim) {
    return aim == VMS_AIM_TIME    ? "time"
           : aim == VMS_AIM_CPU   ? "cpu"
           : aim == VMS_AIM_PAUSE ? "pause"
                                  : "memory";
}

int64_t vms_container_bytes(const struct vms_tuning *tuning) {
    const double step = 16 * VMS_MB;
    const struct vms_choices *choices = &tuning->best->choices;
    double bytes = (double)tuning->most_rss_bytes;
    /* A heap that may outgrow its container is killed when it could have collected. */
    for (const struct vms_choice *choice = choices->items; choice < choices->items + choices->count; choice++)
        if (choice->knob && choice->knob->shown == vms_limit_mb)
            bytes = fmax(bytes, choice->value * VMS_MB);
    return (int64_t)(step * ceil(CONTAINER_MARGIN * bytes / step));
}

static bool can_be_tuned(struct vms_session *session, const struct vms_reading *run) {
    const struct vms_tuning_plan *plan = &session->tuning->plan;
    struct vms_error *err = session->err;
    const char *failure = vms_how_it_failed(session, run);
    if (run->cut)
        return vms_fail(err, VMS_ERR_USAGE,
                        "the command had not ended within the --budget of %s; tune needs one that does a "
                        "fixed piece of work and exits",
                        vms_format_duration(plan->budget_ns).text);
    if (failure && session->tuning->own)
        return vms_fail(
            err, VMS_ERR_USAGE,
            "the command %s in run %zu, unlike before; tune needs one that does the same each time", failure,
            session->tuning->runs);
    if (failure && run->signal == SIGTERM)
        return vms_fail(err, VMS_ERR_USAGE,
                        "the command %s; if a script ends with `kill 0`, which kills it too, leave that out: "
                        "tune ends what a run leaves running",
                        failure);
    if (failure)
        return vms_fail(err, VMS_ERR_USAGE, "the command %s; %s", failure,
                        run->trial.fate == VMS_FATE_CRASHED || vms_known(run->signal)
                            ? "'vmscope run' may say why, and what to change first"
                            : "add --show-output to see why, or --ignore-failure if it always does");
    if (!run->was_logged)
        return vms_fail(err, VMS_ERR_USAGE, "no runtime's log was captured; 'vmscope run' says why");
    if (run->runtime && !run->runtime->knobs)
        return vms_fail(err, VMS_ERR_USAGE, "tune has no settings to try for %s",
                        run->platform.collector ? run->platform.collector : run->runtime->title);
    if (run->unmeasured)
        return vms_fail(err, VMS_ERR_USAGE,
                        "this command's log does not show %.*s, so that --max cannot be held",
                        VMS_SPAN_ARGS(run->unmeasured->name));
    return true;
}

/* The first run may find cold caches, so it is left out where the budget allows. */
static bool measure(struct vms_session *session) {
    struct vms_tuning *tuning = session->tuning;
    struct vms_candidate *own = tuning->candidates;
    const struct vms_run_order order = {own, .stage = VMS_MEASURING};
    const struct vms_reading *first = vms_make_run(session, order);
    if (!first || !can_be_tuned(session, first))
        return false;
    session->tuning->own = own->runs[own->run_count++] = first;
    session->run_ns = vms_max(first->elapsed_ns, 1);
    vms_update_ratios(tuning);
    if (!first->runtime)
        return true;
    int64_t runs = 1 + vms_runs_left(session);
    if (runs < FEWEST_RUNS)
        return vms_fail(session->err, VMS_ERR_USAGE,
                        "one run took %s, and tune needs at least %d; give --budget %.0fmin for the usual "
                        "%d, or less work",
                        vms_format_duration(session->run_ns).text, FEWEST_RUNS,
                        ceil(USUAL_RUNS * (double)session->run_ns / VMS_MINUTE), USUAL_RUNS);
    session->first_pairs = (size_t)vms_max(vms_min(runs / RUNS_PER_PAIR, USUAL_PAIRS), FEWEST_PAIRS);
    int64_t again = vms_min(runs / FEWEST_RUNS - 1, OWN_RUNS), total_ns = 0;
    for (int64_t i = 0; i < again; i++) {
        const struct vms_reading *run = vms_make_run(session, order);
        if (!run || !can_be_tuned(session, run))
            return false;
        own->runs[i] = run;
        own->run_count = (size_t)i + 1;
        total_ns += run->elapsed_ns;
        session->run_ns = vms_max(total_ns / (i + 1), 1);
    }
    session->tuning->own = own->runs[0]->runtime ? own->runs[0] : first;
    vms_update_ratios(tuning);
    return true;
}

static bool compare_fresh_runs(struct vms_tuning *tuning) {
    return !tuning->pairs ||
           vms_compare((struct vms_side){tuning->fresh[0], tuning->pairs},
                       (struct vms_side){tuning->fresh[1], tuning->pairs}, &tuning->comparison);
}

bool vms_tune(const struct vms_tuning_plan *plan, struct vms_runner *runner, struct vms_tuning *tuning,
              struct vms_error *err) {
    *tuning = (struct vms_tuning){.plan = *plan, .count = 1, .candidates[0].text = ""};
    *err = (struct vms_error){0};
    struct vms_session session = {.tuning = tuning, .runner = runner, .err = err};
    if (runner->prepare(runner, tuning->candidates, tuning) && measure(&session) && tuning->own->runtime)
        vms_search(&session);
    tuning->finish = tuning->count > 1 ? VMS_NOTHING_BETTER : VMS_NOTHING_TO_TRY;
    if (tuning->count > 1 && !session.has_stopped)
        vms_confirm(&session);
    if (session.has_stopped) {
        tuning->finish = VMS_INTERRUPTED;
        if (!tuning->best && tuning->count > 1 && vms_seems_a_gain(tuning, vms_best(tuning)))
            tuning->best = vms_best(tuning);
    }
    if (tuning->finish == VMS_GAIN_PROVEN)
        vms_pick_alternatives(tuning);
    if (err->status)
        return false;
    return (compare_fresh_runs(tuning) && !tuning->arena.failed) || vms_fail_memory(err);
}

void vms_tuning_free(struct vms_tuning *tuning) {
    vms_comparison_free(&tuning->comparison);
    vms_arena_free(&tuning->arena);
}
