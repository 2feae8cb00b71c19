/* figures.c - answering the caller's questions. */
#include "state.h"

/* NULL if there is no such scope, or nothing has happened in it yet. */
static const struct tally *tally_of(const struct vms_recorder *rec, enum vms_rec_scope scope) {
    if (!rec || (unsigned)scope > VMS_REC_LIFETIME)
        return NULL;
    const struct tally *tally = scope == VMS_REC_PAUSE     ? &rec->pause
                                : scope == VMS_REC_CYCLE   ? &rec->cycle
                                : scope == VMS_REC_NURSERY ? &rec->nursery
                                                           : &rec->lifetime;
    return tally->figures[VMS_REC_START_NS] >= 0 ? tally : NULL;
}

int64_t vms_rec_get(const struct vms_recorder *rec, enum vms_rec_scope scope, enum vms_rec_figure figure) {
    const struct tally *tally = tally_of(rec, scope);
    if (!tally || (unsigned)figure >= FIGURES)
        return VMS_REC_ABSENT;
    if (scope == VMS_REC_CYCLE && figure == VMS_REC_MMU_20_PPM)
        return vms_rec_mmu_utilisation(&rec->cycle_mmu_20);
    if (scope == VMS_REC_CYCLE && figure == VMS_REC_MMU_50_PPM)
        return vms_rec_mmu_utilisation(&rec->cycle_mmu_50);
    return tally->figures[figure];
}

int64_t vms_rec_phase_ns(const struct vms_recorder *rec, enum vms_rec_scope scope, int phase,
                         enum vms_rec_measure measure) {
    const struct tally *tally = tally_of(rec, scope);
    if (!tally || (size_t)phase >= rec->config.phase_count || (unsigned)measure >= MEASURES)
        return VMS_REC_ABSENT;
    return tally->phases[phase][measure];
}

int64_t vms_rec_counted(const struct vms_recorder *rec, enum vms_rec_scope scope, int counter) {
    if (!tally_of(rec, scope) || (size_t)counter >= rec->counter_count)
        return VMS_REC_ABSENT;
    const struct counter *found = &rec->counters[counter];
    int64_t total = larger(atomic_load_explicit(&found->total, memory_order_relaxed), 0);
    if (scope == VMS_REC_CYCLE)
        return rec->in_cycle ? larger(total - found->before_cycle, 0) : found->in_cycle;
    return scope == VMS_REC_LIFETIME ? total : VMS_REC_ABSENT;
}

int64_t vms_rec_misuses(const struct vms_recorder *rec, enum vms_rec_misuse kind) {
    if (!rec || (unsigned)kind >= MISUSES)
        return VMS_REC_ABSENT;
    return atomic_load_explicit(&rec->misuses[kind], memory_order_relaxed);
}

int64_t vms_rec_mmu_ppm(const struct vms_recorder *rec, int64_t window_ns) {
    if (!rec || peek_ns(rec) - rec->lifetime.figures[VMS_REC_START_NS] < window_ns)
        return VMS_REC_ABSENT;
    for (size_t i = 0; i < rec->config.mmu_window_count; i++)
        if (rec->mmus[i].window_ns == window_ns)
            return vms_rec_mmu_utilisation(&rec->mmus[i]);
    return VMS_REC_ABSENT;
}

int64_t vms_rec_percentile_ns(const struct vms_recorder *rec, double percentile) {
    if (!rec || !rec->histogram.count || !(percentile >= 0 && percentile <= 100))
        return VMS_REC_ABSENT;
    return vms_rec_histogram_percentile(&rec->histogram, percentile);
}

int64_t vms_rec_histogram(const struct vms_recorder *rec, size_t bucket, int64_t *low_ns, int64_t *high_ns) {
    if (!rec || bucket >= HISTOGRAM_BUCKETS)
        return VMS_REC_ABSENT;
    vms_rec_histogram_bounds(bucket, low_ns, high_ns);
    return rec->histogram.buckets[bucket];
}
