#include "capture/linux/watcher.h"

#include "capture/linux/proc.h"
#include "capture/linux/watched.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    EVENTS_AT_ONCE = 64,
    MOST_CONNECTIONS = 256,
    BATCH_MS = 200,
    WALL_PER_CPU = 150, /* The budget for all of the watching: 0.67% of a core. */
};

/* Beyond the budget, so that a command's first dozen processes are seen at once. */
#define FREE_CPU_NS (10 * VMS_MS)

enum job_id {
    READ_THREADS,
    TAKE_SAMPLES,
    SAVE,
    JOB_COUNT
};

struct vms_watcher {
    struct vms_watched_list list;
    const char *logs_folder;
    bool saves_as_it_goes, has_news;
    int events, listener, signals;
    VMS_ARRAY(int) connections;
    int64_t opened_ns, cpu_before_ns;
    int64_t due_ns[JOB_COUNT];
};

/* `what` is a process for its handle, `&watcher->signals` for that, and NULL for a message. */
static void wake_for(const struct vms_watcher *watcher, int descriptor, void *what) {
    epoll_ctl(watcher->events, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){EPOLLIN, {.ptr = what}});
}

static void read_threads(struct vms_watcher *watcher) {
    for (size_t i = 0; i < watcher->list.running.count; i++)
        if (!vms_sample_has_ended(watcher->list.running.items[i]))
            vms_sample_threads(watcher->list.running.items[i]);
}

static void take_samples(struct vms_watcher *watcher) {
    int64_t now_ns = vms_clock_ns(CLOCK_BOOTTIME);
    for (size_t i = watcher->list.running.count; i-- > 0;) {
        struct vms_sampled *process = watcher->list.running.items[i];
        if (vms_sample_has_ended(process))
            vms_watched_end(&watcher->list, process);
        else
            vms_sample(process, now_ns);
        watcher->has_news = true;
    }
}

static void save(struct vms_watcher *watcher) {
    if (watcher->saves_as_it_goes && watcher->has_news)
        vms_watched_save(&watcher->list, watcher->logs_folder);
    watcher->has_news = false;
}

/* After each turn a job rests for a multiple of the CPU time that the turn took. So more threads and
 * processes make samples rarer, and never dearer: together these come to 0.55% of a core. */
static const struct {
    void (*run)(struct vms_watcher *watcher);
    int64_t least_rest_ns, rest_per_cost;
} jobs[JOB_COUNT] = {
    [READ_THREADS] = {read_threads, 100 * VMS_MS, 500},
    [TAKE_SAMPLES] = {take_samples, 100 * VMS_MS, 400},
    [SAVE] = {save, VMS_SECOND, 1000},
};

/* Jobs wait for the samples' turn, since waking costs as much as a sample. Returns how long until the next.
 */
static int run_due_jobs(struct vms_watcher *watcher) {
    int64_t now_ns = vms_monotonic_ns();
    if (now_ns >= watcher->due_ns[TAKE_SAMPLES]) {
        for (enum job_id id = 0; id < JOB_COUNT; id++) {
            if (now_ns < watcher->due_ns[id])
                continue;
            int64_t before_ns = vms_clock_ns(CLOCK_THREAD_CPUTIME_ID);
            jobs[id].run(watcher);
            int64_t cost_ns = vms_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;
            watcher->due_ns[id] = now_ns + vms_max(jobs[id].least_rest_ns, cost_ns * jobs[id].rest_per_cost);
        }
    }
    return (int)((watcher->due_ns[TAKE_SAMPLES] - now_ns) / VMS_MS) + 1;
}

/* False if the message has yet to come. */
static bool take_message(struct vms_watcher *watcher, int connection) {
    struct vms_message message;
    struct ucred sender;
    ssize_t len = recv(connection, &message, sizeof message, MSG_TRUNC);
    if (len < 0 && errno == EAGAIN)
        return false;
    bool is_whole = len == sizeof message && getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &sender,
                                                        &(socklen_t){sizeof sender}) == 0;
    close(connection);
    struct vms_sampled *process = is_whole ? vms_watched_take(&watcher->list, sender.pid, &message) : NULL;
    if (process && process->handle >= 0)
        wake_for(watcher, process->handle, process);
    return true;
}

/* A connection may be accepted before its message is sent. Taking them in the order of acceptance keeps each
 * process's messages in order. */
static void take_messages(struct vms_watcher *watcher) {
    size_t old_count = watcher->connections.count, kept = 0;
    errno = 0;
    for (int connection;
         VMS_RESERVE(watcher->connections, 1) && watcher->connections.count < MOST_CONNECTIONS &&
         (connection = accept4(watcher->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;)
        watcher->connections.items[watcher->connections.count++] = connection;
    /* With no room for another, the listener would wake us again at once, for ever. */
    if (errno != EAGAIN && watcher->connections.count == old_count)
        epoll_ctl(watcher->events, EPOLL_CTL_DEL, watcher->listener, NULL);
    for (size_t i = 0; i < watcher->connections.count; i++) {
        int connection = watcher->connections.items[i];
        if (take_message(watcher, connection))
            continue;
        watcher->connections.items[kept++] = connection;
        if (i >= old_count)
            wake_for(watcher, connection, NULL);
    }
    watcher->connections.count = kept;
}

/* Returns whether a signal is pending. */
static bool take_events(struct vms_watcher *watcher, int timeout_ms) {
    struct epoll_event ready[EVENTS_AT_ONCE];
    int count = epoll_wait(watcher->events, ready, EVENTS_AT_ONCE, timeout_ms);
    bool has_signal = count < 0 && errno != EINTR;
    if (count > 0)
        take_messages(watcher); /* First, since a process says goodbye before it ends. */
    for (int i = 0; i < count; i++) {
        if (ready[i].data.ptr == &watcher->signals)
            has_signal = true;
        else if (ready[i].data.ptr)
            vms_watched_end(&watcher->list, ready[i].data.ptr);
        watcher->has_news = true;
    }
    return has_signal;
}

/* Each process that comes and goes costs several wakings. When there are many, their messages are taken in
 * batches, by when the shortest have ended and need no looking at. */
static bool is_over_budget(const struct vms_watcher *watcher) {
    int64_t spent_ns = vms_clock_ns(CLOCK_THREAD_CPUTIME_ID) - watcher->cpu_before_ns;
    return spent_ns > FREE_CPU_NS + (vms_monotonic_ns() - watcher->opened_ns) / WALL_PER_CPU;
}

void vms_watcher_work(struct vms_watcher *watcher, bool briefly) {
    for (bool is_done = !watcher; !is_done;) {
        int timeout_ms = run_due_jobs(watcher);
        if (is_over_budget(watcher)) {
            poll(&(struct pollfd){.fd = watcher->signals, .events = POLLIN}, 1, BATCH_MS);
            timeout_ms = 0;
        }
        is_done = take_events(watcher, timeout_ms) || briefly;
    }
}

enum vms_cut vms_watcher_check(const struct vms_watcher *watcher, const struct vms_run_limits *limits) {
    int64_t cpu_ns = 0;
    for (size_t i = 0; watcher && i < watcher->list.all.count; i++) {
        const struct vms_observed *process = &watcher->list.all.items[i]->seen.observed;
        cpu_ns = vms_add(cpu_ns, process->cpu_ns);
        if (limits->rss_bytes && process->peak_rss_bytes > limits->rss_bytes)
            return VMS_CUT_FOR_MEMORY;
    }
    return limits->cpu_ns && cpu_ns > limits->cpu_ns ? VMS_CUT_FOR_TIME : VMS_NOT_CUT;
}

static void free_watcher(struct vms_watcher *watcher) {
    for (size_t i = 0; i < watcher->connections.count; i++)
        close(watcher->connections.items[i]);
    free(watcher->connections.items);
    close(watcher->events);
    close(watcher->listener);
    close(watcher->signals);
    vms_watched_free(&watcher->list);
    free(watcher);
}

struct vms_watcher *vms_watcher_open(const char *capture_folder, const char *logs_folder,
                                     bool saves_as_it_goes) {
    struct vms_watcher *watcher = malloc(sizeof *watcher);
    if (!watcher)
        return NULL;
    sigset_t all;
    sigfillset(&all);
    *watcher = (struct vms_watcher){.logs_folder = logs_folder,
                                    .saves_as_it_goes = saves_as_it_goes,
                                    .opened_ns = vms_monotonic_ns(),
                                    .cpu_before_ns = vms_clock_ns(CLOCK_THREAD_CPUTIME_ID),
                                    .events = vms_above_standard(epoll_create1(EPOLL_CLOEXEC)),
                                    .listener = vms_above_standard(vms_message_socket(capture_folder, true)),
                                    .signals = vms_above_standard(signalfd(-1, &all, SFD_CLOEXEC))};
    vms_watched_begin(&watcher->list);
    if (watcher->events < 0 || watcher->listener < 0 || watcher->signals < 0) {
        free_watcher(watcher);
        return NULL;
    }
    wake_for(watcher, watcher->listener, NULL);
    wake_for(watcher, watcher->signals, &watcher->signals);
    return watcher;
}

bool vms_watcher_close(struct vms_watcher *watcher, struct vms_names *open_logs) {
    if (!watcher)
        return true;
    take_events(watcher, 0);
    take_samples(watcher);
    for (size_t i = 0; i < watcher->list.running.count; i++) {
        const struct vms_observed *process = &watcher->list.running.items[i]->seen.observed;
        if (!process->has_ended)
            vms_names_add(open_logs, vms_span_of(process->log));
    }
    bool saved = vms_watched_save(&watcher->list, watcher->logs_folder);
    int failure = errno;
    free_watcher(watcher);
    errno = failure;
    return saved;
}
