/* cycles.c - what belongs to a whole cycle: its list of slices, sizes, zones, sweep groups and counters. */
#include "state.h"

void vms_rec_sample_heap(struct vms_recorder *rec, struct tally *collection, enum vms_rec_figure figure) {
    if (rec->config.heap_bytes && collection->figures[figure] < 0)
        collection->figures[figure] = larger(rec->config.heap_bytes(rec->config.context), VMS_REC_ABSENT);
}

static void copy_zones(struct vms_recorder *rec) {
    memcpy(&rec->cycle.figures[VMS_REC_ZONES_COLLECTED], rec->zones, sizeof rec->zones);
}

void vms_rec_cycle_begin(struct vms_recorder *rec, int reason) {
    vms_rec_tally_clear(&rec->cycle);
    rec->cycle.figures[VMS_REC_START_NS] = rec->now_ns;
    rec->cycle.figures[VMS_REC_REASON] = reason;
    copy_zones(rec);
    rec->in_cycle = true;
    rec->cycle_is_inherited = rec->is_nonincremental = false;
    rec->cycle_serial++;
    rec->slice_count = rec->scc_count = 0;
    vms_rec_mmu_start(&rec->cycle_mmu_20, 20 * NS_PER_MS);
    vms_rec_mmu_start(&rec->cycle_mmu_50, 50 * NS_PER_MS);
    vms_rec_sample_heap(rec, &rec->cycle, VMS_REC_HEAP_BEFORE_BYTES);
}

/* When the list is full its last place goes to each new slice, so that the first and the last are kept. */
static void list_slice(struct vms_recorder *rec) {
    if (rec->slice_count < rec->config.max_slices)
        rec->slice_count++;
    else
        misuse(rec, VMS_REC_TOO_MANY_SLICES);
    struct slice *slice = &rec->slices[rec->slice_count - 1];
    const int64_t *figures = rec->pause.figures;
    slice->index = rec->cycle.figures[VMS_REC_PAUSES] - 1;
    slice->start_ns = figures[VMS_REC_START_NS];
    slice->end_ns = figures[VMS_REC_END_NS];
    slice->page_faults = figures[VMS_REC_PAGE_FAULTS];
    slice->reason = (int)figures[VMS_REC_REASON];
    slice->was_reset = figures[VMS_REC_RESETS];
    if (slice->was_reset)
        memcpy(slice->reset, rec->reset, sizeof slice->reset);
    memset(slice->phase_ns, 0, rec->config.phase_count * sizeof *slice->phase_ns);
    FOR_MARKED(phase, &rec->pause) {
        slice->phase_ns[phase] = rec->pause.phases[phase][VMS_REC_INCLUSIVE];
    }
}

void vms_rec_cycle_add_slice(struct vms_recorder *rec) {
    const int64_t *figures = rec->pause.figures;
    vms_rec_tally_add(&rec->cycle, &rec->pause);
    vms_rec_mmu_add(&rec->cycle_mmu_20, figures[VMS_REC_START_NS], figures[VMS_REC_END_NS]);
    vms_rec_mmu_add(&rec->cycle_mmu_50, figures[VMS_REC_START_NS], figures[VMS_REC_END_NS]);
    list_slice(rec);
}

void vms_rec_cycle_end(struct vms_recorder *rec, enum vms_rec_outcome outcome) {
    int64_t *figures = rec->cycle.figures;
    for (size_t i = 0; i < rec->counter_count; i++) {
        struct counter *counter = &rec->counters[i];
        int64_t total = larger(atomic_load_explicit(&counter->total, memory_order_relaxed), 0);
        counter->in_cycle = larger(total - counter->before_cycle, 0);
        if (outcome == VMS_REC_DONE)
            counter->before_cycle = total;
    }
    if (outcome == VMS_REC_DONE) {
        vms_rec_sample_heap(rec, &rec->cycle, VMS_REC_HEAP_AFTER_BYTES);
        if (rec->config.options & VMS_REC_HEAP_IS_LIVE && figures[VMS_REC_LIVE_BYTES] < 0 &&
            figures[VMS_REC_YOUNG] <= 0)
            figures[VMS_REC_LIVE_BYTES] = figures[VMS_REC_HEAP_AFTER_BYTES];
        rec->lifetime.figures[VMS_REC_CYCLES] += !rec->cycle_is_inherited;
    }
    rec->in_cycle = false;
}

void vms_rec_end_cycle(struct vms_recorder *rec) {
    if (!rec)
        return;
    if (!rec->in_cycle || rec->level_count) {
        misuse(rec, VMS_REC_OUT_OF_TURN);
        return;
    }
    if (rec->output_count)
        vms_rec_output_notice_fork(rec);
    rec->cycle.figures[VMS_REC_END_NS] = advance(rec);
    vms_rec_cycle_end(rec, VMS_REC_DONE);
    if (rec->output_count)
        vms_rec_output_write(rec, CYCLE_FINISHED);
    vms_rec_notify_end(rec, false, VMS_REC_DONE);
    vms_rec_output_report(rec);
}

static bool needs_cycle(struct vms_recorder *rec) {
    if (rec && !rec->in_cycle)
        misuse(rec, VMS_REC_OUT_OF_TURN);
    return rec && rec->in_cycle;
}

void vms_rec_set(struct vms_recorder *rec, enum vms_rec_figure figure, int64_t value) {
    if (!rec)
        return;
    if ((unsigned)figure >= GIVEN_FIGURES)
        misuse(rec, VMS_REC_BAD_ARGUMENT);
    else if (rec->in_nursery || needs_cycle(rec))
        (rec->in_nursery ? &rec->nursery : &rec->cycle)->figures[figure] = larger(value, VMS_REC_ABSENT);
}

void vms_rec_nonincremental(struct vms_recorder *rec, const char *why) {
    if (!needs_cycle(rec))
        return;
    rec->is_nonincremental = true;
    vms_rec_copy_name(rec->nonincremental, sizeof rec->nonincremental, why ? why : "");
}

int64_t vms_rec_begin_scc(struct vms_recorder *rec) {
    return rec ? advance(rec) : VMS_REC_ABSENT;
}

void vms_rec_end_scc(struct vms_recorder *rec, size_t index, int64_t began) {
    if (!needs_cycle(rec))
        return;
    int64_t *figures = rec->cycle.figures, now_ns = advance(rec);
    if (began < figures[VMS_REC_START_NS] || began > now_ns) {
        misuse(rec, VMS_REC_BAD_ARGUMENT);
        return;
    }
    int64_t group_ns = now_ns - began;
    figures[VMS_REC_SCC_TOTAL_NS] = sum_of(figures[VMS_REC_SCC_TOTAL_NS], group_ns);
    if (index < rec->config.max_sccs) {
        while (rec->scc_count <= index)
            rec->scc_ns[rec->scc_count++] = 0;
        group_ns = rec->scc_ns[index] = sum_of(rec->scc_ns[index], group_ns);
    } else {
        misuse(rec, VMS_REC_TOO_MANY_SCCS);
    }
    figures[VMS_REC_SCC_MAX_NS] = larger(figures[VMS_REC_SCC_MAX_NS], group_ns);
}

void vms_rec_set_zones(struct vms_recorder *rec, int64_t zones_collected, int64_t zones,
                       int64_t compartments_collected, int64_t compartments) {
    if (!rec)
        return;
    const int64_t counts[] = {zones_collected, zones, compartments_collected, compartments};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        rec->zones[i] = larger(counts[i], VMS_REC_ABSENT);
    if (rec->in_cycle)
        copy_zones(rec);
}

void vms_rec_set_incremental(struct vms_recorder *rec, bool enabled) {
    if (rec)
        rec->incremental_disabled = !enabled;
}

void vms_rec_count(struct vms_recorder *rec, int counter, int64_t amount) {
    if (!rec)
        return;
    if ((size_t)counter >= rec->counter_count || amount < 0)
        misuse(rec, VMS_REC_BAD_ARGUMENT);
    else
        atomic_fetch_add_explicit(&rec->counters[counter].total, amount, memory_order_relaxed);
}
