/* callbacks.c - the slice callback and telemetry.
 *
 * Callbacks run when the recorder's state is whole, so they may query it or even collect. A collection that
 * a callback starts is recorded but not announced, since announcing it could recur without end.
 */
#include "state.h"

const char *vms_rec_metric_name(enum vms_rec_metric metric) {
    static const char names[][26] = {
        [VMS_REC_GC_REASON] = "GC_REASON",
        [VMS_REC_GC_IS_COMPARTMENTAL] = "GC_IS_COMPARTMENTAL",
        [VMS_REC_GC_MS] = "GC_MS",
        [VMS_REC_GC_MAX_PAUSE_MS] = "GC_MAX_PAUSE_MS",
        [VMS_REC_GC_MARK_MS] = "GC_MARK_MS",
        [VMS_REC_GC_SWEEP_MS] = "GC_SWEEP_MS",
        [VMS_REC_GC_MARK_ROOTS_MS] = "GC_MARK_ROOTS_MS",
        [VMS_REC_GC_MARK_GRAY_MS] = "GC_MARK_GRAY_MS",
        [VMS_REC_GC_SLICE_MS] = "GC_SLICE_MS",
        [VMS_REC_GC_MMU_50] = "GC_MMU_50",
        [VMS_REC_GC_RESET] = "GC_RESET",
        [VMS_REC_GC_INCREMENTAL_DISABLED] = "GC_INCREMENTAL_DISABLED",
        [VMS_REC_GC_NON_INCREMENTAL] = "GC_NON_INCREMENTAL",
        [VMS_REC_GC_SCC_SWEEP_TOTAL_MS] = "GC_SCC_SWEEP_TOTAL_MS",
        [VMS_REC_GC_SCC_SWEEP_MAX_PAUSE_MS] = "GC_SCC_SWEEP_MAX_PAUSE_MS",
    };
    return (size_t)metric < sizeof names / sizeof *names ? names[metric] : NULL;
}

static bool is_partial(const struct vms_recorder *rec) {
    int64_t collected = rec->cycle.figures[VMS_REC_ZONES_COLLECTED], all = rec->cycle.figures[VMS_REC_ZONES];
    return collected >= 0 && all >= 0 && collected != all;
}

static void send(const struct vms_recorder *rec, enum vms_rec_metric metric, int64_t value) {
    rec->config.on_telemetry(rec->config.context, metric,
                             value > UINT32_MAX ? UINT32_MAX : (uint32_t)larger(value, 0));
}

static void send_cycle(const struct vms_recorder *rec) {
    const struct tally *cycle = &rec->cycle;
    const struct {
        enum vms_rec_metric metric;
        int64_t value;
    } rows[] = {
        {VMS_REC_GC_IS_COMPARTMENTAL, is_partial(rec)},
        {VMS_REC_GC_MS, cycle->figures[VMS_REC_PAUSE_NS] / NS_PER_MS},
        {VMS_REC_GC_MAX_PAUSE_MS, cycle->figures[VMS_REC_MAX_PAUSE_NS] / NS_PER_MS},
        {VMS_REC_GC_MARK_MS, vms_rec_role_ns(rec, cycle, VMS_REC_MARK, 0) / NS_PER_MS},
        {VMS_REC_GC_SWEEP_MS, vms_rec_role_ns(rec, cycle, VMS_REC_SWEEP, 0) / NS_PER_MS},
        {VMS_REC_GC_MARK_ROOTS_MS, vms_rec_role_ns(rec, cycle, VMS_REC_ROOTS, 0) / NS_PER_MS},
        {VMS_REC_GC_MARK_GRAY_MS, vms_rec_role_ns(rec, cycle, VMS_REC_GRAY, 0) / NS_PER_MS},
        {VMS_REC_GC_NON_INCREMENTAL, rec->is_nonincremental},
        {VMS_REC_GC_INCREMENTAL_DISABLED, rec->incremental_disabled},
        {VMS_REC_GC_SCC_SWEEP_TOTAL_MS, cycle->figures[VMS_REC_SCC_TOTAL_NS] / NS_PER_MS},
        {VMS_REC_GC_SCC_SWEEP_MAX_PAUSE_MS, cycle->figures[VMS_REC_SCC_MAX_NS] / NS_PER_MS},
        {VMS_REC_GC_MMU_50, vms_rec_mmu_utilisation(&rec->cycle_mmu_50) / 10000},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        send(rec, rows[i].metric, rows[i].value);
}

static void announce(struct vms_recorder *rec, enum vms_rec_event event) {
    if (rec->config.on_slice)
        rec->config.on_slice(rec->config.context, rec, event, is_partial(rec));
}

void vms_rec_notify_begin(struct vms_recorder *rec) {
    if (rec->in_callback)
        return;
    rec->in_callback = true;
    if (rec->config.on_telemetry)
        send(rec, VMS_REC_GC_REASON, rec->pause.figures[VMS_REC_REASON]);
    announce(rec, rec->slice_count ? VMS_REC_SLICE_BEGIN : VMS_REC_CYCLE_BEGIN);
    rec->in_callback = false;
}

void vms_rec_notify_end(struct vms_recorder *rec, bool slice_ended, enum vms_rec_outcome outcome) {
    if (rec->in_callback)
        return;
    rec->in_callback = true;
    if (rec->config.on_telemetry && slice_ended) {
        send(rec, VMS_REC_GC_SLICE_MS, rec->pause.figures[VMS_REC_PAUSE_NS] / NS_PER_MS);
        send(rec, VMS_REC_GC_RESET, rec->pause.figures[VMS_REC_RESETS]);
    }
    if (rec->config.on_telemetry && outcome == VMS_REC_DONE)
        send_cycle(rec);
    announce(rec, outcome == VMS_REC_MORE ? VMS_REC_SLICE_END : VMS_REC_CYCLE_END);
    rec->in_callback = false;
}
