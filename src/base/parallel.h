/* parallel.h - two independent jobs at once. */
#ifndef VMS_BASE_PARALLEL_H
#define VMS_BASE_PARALLEL_H

#include <stdbool.h>

struct vms_job {
    void (*run)(void *context);
    void *context;
};

/* Returns when both are done. They run in turn unless `worth_a_thread`, or if no thread can be had. */
void vms_run_both(struct vms_job first, struct vms_job second, bool worth_a_thread);

#endif
