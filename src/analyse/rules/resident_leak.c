/* leak, where the log has no sizes and RSS stands for the live heap: see vms_growth.of_resident. */
#include "analyse/rules/rise.h"

/* Objects are behind a rise if there is a new one for this many of its bytes, or fewer. Larger objects than
 * this are not counted at all. */
static const int64_t LARGEST_OBJECT_BYTES = 512;

/* The last count of objects up to that time. */
static int64_t objects_at(const struct vms_stream *stream, int64_t ns) {
    int64_t held = VMS_ABSENT;
    for (size_t i = 0; i < stream->events.count && stream->events.items[i].start_ns <= ns; i++)
        held = vms_or(vms_fact(stream, &stream->events.items[i], VMS_HELD_OBJECTS), held);
    return held;
}

static void tell_of_objects(const struct vms_inquiry *in, struct vms_finding *finding) {
    const struct vms_trend *trend = &in->growth.trend;
    int64_t from = objects_at(in->stream, trend->from.x), to = objects_at(in->stream, trend->to.x);
    if (!vms_known(from) || to - from < (trend->to.bytes - trend->from.bytes) / LARGEST_OBJECT_BYTES)
        return;
    VMS_TELL(in, finding, " The number of objects rose with it, from %s to %s.", VMS_NUMBER(from),
             VMS_NUMBER(to));
    vms_cite(finding, "from_objects", from);
    vms_cite(finding, "to_objects", to);
}

bool vms_find_resident_leak(const struct vms_inquiry *in, struct vms_finding *finding) {
    bool ran_out = in->clues.running_out.notice;
    bool is_sure = in->growth.rise_ns >= VMS_SURE_RISE_NS && !vms_has_few_points(in, &in->growth.trend);
    VMS_TELL(in, finding, is_sure ? "Likely leak:" : "Possible leak:");
    vms_tell_rise(in, finding, "resident memory (RSS)", &in->growth.trend);
    VMS_TELL(in, finding, ran_out ? " until memory ran out." : " and is still rising.");
    tell_of_objects(in, finding);
    if (!is_sure) {
        VMS_TELL(in, finding, " Over so short a time, warming up looks the same.");
        finding->is_unsure = true;
        finding->headline = "Memory may be leaking, but this log shows too little to be sure.";
        return true;
    }
    int64_t left_ns = ran_out ? 0
                              : vms_tell_time_left(in, finding, in->stream->observed->memory_limit_bytes,
                                                   "fills its container's", "within");
    vms_call_leak_probable(finding, left_ns);
    return true;
}
