/* parallel.h - independent jobs at once. No result may depend on how many threads there are. */
#ifndef VMS_BASE_PARALLEL_H
#define VMS_BASE_PARALLEL_H

#include "base/memory.h"

#include <pthread.h>

enum {
    VMS_MOST_THREADS = 64
};

/* How many threads are worth running at once: VMSCOPE_THREADS if that is a positive number, or else the cores
 * that this process may use. From 1 to VMS_MOST_THREADS. */
size_t vms_thread_count(void);

/* Starts a thread in the caller's locale, which must outlast it, and with as large a stack as a main
 * thread's, which some C libraries do not give unasked. */
bool vms_start_thread(pthread_t *thread, void *(*run)(void *), void *context);

struct vms_job {
    void (*run)(void *context);
    void *context;
};

/* Returns when both are done. They run in turn unless `worth_a_thread`, or if no thread can be had. */
void vms_run_both(struct vms_job first, struct vms_job second, bool worth_a_thread);

struct vms_jobs {
    /* Allocates only from `arena`, which no other job is using. Returns false to start no more jobs. */
    bool (*run)(void *context, size_t index, struct vms_arena *arena);
    void *context;
    size_t count;
};

/* The same for a job with each index below the count; false if one was. What they allocated ends up in
 * `arena`. */
bool vms_run_each(struct vms_jobs jobs, struct vms_arena *arena, bool worth_threads);

#endif
