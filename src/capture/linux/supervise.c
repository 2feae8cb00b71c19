#include "capture/linux/supervise.h"

#include "capture/linux/descendants.h"
#include "capture/linux/proc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* `timeout` and npm send a signal twice. The second must not cut the verdict off. */
#define REPEAT_WAIT_NS (50 * VMS_MS)
#define CHECK_LIMITS_NS (100 * VMS_MS) /* Where no watcher sets the pace. */

/* A connected pair that stays clear of 0, 1 and 2 even if the caller closed those. */
static bool make_pair(int ends[2]) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    for (int i = 0; i < 2; i++)
        ends[i] = vms_above_standard(ends[i]);
    return ends[0] >= 0 && ends[1] >= 0;
}

bool vms_signal_probe_start(struct vms_signal_probe *probe, const char *program, const char *temporary_folder,
                            struct vms_error *err) {
    int ends[2];
    char *variable;
    if (!make_pair(ends) || asprintf(&variable, VMS_SIGNAL_PROBE_VARIABLE "=%s", temporary_folder) < 0)
        return vms_fail(err, VMS_ERR_IO, "cannot start %s: %s", program, strerror(errno));
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDOUT_FILENO);
    pid_t pid;
    int failure = posix_spawn(&pid, program, &actions, &attributes, (char *[]){VMS_SIGNAL_PROBE_NAME, NULL},
                              (char *[]){variable, NULL});
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    free(variable);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        return vms_fail(err, VMS_ERR_IO, "cannot start %s: %s", program, strerror(failure));
    }
    *probe = (struct vms_signal_probe){pid, ends[0]};
    return true;
}

void vms_signal_probe_stop(struct vms_signal_probe *probe) {
    if (!probe->pid)
        return;
    close(probe->socket);
    kill(probe->pid, SIGCONT);
    waitpid(probe->pid, NULL, 0);
    probe->pid = 0;
}

static bool probe_got(const struct vms_signal_probe *probe, int signal_number) {
    /* The group was stopped and vmscope alone continued: the probe could not answer. */
    siginfo_t state = {0};
    bool was_stopped = waitid(P_PID, (id_t)probe->pid, &state, WSTOPPED | WNOHANG) == 0 && state.si_pid;
    if (was_stopped)
        kill(probe->pid, SIGCONT);
    unsigned char byte = (unsigned char)signal_number;
    return send(probe->socket, &byte, 1, MSG_NOSIGNAL) == 1 && read(probe->socket, &byte, 1) == 1 && byte &&
           !was_stopped;
}

/* What vmscope changes about itself while it waits, and the command must not inherit. */
struct inheritance {
    sigset_t mask;
    struct sigaction on_child;
};

static void restore(const struct inheritance *inheritance) {
    sigaction(SIGCHLD, &inheritance->on_child, NULL);
    sigprocmask(SIG_SETMASK, &inheritance->mask, NULL);
}

static void point_at_nothing(int first, int last) {
    int nothing = open("/dev/null", O_RDWR);
    for (int descriptor = first; descriptor <= last; descriptor++)
        dup2(nothing, descriptor);
    if (nothing > last)
        close(nothing);
}

static void let_go_of_inherited_descriptors(void) {
    point_at_nothing(STDIN_FILENO, STDOUT_FILENO);
    DIR *listing = opendir("/proc/self/fd");
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0)
            close(descriptor);
    }
    closedir(listing);
}

static _Noreturn void become_command(const struct vms_launch *launch, const struct inheritance *inheritance,
                                     int report) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* The one signal that cannot be passed on. */
    if (launch->streams == VMS_SILENCE)
        point_at_nothing(STDIN_FILENO, STDERR_FILENO);
    if (launch->streams == VMS_OUTPUT_TO_STDERR) {
        point_at_nothing(STDIN_FILENO, STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    restore(inheritance);
    execvpe(launch->arguments[0], launch->arguments, launch->environment);
    int failure = errno;
    send(report, &failure, sizeof failure, MSG_NOSIGNAL);
    _exit(EXIT_FAILURE);
}

/* Returns 0, or the errno that kept the command from starting. */
static int start_command(const struct vms_launch *launch, const struct inheritance *inheritance, pid_t *pid) {
    int ends[2], failure = 0;
    if (!make_pair(ends))
        return errno;
    *pid = fork();
    if (*pid == 0)
        become_command(launch, inheritance, ends[1]);
    if (*pid < 0)
        failure = errno;
    close(ends[1]);
    if (*pid > 0 && read(ends[0], &failure, sizeof failure) > 0)
        waitpid(*pid, NULL, 0);
    close(ends[0]);
    return failure;
}

/* Has the signal take its default effect on this process, whatever its mask and disposition. */
static void raise_with_default_effect(int signal_number) {
    struct sigaction before = {0};
    sigset_t only, mask;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    sigaction(signal_number, &(struct sigaction){.sa_handler = SIG_DFL}, &before);
    kill(getpid(), signal_number);
    sigprocmask(SIG_UNBLOCK, &only, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    sigaction(signal_number, &before, NULL);
}

void vms_die_of(int signal_number) {
    prctl(PR_SET_DUMPABLE, 0);
    raise_with_default_effect(signal_number);
}

struct command {
    pid_t pid;
    const struct vms_signal_probe *probe;
    bool asked_to_stop;
    int interruption;
    int64_t start_ns;
};

/* As under nohup. A signal that is blocked arrives even so. */
static bool is_ignored(int signal_number) {
    struct sigaction present;
    return sigaction(signal_number, NULL, &present) == 0 && present.sa_handler == SIG_IGN;
}

static void relay(struct command *command, const siginfo_t *signal) {
    int number = signal->si_signo;
    bool to_group = probe_got(command->probe, number);
    bool from_command = signal->si_code == SI_USER && signal->si_pid == command->pid;
    /* A script's `kill 0` is its own way of cleaning up. */
    bool is_users = !is_ignored(number) && !(from_command && to_group && number == SIGTERM);
    if (is_users && (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT))
        command->interruption = number;
    if (number == SIGTSTP || number == SIGCONT)
        command->asked_to_stop = number == SIGTSTP;
    if (to_group && getpgid(command->pid) == getpgrp())
        return;
    /* A command that signals its parent means its caller. */
    if (!from_command)
        kill(command->pid, number);
    else if (!to_group && getppid() > 1)
        kill(getppid(), number);
}

static int64_t timeval_ns(struct timeval time) {
    return time.tv_sec * VMS_SECOND + time.tv_usec * VMS_US;
}

/* Takes note of a change in the command's state; true if it has ended. */
static bool has_ended(const struct command *command, struct vms_run *run) {
    int status;
    struct rusage usage;
    if (wait4(command->pid, &status, WNOHANG | WUNTRACED, &usage) != command->pid)
        return false;
    if (WIFSTOPPED(status)) {
        /* The shell waits for vmscope to stop. A bare SIGSTOP is a debugger's, which would not continue us.
         */
        if (WSTOPSIG(status) != SIGSTOP || command->asked_to_stop)
            raise_with_default_effect(WSTOPSIG(status));
        return false;
    }
    run->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : VMS_ABSENT;
    run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : VMS_ABSENT;
    run->user_ns = timeval_ns(usage.ru_utime);
    run->system_ns = timeval_ns(usage.ru_stime);
    run->peak_rss_bytes = usage.ru_maxrss * VMS_KB;
    return true;
}

/* Takes one signal, waiting no longer than `timeout` if that is given. */
static bool take_signal(siginfo_t *signal, const struct timespec *timeout) {
    sigset_t all;
    sigfillset(&all);
    return (timeout ? sigtimedwait(&all, signal, timeout) : sigwaitinfo(&all, signal)) > 0;
}

/* Of a command that is still running. */
static void enforce_limits(const struct command *command, const struct vms_launch *launch,
                           enum vms_cut *cut) {
    const struct vms_run_limits *limits = launch->limits;
    bool is_late = limits->wall_ns && vms_monotonic_ns() - command->start_ns > limits->wall_ns;
    if (!*cut)
        *cut = is_late ? VMS_CUT_FOR_TIME : vms_watcher_check(launch->watcher, limits);
    if (*cut || command->interruption)
        kill(command->pid, SIGKILL);
}

/* Relays what is pending before it looks at the command: a Ctrl-Z must be known before the stop that it
 * caused, and a Ctrl-C must not be left to kill vmscope. */
static void wait_for(struct command *command, const struct vms_launch *launch, struct vms_ending *ending) {
    const struct timespec pace = {.tv_nsec = launch->watcher ? 0 : CHECK_LIMITS_NS};
    do {
        if (launch->limits)
            enforce_limits(command, launch, &ending->cut);
        vms_watcher_work(launch->watcher, launch->limits);
        siginfo_t signal;
        for (bool got = take_signal(&signal, launch->limits ? &pace : NULL); got;
             got = take_signal(&signal, &(struct timespec){0}))
            if (signal.si_signo != SIGCHLD)
                relay(command, &signal);
    } while (!has_ended(command, &ending->run));
}

bool vms_supervise(const struct vms_launch *launch, const struct vms_signal_probe *probe,
                   struct vms_ending *ending) {
    struct vms_elders elders = {0};
    if (launch->limits && !vms_descendants_claim(&elders)) {
        *ending = (struct vms_ending){.start_error = ENOMEM};
        return false;
    }
    malloc_trim(0); /* A child's peak RSS starts from its parent's, which may have read an earlier run. */
    struct inheritance inheritance;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &inheritance.mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inheritance.on_child);

    *ending = (struct vms_ending){.run.started = {vms_clock_ns(CLOCK_REALTIME), 1, VMS_STAMP_UTC}};
    struct command command = {.probe = probe, .start_ns = vms_monotonic_ns()};
    ending->start_error = start_command(launch, &inheritance, &command.pid);
    if (!ending->start_error) {
        if (launch->streams == VMS_HAND_OVER)
            let_go_of_inherited_descriptors();
        wait_for(&command, launch, ending);
        ending->run.wall_ns = vms_monotonic_ns() - command.start_ns;
        ending->interruption = command.interruption;
    }
    if (launch->limits)
        vms_descendants_end(&elders);
    if (command.interruption) {
        nanosleep(&(struct timespec){.tv_nsec = REPEAT_WAIT_NS}, NULL);
        for (siginfo_t signal; take_signal(&signal, &(struct timespec){0});)
            continue;
    }
    restore(&inheritance);
    return !ending->start_error;
}
