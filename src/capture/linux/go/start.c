/* start.c - `vmscope-start-go PROGRAM ARGUMENT...` becomes the program, with its GC trace sent to a log.
 *
 * Given the go command's `run` or `test`, it has that start its programs this way. Called by any other name,
 * it takes PROGRAM as an exact path, and gives the program that name.
 */
#include "capture/linux/announce.h"
#include "capture/linux/executable.h"
#include "capture/linux/go/install.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

extern const struct vms_switch vms_go_switches[];

static char **with_launcher_option(char **arguments, size_t count, const char *folder,
                                   const struct vms_starter *starter) {
    char **longer = calloc(count + 2, sizeof *longer);
    if (!longer || asprintf(&longer[2], "%s=%s", starter->launcher_option,
                            vms_helper_path(folder, starter->helper).text) < 0) {
        free(longer);
        return arguments;
    }
    memcpy(longer, arguments, 2 * sizeof *longer);
    memcpy(longer + 3, arguments + 2, (count - 2) * sizeof *longer);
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
    if (folder && vms_is_launch(row->starter, program, arguments[1]))
        arguments = with_launcher_option(arguments, (size_t)count - 1, folder, row->starter);
    else if (folder && vms_is_program_for(row->starter, program))
        turn_trace_on(program, folder, row);
    syscall(SYS_execve, program, arguments, environ); /* The capture library's execve would lead back here. */
    int failure = errno;
    fprintf(stderr, "vmscope: cannot run %s: %s\n", program, strerror(failure));
    return vms_status_of_failed_start(failure);
}
