/* rise.h - what the rules about growing memory share. */
#ifndef VMS_ANALYSE_RULES_RISE_H
#define VMS_ANALYSE_RULES_RISE_H

#include "analyse/rules/rule.h"

/* Over less time than this, warming up looks the same as a leak. */
#define VMS_SURE_RISE_NS VMS_MINUTE

/* Adds "SUBJECT rose from 29 MB (line 43) to 55 MB (line 270) in 6 min, at 4.0 MB/min," with its evidence,
 * and weighs the finding by the share of that memory which the rise makes. A point need not have an event. */
void vms_tell_rise(const struct vms_inquiry *in, struct vms_finding *finding, const char *subject,
                   const struct vms_trend *trend);

/* NAN without a usable clock. */
double vms_bytes_per_second(const struct vms_inquiry *in, const struct vms_trend *trend);

/* Whether the trend is a rise of at least `least_bytes` that has not ended long before the log does. */
bool vms_still_rises(const struct vms_inquiry *in, const struct vms_trend *trend, int64_t least_bytes);

/* Whether too few points show the rise to be sure of it. */
bool vms_has_few_points(const struct vms_inquiry *in, const struct vms_trend *trend);

/* Adds "At that rate it VERB 2.0 GB WHEN 20 min." with its evidence, for a rise that is heading for a limit.
 * Gives the time left, or absent. */
int64_t vms_tell_time_left(const struct vms_inquiry *in, struct vms_finding *finding, int64_t limit_bytes,
                           const char *verb, const char *when);

/* Makes a leak a warning, or critical if little time is left. `left_ns` may be absent. */
void vms_call_leak_probable(struct vms_finding *finding, int64_t left_ns);

/* The rest of vms_find_leak, for a rise in RSS. */
bool vms_find_resident_leak(const struct vms_inquiry *in, struct vms_finding *finding);

#endif
