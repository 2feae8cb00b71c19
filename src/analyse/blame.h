/* blame.h - joins what a process's profiles and dumps show to what its log does. */
#ifndef VMS_ANALYSE_BLAME_H
#define VMS_ANALYSE_BLAME_H

#include "analyse/rules/rule.h"

/* The part of `all`, which may be NULL, that is of the stream's process. NULL if there is none, or if it
 * might as well be another stream's. `in` needs its clues. */
const struct vms_heap_analysis *vms_heap_of_stream(const struct vms_inquiry *in,
                                                   const struct vms_heap_analysis *all);

/* For each of the heap's inputs, whether its process's log shows it running out of memory. NULL when vmscope
 * itself is out of memory. */
const enum vms_heap_end *vms_ends_in_logs(const struct vms_heap *heap, const struct vms_timeline *timeline,
                                          struct vms_arena *arena);

/* Call it after the topic's rule, whether or not that `was_found` something. It gives the finding its
 * culprits; and growth or a death that dumps show is a finding even if the log does not show it. Returns
 * whether there is a finding. */
bool vms_blame_code(const struct vms_inquiry *in, struct vms_finding *finding, bool was_found);

/* Whether `vmscope run` recorded the stream's heap three times, and nothing in it grew. */
bool vms_dumps_show_no_leak(const struct vms_inquiry *in);

/* Whether something in the stream's heap grew between two or more dumps or profiles. */
bool vms_dumps_show_growth(const struct vms_inquiry *in);

#endif
