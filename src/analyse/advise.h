/* advise.h - picks a finding's advice from its runtime's table, and fills in values from the log. */
#ifndef VMS_ANALYSE_ADVISE_H
#define VMS_ANALYSE_ADVISE_H

#include "analyse/rules/rule.h"

/* Never empty. */
const char *vms_advise(const struct vms_inquiry *in, const struct vms_draft *draft);

/* Whether the stream's runtime has advice for this very situation. */
bool vms_has_advice(const struct vms_stream *stream, const char *finding, const char *situation);

/* Whether advice may use `name` in braces. */
bool vms_is_advice_value(struct vms_span name);

#endif
