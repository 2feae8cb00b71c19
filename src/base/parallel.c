#include "base/parallel.h"

#include <pthread.h>
#include <stddef.h>

static void *run_job(void *context) {
    const struct vms_job *job = context;
    job->run(job->context);
    return NULL;
}

void vms_run_both(struct vms_job first, struct vms_job second, bool worth_a_thread) {
    pthread_t thread;
    bool threaded = worth_a_thread && pthread_create(&thread, NULL, run_job, &second) == 0;
    run_job(&first);
    if (threaded)
        pthread_join(thread, NULL);
    else
        run_job(&second);
}
