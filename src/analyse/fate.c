#include "analyse/fate.h"

#include "base/number.h"

#include <signal.h>

enum {
    TIMEOUT_STATUS = 124,
    SIGNAL_STATUS = 128, /* A shell, or a JVM, passes a signal on as this plus its number. */
};

/* Other statuses above 128 are more likely the program's own, such as a count of failed tests. */
static const int usual_killers[] = {SIGHUP, SIGINT, SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                    SIGBUS, SIGFPE, SIGKILL, SIGSEGV, SIGPIPE, SIGTERM};

int64_t vms_signal_of(int64_t exit_status, int64_t signal) {
    for (size_t i = 0; signal <= 0 && i < VMS_COUNT(usual_killers); i++)
        if (exit_status == SIGNAL_STATUS + usual_killers[i])
            return usual_killers[i];
    return signal > 0 ? signal : VMS_ABSENT;
}

enum vms_fate vms_fate_of(int64_t exit_status, int64_t signal) {
    signal = vms_signal_of(exit_status, signal);
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || exit_status == TIMEOUT_STATUS)
        return VMS_FATE_STOPPED;
    if (vms_known(signal))
        return VMS_FATE_CRASHED;
    if (!vms_known(exit_status))
        return VMS_FATE_UNKNOWN;
    return exit_status == 0 ? VMS_FATE_FINISHED : VMS_FATE_FAILED;
}

enum vms_fate vms_fate_of_process(const struct vms_observed *process) {
    return vms_signal_of(process->exit_status, process->signal) == SIGPIPE
               ? VMS_FATE_STOPPED
               : vms_fate_of(process->exit_status, process->signal);
}

struct vms_stream_end vms_end_of_stream(const struct vms_stream *stream) {
    const struct vms_observed *seen = stream->observed;
    const struct vms_run *run = stream->run;
    if (seen && vms_fate_of_process(seen) != VMS_FATE_UNKNOWN)
        return (struct vms_stream_end){vms_fate_of_process(seen),
                                       vms_signal_of(seen->exit_status, seen->signal)};
    if (run)
        return (struct vms_stream_end){vms_fate_of(run->exit_status, run->signal),
                                       vms_signal_of(run->exit_status, run->signal)};
    return (struct vms_stream_end){VMS_FATE_UNKNOWN, VMS_ABSENT};
}

const char *vms_fate_words(int64_t exit_status, int64_t signal, struct vms_arena *arena) {
    return vms_known(signal) ? vms_arena_printf(arena, "was killed by signal %lld", (long long)signal)
                             : vms_arena_printf(arena, "exited with status %lld", (long long)exit_status);
}
