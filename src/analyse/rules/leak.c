/* leak: the live heap keeps rising, to the end of the log or up to the limit. See analyse/growth.h. */
#include "analyse/rules/rise.h"

#include <math.h>

/* A heap that was too small from the start fills sooner than this. */
static const int64_t SLOW_FILLING_NS = 20 * VMS_SECOND;
static const double NEARLY_FULL = 0.9; /* Of the limit. */

static int64_t collections_showing(const struct vms_trend *trend) {
    int64_t count = 0;
    for (const struct vms_event *event = trend->from.event; event <= trend->to.event; event++)
        count += vms_has(event, VMS_LIVE);
    return count;
}

static bool stacks_grew(const struct vms_inquiry *in) {
    int64_t from = vms_fact(in->stream, in->growth.trend.from.event, VMS_STACKS);
    int64_t to = vms_fact(in->stream, in->growth.trend.to.event, VMS_STACKS);
    return vms_known(from) && vms_known(to) && to >= 2 * from + 2 * VMS_MB;
}

static bool heap_is_full(const struct vms_inquiry *in) {
    const struct vms_no_room_run *no_room_run = &in->clues.no_room_run;
    const struct vms_point *top = &in->growth.trend.to;
    int64_t limit = in->stream->heap_limit_bytes,
            last = in->growth.slowed_at ? in->growth.slowed_at->bytes : top->bytes;
    return vms_heap_ran_out(&in->clues) ||
           (vms_known(limit) && (double)last >= NEARLY_FULL * (double)limit) ||
           (no_room_run->count > 0 &&
            (no_room_run->last >= top->event || no_room_run->live_bytes >= top->bytes / 50 * 49));
}

static bool is_brief(const struct vms_inquiry *in) {
    const struct vms_trend *trend = &in->growth.trend;
    int64_t rise_ns = in->growth.rise_ns;
    if (!vms_known(rise_ns) || rise_ns >= VMS_SURE_RISE_NS)
        return false;
    const struct vms_point *last = in->growth.slowed_at ? in->growth.slowed_at : &trend->to;
    if (in->clues.x_is_time && heap_is_full(in) && last->x - trend->from.x >= SLOW_FILLING_NS)
        return false;
    return !(in->clues.x_is_time && rise_ns >= VMS_SURE_RISE_NS / 3 &&
             vms_was_rising_at(&in->clues, trend, trend->to.x - VMS_SURE_RISE_NS));
}

static void tell_rise(const struct vms_inquiry *in, struct vms_finding *finding) {
    const struct vms_trend *trend = &in->growth.trend;
    int64_t collections = collections_showing(trend);
    vms_tell_rise(in, finding,
                  trend->of_troughs ? "the size that the live heap falls back to" : "the live heap", trend);
    if (!in->clues.x_is_time)
        VMS_TELL(in, finding, " over %s old collections", VMS_NUMBER(collections));
    if (heap_is_full(in))
        VMS_TELL(in, finding, " and went on to fill the heap.");
    else if (in->growth.slowed_at)
        VMS_TELL(in, finding, " and is still rising, more slowly as the heap fills (%s at %s).",
                 VMS_SIZE(in->growth.slowed_at->bytes), VMS_PLACE(in, in->growth.slowed_at->event));
    else
        VMS_TELL(in, finding, " and is still rising.");
    vms_cite(finding, "collections", collections);
}

bool vms_find_leak(const struct vms_inquiry *in, struct vms_finding *finding) {
    const struct vms_trend *trend = &in->growth.trend;
    if (trend->shape != VMS_SHAPE_RISING || vms_is_crash_report(in))
        return false;
    /* A build keeps what it makes until it ends. That matters only if it does not fit. */
    if (in->goal.is_time && !heap_is_full(in) && !in->clues.running_out.notice)
        return false;
    if (in->growth.of_resident)
        return vms_find_resident_leak(in, finding);
    bool timed = in->clues.x_is_time;
    bool few = vms_has_few_points(in, trend);
    bool brief = is_brief(in);

    VMS_TELL(in, finding, few || brief ? "Possible leak:" : "Likely leak:");
    tell_rise(in, finding);
    int64_t left_ns = heap_is_full(in)       ? 0
                      : in->growth.slowed_at ? VMS_ABSENT
                                             : vms_tell_time_left(in, finding, in->stream->heap_limit_bytes,
                                                                  "reaches the", "limit in");
    if (stacks_grew(in)) {
        int64_t stacks = vms_fact(in->stream, trend->to.event, VMS_STACKS);
        VMS_TELL(in, finding, " Stacks grew with it, to %s.", VMS_SIZE(stacks));
        vms_cite(finding, "stacks_bytes", stacks);
        finding->situation = VMS_STACKS_GREW;
    }
    if (few || brief) {
        VMS_TELL(in, finding, " %s.",
                 brief   ? "Over so short a time, warming up looks the same"
                 : timed ? "Too few collections show it to be sure"
                         : "Without times, that is too few to be sure");
        finding->is_unsure = true;
        if (!finding->situation && !heap_is_full(in))
            finding->situation = VMS_HEAP_UNSETTLED;
        finding->headline = "Memory may be leaking, but this log shows too little to be sure.";
        return true;
    }
    vms_call_leak_probable(finding, left_ns);
    return true;
}
