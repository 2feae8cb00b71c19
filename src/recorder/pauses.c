/* pauses.c - slices and nursery collections: where they begin and end, and what to do when they nest.
 *
 * Only the outermost is a pause. A nursery collection inside a slice is usual, and is recorded as a
 * collection. Any other nesting is merged: its time and phases go to the pause that it is in.
 */
#include "state.h"

#include <sys/resource.h>

/* After this many collections inside one pause, it is likelier that its end was never reported. */
enum {
    MAX_MERGED = 32
};

static int64_t page_faults(const struct vms_recorder *rec) {
    if (rec->config.page_faults)
        return rec->config.page_faults(rec->config.context);
    struct rusage usage;
    if (rec->config.options & VMS_REC_COUNT_FAULTS && getrusage(RUSAGE_SELF, &usage) == 0)
        return usage.ru_majflt;
    return VMS_REC_ABSENT;
}

static int checked_reason(struct vms_recorder *rec, int reason) {
    if ((size_t)reason < rec->config.reason_count)
        return reason;
    if (rec->config.reason_count)
        misuse(rec, VMS_REC_BAD_ARGUMENT);
    return VMS_REC_ABSENT;
}

static void begin_pause(struct vms_recorder *rec, int reason) {
    vms_rec_tally_clear(&rec->pause);
    rec->pause.figures[VMS_REC_REASON] = reason;
    rec->merged_count = 0;
    rec->merged_finished = false;
    rec->faults_before = page_faults(rec);
    rec->pause.figures[VMS_REC_START_NS] = rec->trusted_ns = advance(rec);
    vms_rec_phases_start(rec);
}

static void judge_budget(struct vms_recorder *rec) {
    int64_t *figures = rec->pause.figures;
    figures[VMS_REC_BUDGET_NS] = rec->budget_ns;
    if (rec->budget_ns < 0 || figures[VMS_REC_PAUSE_NS] <= rec->budget_ns)
        return;
    figures[VMS_REC_OVERRUNS] = 1;
    figures[VMS_REC_OVERRUN_NS] = figures[VMS_REC_PAUSE_NS] - rec->budget_ns;
    figures[VMS_REC_BLAMED_PHASE] = vms_rec_costliest_phase(rec);
}

static void end_pause(struct vms_recorder *rec, enum level_kind kind, int64_t end_ns) {
    int64_t *figures = rec->pause.figures, start_ns = figures[VMS_REC_START_NS];
    figures[VMS_REC_END_NS] = end_ns;
    figures[VMS_REC_PAUSES] = 1;
    figures[VMS_REC_PAUSE_NS] = figures[VMS_REC_MAX_PAUSE_NS] = end_ns - start_ns;
    if (rec->faults_before >= 0)
        figures[VMS_REC_PAGE_FAULTS] = larger(page_faults(rec), rec->faults_before) - rec->faults_before;
    vms_rec_phases_finish(rec);
    if (kind == IN_SLICE)
        judge_budget(rec);

    vms_rec_tally_add(&rec->lifetime, &rec->pause);
    vms_rec_histogram_add(&rec->histogram, end_ns - start_ns);
    for (size_t i = 0; i < rec->config.mmu_window_count; i++)
        vms_rec_mmu_add(&rec->mmus[i], start_ns, end_ns);
}

static void finish_slice(struct vms_recorder *rec, enum vms_rec_outcome outcome, int64_t end_ns) {
    end_pause(rec, IN_SLICE, end_ns);
    vms_rec_cycle_add_slice(rec);
    unsigned happenings = SLICE_ENDED | PAUSE_ENDED;
    if (outcome != VMS_REC_MORE) {
        vms_rec_cycle_end(rec, outcome);
        happenings |= outcome == VMS_REC_DONE ? CYCLE_FINISHED : CYCLE_ABANDONED;
    }
    if (rec->output_count)
        vms_rec_output_write(rec, happenings);
    vms_rec_notify_end(rec, true, outcome);
}

static void finish_nursery(struct vms_recorder *rec, int64_t end_ns) {
    bool is_pause = !rec->level_count;
    if (is_pause) {
        end_pause(rec, IN_NURSERY, end_ns);
        vms_rec_tally_add(&rec->nursery, &rec->pause);
    }
    rec->nursery.figures[VMS_REC_END_NS] = end_ns;
    vms_rec_sample_heap(rec, &rec->nursery, VMS_REC_HEAP_AFTER_BYTES);
    rec->in_nursery = false;
    rec->lifetime.figures[VMS_REC_NURSERIES]++;
    if (rec->output_count)
        vms_rec_output_write(rec, NURSERY_ENDED | (is_pause ? PAUSE_ENDED : 0));
    if (is_pause && rec->merged_finished && rec->in_cycle)
        vms_rec_end_cycle(rec);
}

static void close_level(struct vms_recorder *rec, enum vms_rec_outcome outcome, int64_t end_ns) {
    struct level level = rec->levels[--rec->level_count];
    vms_rec_phases_unwind(rec, rec->floor);
    rec->floor = level.outer_floor;
    rec->inner_ended_ns = end_ns;
    if (level.merged) {
        rec->merged_count++;
        rec->merged_finished |= level.kind == IN_SLICE && outcome == VMS_REC_DONE;
    } else if (level.kind == IN_SLICE) {
        finish_slice(rec, outcome, end_ns);
    } else {
        finish_nursery(rec, end_ns);
    }
}

static void close_forgotten(struct vms_recorder *rec, size_t keep, int64_t end_ns) {
    rec->excess_levels = 0;
    while (rec->level_count > keep) {
        misuse(rec, VMS_REC_UNBALANCED_PAUSE);
        close_level(rec, VMS_REC_MORE, end_ns);
    }
}

/* A collection inside the pause is no sign that the pause goes on: its end may have been missed. Any other
 * call that read the clock is one, until a collection has been merged. */
static void update_trust(struct vms_recorder *rec) {
    vms_rec_phases_settle(rec);
    if (rec->level_count == 1 && !rec->merged_count && rec->now_ns != rec->inner_ended_ns)
        rec->trusted_ns = rec->now_ns;
}

/* The program has most likely been running, so the pause is cut back to its last sure sign of life. */
static void give_up_on_pause(struct vms_recorder *rec) {
    vms_rec_phases_discard(rec);
    close_forgotten(rec, 1, rec->now_ns);
    close_forgotten(rec, 0, rec->trusted_ns);
    if (rec->merged_finished && rec->in_cycle)
        vms_rec_end_cycle(rec);
}

void vms_rec_close_all(struct vms_recorder *rec) {
    if (rec->output_count)
        vms_rec_output_notice_fork(rec);
    update_trust(rec);
    if (rec->level_count && rec->trusted_ns < rec->now_ns)
        give_up_on_pause(rec);
    else
        close_forgotten(rec, 0, rec->now_ns);
}

/* Whether it is to be recorded as a collection of its own. */
static bool open_level(struct vms_recorder *rec, enum level_kind kind) {
    if (rec->output_count)
        vms_rec_output_notice_fork(rec);
    if (rec->level_count)
        update_trust(rec);
    if (rec->level_count && rec->merged_count >= MAX_MERGED)
        give_up_on_pause(rec);
    bool merged = kind == IN_SLICE ? rec->level_count > 0 : rec->in_nursery;
    if (merged)
        misuse(rec, VMS_REC_NESTED);
    if (rec->level_count == MAX_LEVELS) {
        rec->excess_levels++;
        return false;
    }
    rec->levels[rec->level_count++] =
        (struct level){.kind = kind, .merged = merged, .outer_floor = rec->floor};
    rec->floor = rec->depth;
    return !merged;
}

static void end_level(struct vms_recorder *rec, enum level_kind kind, enum vms_rec_outcome outcome) {
    if (rec->excess_levels) {
        rec->excess_levels--;
        return;
    }
    size_t count = rec->level_count;
    while (count && rec->levels[count - 1].kind != kind)
        count--;
    if (!count) {
        misuse(rec, VMS_REC_UNBALANCED_PAUSE);
        return;
    }
    int64_t end_ns = advance(rec);
    if (rec->output_count)
        vms_rec_output_notice_fork(rec);
    close_forgotten(rec, count, end_ns);
    close_level(rec, outcome, end_ns);
    if (rec->has_unreported)
        vms_rec_output_report(rec);
}

void vms_rec_begin_slice(struct vms_recorder *rec, int reason) {
    if (!rec || !open_level(rec, IN_SLICE))
        return;
    reason = checked_reason(rec, reason);
    begin_pause(rec, reason);
    if (!rec->in_cycle)
        vms_rec_cycle_begin(rec, reason);
    vms_rec_notify_begin(rec);
}

void vms_rec_end_slice(struct vms_recorder *rec, enum vms_rec_outcome outcome) {
    if (!rec)
        return;
    if ((unsigned)outcome > VMS_REC_ABANDONED) {
        misuse(rec, VMS_REC_BAD_ARGUMENT);
        outcome = VMS_REC_DONE;
    }
    end_level(rec, IN_SLICE, outcome);
}

void vms_rec_begin_nursery(struct vms_recorder *rec, int reason) {
    if (!rec || !open_level(rec, IN_NURSERY))
        return;
    reason = checked_reason(rec, reason);
    if (rec->level_count == 1)
        begin_pause(rec, reason);
    else
        advance(rec);
    rec->in_nursery = true;
    vms_rec_tally_clear(&rec->nursery);
    rec->nursery.figures[VMS_REC_START_NS] = rec->now_ns;
    rec->nursery.figures[VMS_REC_REASON] = reason;
    vms_rec_sample_heap(rec, &rec->nursery, VMS_REC_HEAP_BEFORE_BYTES);
}

void vms_rec_end_nursery(struct vms_recorder *rec) {
    if (rec)
        end_level(rec, IN_NURSERY, VMS_REC_DONE);
}

void vms_rec_reset(struct vms_recorder *rec, const char *why) {
    if (!rec)
        return;
    if (!rec->level_count || rec->levels[0].kind != IN_SLICE) {
        misuse(rec, VMS_REC_OUT_OF_TURN);
        return;
    }
    rec->pause.figures[VMS_REC_RESETS] = 1;
    vms_rec_copy_name(rec->reset, sizeof rec->reset, why ? why : "");
}

void vms_rec_set_budget(struct vms_recorder *rec, int64_t slice_ns) {
    if (rec)
        rec->budget_ns = larger(slice_ns, VMS_REC_ABSENT);
}
