/* lost_logs.h - the empty files that mark a log as incomplete: see VMS_LOST_SUFFIX. */
#ifndef VMS_READ_RUN_LOST_LOGS_H
#define VMS_READ_RUN_LOST_LOGS_H

#include "input/paths.h"
#include "read/models.h"

/* Warns of each mark that is among the inputs or lies beside a log that was named. Call it once they have
 * been read: a run.json may have told of the loss already. */
void vms_warn_of_lost_logs(const struct vms_paths *found, struct vms_models *models);

#endif
