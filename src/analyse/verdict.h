/* verdict.h - the answer in one sentence, and what was found to be fine. */
#ifndef VMS_ANALYSE_VERDICT_H
#define VMS_ANALYSE_VERDICT_H

#include "analyse/rules/rule.h"

/* The rules must all have run; `leading` is the most important finding, or NULL. */
struct vms_verdict vms_verdict_of(const struct vms_inquiry *in, const struct vms_finding *leading);

#endif
