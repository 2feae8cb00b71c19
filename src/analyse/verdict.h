/* verdict.h - the answer in one sentence, and what was found to be fine. */
#ifndef VMS_ANALYSE_VERDICT_H
#define VMS_ANALYSE_VERDICT_H

#include "analyse/rules/rule.h"

/* The rules must all have run; `leading` is the most important finding, or NULL. */
struct vms_verdict vms_verdict_of(const struct vms_inquiry *in, const struct vms_finding *leading);

/* False if the log leaves out some of the collector's time, or the process ran out of memory. */
bool vms_knows_saving(const struct vms_inquiry *in);

/* Adds "Tuning the collector could save at most about 1.2 s of 14 s (8.6%)." `whole_ns` may be absent. */
void vms_tell_saving(struct vms_arena *arena, const char **detail, int64_t lost_ns, int64_t whole_ns);

#endif
