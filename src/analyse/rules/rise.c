#include "analyse/rules/rise.h"

#include <math.h>

enum {
    SURE_POINTS = 6,
    SURE_POINTS_WITHOUT_CLOCK = 12,
    SURE_POINTS_OVER_DAYS = 4,
};
/* Long enough to rule out both warming up and the daily round of load. */
static const int64_t DAYS_NS = 2 * VMS_DAY;
static const int64_t URGENT_NS = 30 * VMS_MINUTE;

double vms_bytes_per_second(const struct vms_inquiry *in, const struct vms_trend *trend) {
    return in->clues.x_is_time ? trend->bytes_per_x * VMS_SECOND : NAN;
}

/* In a unit of time that suits the length of the rise. */
static const char *rate_words(const struct vms_inquiry *in, double bytes_per_second, int64_t rise_ns) {
    double seconds = rise_ns < VMS_MINUTE ? 1 : rise_ns < 2 * VMS_HOUR ? 60 : 3600;
    return vms_arena_printf(in->arena, "%s/%s", VMS_SIZE(vms_scale(bytes_per_second * seconds, 1)),
                            seconds == 1    ? "s"
                            : seconds == 60 ? "min"
                                            : "h");
}

static const char *point_words(const struct vms_inquiry *in, const struct vms_point *point) {
    return point->event
               ? vms_arena_printf(in->arena, "%s (%s)", VMS_SIZE(point->bytes), VMS_PLACE(in, point->event))
               : vms_arena_printf(in->arena, "%s", VMS_SIZE(point->bytes));
}

void vms_tell_rise(const struct vms_inquiry *in, struct vms_finding *finding, const char *subject,
                   const struct vms_trend *trend) {
    double bytes_per_second = vms_bytes_per_second(in, trend);
    int64_t rise_ns = in->clues.x_is_time ? trend->to.x - trend->from.x : VMS_ABSENT;
    VMS_TELL(in, finding, " %s rose from %s to %s", subject, point_words(in, &trend->from),
             point_words(in, &trend->to));
    if (vms_known(rise_ns))
        VMS_TELL(in, finding, " in %s, at %s,", VMS_TIME(rise_ns), rate_words(in, bytes_per_second, rise_ns));
    vms_cite(finding, "from_bytes", trend->from.bytes);
    vms_cite(finding, "to_bytes", trend->to.bytes);
    vms_cite_ms(finding, "duration_ms", rise_ns);
    vms_cite_ratio(finding, "rate_bytes_per_s", bytes_per_second);
    finding->first = trend->from.event;
    finding->last = trend->to.event;
    finding->goes_on = true;
    vms_mark(finding, trend->from.event);
    vms_mark(finding, trend->to.event);
    finding->weight = 1 - (double)trend->from.bytes / (double)vms_max(trend->to.bytes, 1);
}

bool vms_still_rises(const struct vms_inquiry *in, const struct vms_trend *trend, int64_t least_bytes) {
    return trend->shape == VMS_SHAPE_RISING && trend->to.bytes - trend->from.bytes >= least_bytes &&
           in->clues.end_x - trend->to.x <= trend->to.x - trend->from.x;
}

bool vms_has_few_points(const struct vms_inquiry *in, const struct vms_trend *trend) {
    if (!in->clues.x_is_time)
        return trend->points < SURE_POINTS_WITHOUT_CLOCK;
    return trend->points < (trend->to.x - trend->from.x >= DAYS_NS ? SURE_POINTS_OVER_DAYS : SURE_POINTS);
}

int64_t vms_tell_time_left(const struct vms_inquiry *in, struct vms_finding *finding, int64_t limit_bytes,
                           const char *verb, const char *when) {
    const struct vms_trend *trend = &in->growth.trend;
    if (limit_bytes <= trend->to.bytes)
        return VMS_ABSENT;
    int64_t left_ns =
        vms_scale((double)(limit_bytes - trend->to.bytes) / vms_bytes_per_second(in, trend), VMS_SECOND);
    if (vms_known(left_ns))
        VMS_TELL(in, finding, " At that rate it %s %s %s %s.", verb, VMS_SIZE(limit_bytes), when,
                 VMS_TIME(left_ns));
    vms_cite(finding, "limit_bytes", limit_bytes);
    vms_cite_ms(finding, "time_to_limit_ms", left_ns);
    return left_ns;
}

void vms_call_leak_probable(struct vms_finding *finding, int64_t left_ns) {
    finding->severity = vms_known(left_ns) && left_ns < URGENT_NS ? VMS_CRITICAL : VMS_WARNING;
    finding->headline = "Memory is probably leaking.";
}
