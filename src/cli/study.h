/* study.h - analysing the heap and the JIT's profile, the same way for every command. */
#ifndef VMS_CLI_STUDY_H
#define VMS_CLI_STUDY_H

#include "analyse/heap/analysis.h"
#include "analyse/jit/analysis.h"
#include "read/models.h"

/* Finds the source lines, under `source_root` unless that is NULL, and analyses the models' heap. `logs`
 * may show how its processes ended. Progress goes to stderr. False when out of memory; free the analysis
 * either way. */
bool vms_heap_study(struct vms_models *models, const struct vms_timeline *logs, const char *source_root,
                    struct vms_heap_analysis *analysis);

/* Says the profile's warnings on stderr, and what went wrong. False with no word if there are no records.
 * Free the zeroed analysis either way. */
bool vms_jit_study(struct vms_models *models, const char *source_root, bool with_internals,
                   struct vms_jit_analysis *analysis);

#endif
