/* evacuation-failure: a collection had nowhere to put the objects that survived it. */
#include "analyse/rules/rule.h"

bool vms_find_evacuation_failure(const struct vms_inquiry *in, struct vms_draft *draft) {
    const struct vms_group *group = vms_flagged(&in->survey, VMS_EVACUATION_FAILED);
    if (group->events == 0)
        return false;
    int64_t count = vms_max(group->young + group->old, 1);
    VMS_TELL(in, draft, "%s collection%s had no room for the objects that survived", VMS_NUMBER(count),
             vms_plural(count));
    if (group->worst_ns > 0)
        VMS_TELL(in, draft, "; %s paused the program for %s", count == 1 ? "it" : "the worst",
                 VMS_TIME(group->worst_ns));
    VMS_TELL(in, draft, " (%s).", VMS_PLACE(in, group->worst));
    vms_cite(draft, "collections", count);
    vms_cite_ms(draft, "longest_ms", group->worst_ns > 0 ? group->worst_ns : VMS_ABSENT);
    vms_mark_group(draft, group);
    bool got_off_lightly = count < 3 && group->worst_ns < VMS_FELT_PAUSE_NS && in->survey.old.full == 0;
    draft->finding.severity = got_off_lightly ? VMS_INFO : VMS_WARNING;
    draft->finding.headline = "The heap ran out of free space during collections.";
    vms_blame(in, draft, VMS_HEAP_PRESSURE);
    vms_blame(in, draft, VMS_RAN_OUT);
    vms_blame(in, draft, VMS_LEAK);
    return true;
}
