#include "base/parallel.h"

#include "base/system.h"

#include <locale.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 8 << 20
};

size_t vms_thread_count(void) {
    const char *setting = getenv("VMSCOPE_THREADS");
    char *end = NULL;
    long count = setting ? strtol(setting, &end, 10) : 0;
    if (count < 1 || *end)
        count = vms_system_core_count();
    return count < 1 ? 1 : count > VMS_MOST_THREADS ? VMS_MOST_THREADS : (size_t)count;
}

struct start {
    void *(*run)(void *);
    void *context;
    locale_t locale;
};

static void *start_in_locale(void *context) {
    struct start start = *(struct start *)context;
    free(context);
    uselocale(start.locale);
    return start.run(start.context);
}

bool vms_start_thread(pthread_t *thread, void *(*run)(void *), void *context) {
    pthread_attr_t attributes;
    struct start *start = malloc(sizeof *start);
    if (!start || pthread_attr_init(&attributes) != 0) {
        free(start);
        return false;
    }
    *start = (struct start){run, context, uselocale((locale_t)0)};
    bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                   pthread_create(thread, &attributes, start_in_locale, start) == 0;
    pthread_attr_destroy(&attributes);
    if (!started)
        free(start);
    return started;
}

static void *run_job(void *context) {
    const struct vms_job *job = context;
    job->run(job->context);
    return NULL;
}

void vms_run_both(struct vms_job first, struct vms_job second, bool worth_a_thread) {
    pthread_t thread;
    bool threaded = worth_a_thread && vms_thread_count() > 1 && vms_start_thread(&thread, run_job, &second);
    run_job(&first);
    if (threaded)
        pthread_join(thread, NULL);
    else
        run_job(&second);
}

struct queue {
    struct vms_jobs jobs;
    atomic_size_t next;
    atomic_bool has_failed;
};

struct helper {
    struct queue *queue;
    pthread_t thread;
    struct vms_arena arena;
};

static void empty_queue(struct queue *queue, struct vms_arena *arena) {
    for (size_t index; !queue->has_failed && (index = queue->next++) < queue->jobs.count;)
        if (!queue->jobs.run(queue->jobs.context, index, arena))
            queue->has_failed = true;
}

static void *help(void *context) {
    struct helper *helper = context;
    empty_queue(helper->queue, &helper->arena);
    return NULL;
}

bool vms_run_each(struct vms_jobs jobs, struct vms_arena *arena, bool worth_threads) {
    struct queue queue = {.jobs = jobs};
    struct helper helpers[VMS_MOST_THREADS];
    size_t threads = worth_threads ? vms_thread_count() : 1, started = 0;
    for (; started + 1 < threads && started + 1 < jobs.count; started++) {
        helpers[started] = (struct helper){.queue = &queue};
        if (!vms_start_thread(&helpers[started].thread, help, &helpers[started]))
            break;
    }
    empty_queue(&queue, arena);
    for (size_t i = 0; i < started; i++) {
        pthread_join(helpers[i].thread, NULL);
        vms_arena_adopt(arena, &helpers[i].arena);
    }
    return !queue.has_failed;
}
