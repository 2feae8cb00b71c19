/* start.c - `vmscope-start-go PROGRAM ARGUMENT...` becomes the program, with its GC trace sent to a log.
 *
 * Given the go command's `run` or `test`, it has that start its programs this way. Called by any other name,
 * it takes PROGRAM as an exact path, and gives the program that name.
 */
#include "capture/linux/announce.h"
#include "capture/linux/executable.h"
#include "capture/linux/go/install.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

extern const struct vms_switch vms_go_switches[];

/* The lines of `go env` for these, which also reads what `go env -w` has saved. */
#define SETTINGS "GOFLAGS", "GOOS", "GOARCH", "GOHOSTOS", "GOHOSTARCH"
enum setting {
    FLAGS,
    OS,
    ARCH,
    HOST_OS,
    HOST_ARCH,
    SETTING_COUNT
};

/* Empty if it cannot be asked. */
static struct vms_span ask_go(const char *go, char *into, size_t size) {
    int ends[2];
    size_t len = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return vms_span_of("");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t pid;
    bool started =
        posix_spawn(&pid, go, &actions, NULL, (char *[]){(char *)go, "env", SETTINGS, NULL}, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    for (ssize_t got; (got = read(ends[0], into + len, size - len)) > 0;)
        len += (size_t)got;
    close(ends[0]);
    if (started)
        waitpid(pid, NULL, 0);
    return (struct vms_span){into, len};
}

static bool has_option(struct vms_span flags, const char *option) {
    for (struct vms_span word; vms_take_word(&flags, &word);) {
        (void)(vms_take(&word, "'") || vms_take(&word, "\""));
        if (vms_starts_with(word, "--"))
            vms_skip(&word, 1);
        if (vms_take(&word, option) && vms_take(&word, "="))
            return true;
    }
    return false;
}

/* Whether the user has go start its programs through another, which our option would override. One on the
 * command line comes later, and overrides ours. */
static bool has_own_wrapper(const char *go, const struct vms_starter *starter) {
    char text[16384], name[NAME_MAX], path[PATH_MAX];
    struct vms_span rest = ask_go(go, text, sizeof text), values[SETTING_COUNT];
    for (enum setting i = 0; i < SETTING_COUNT; i++)
        if (!vms_take_through(&rest, "\n", &values[i]))
            return false;
    bool is_foreign =
        !vms_span_equal(values[OS], values[HOST_OS]) || !vms_span_equal(values[ARCH], values[HOST_ARCH]);
    snprintf(name, sizeof name, "go_%.*s_%.*s_exec", VMS_SPAN_ARGS(values[OS]), VMS_SPAN_ARGS(values[ARCH]));
    return has_option(values[FLAGS], starter->launcher_option) ||
           (is_foreign && vms_find_program(name, path));
}

/* After the subcommand and any `-C DIR`, which must be the first flag. */
static size_t place_for_option(char *const *arguments) {
    struct vms_span first = vms_span_of(arguments[2] ? arguments[2] : "");
    if (!vms_take(&first, "-C") && !vms_take(&first, "--C"))
        return 2;
    return vms_peek(first) == '=' ? 3 : !first.len && arguments[3] ? 4 : 2;
}

static char **with_launcher_option(char **arguments, size_t count, const char *folder,
                                   const struct vms_starter *starter) {
    size_t at = place_for_option(arguments);
    char **longer = calloc(count + 2, sizeof *longer);
    if (!longer || asprintf(&longer[at], "%s=%s", starter->launcher_option,
                            vms_helper_path(folder, starter->helper).text) < 0) {
        free(longer);
        return arguments;
    }
    memcpy(longer, arguments, at * sizeof *longer);
    memcpy(longer + at + 1, arguments + at, (count - at) * sizeof *longer);
    return longer;
}

static void turn_trace_on(const char *program, const char *folder, const struct vms_switch *row) {
    struct vms_log_file log = {.wanted = vms_log_path(folder, row, getpid())};
    struct vms_go_order order = {program, folder, &log, row->users_own};
    vms_announce_start(folder, program, NULL);
    if (!vms_log_file_open(&log))
        return;
#ifdef HAS_STUB
    vms_go_install_at_exec(&order);
#else
    vms_go_leave_alone(&order, "vmscope can keep the trace out of a program's output only on x86-64");
#endif
}

int main(int count, char **arguments) {
    if (count < 2)
        return vms_status_of_failed_start(ENOENT);
    const struct vms_switch *row =
        vms_switch_choose(vms_go_switches, &(struct vms_started_with){.environment = environ});
    const char *folder = getenv(VMS_CAPTURE_VARIABLE), *program = arguments[1];
    char found[PATH_MAX];
    if (strcmp(vms_base_name(arguments[0]), row->starter->helper) != 0)
        arguments[1] = arguments[0];
    else if (vms_find_program(program, found))
        program = found;
    arguments++;
    if (folder && vms_is_launch(row->starter, program, arguments[1]) &&
        !has_own_wrapper(program, row->starter))
        arguments = with_launcher_option(arguments, (size_t)count - 1, folder, row->starter);
    else if (folder && vms_is_program_for(row->starter, program))
        turn_trace_on(program, folder, row);
    syscall(SYS_execve, program, arguments, environ); /* The capture library's execve would lead back here. */
    int failure = errno;
    fprintf(stderr, "vmscope: cannot run %s: %s\n", program, strerror(failure));
    return vms_status_of_failed_start(failure);
}
