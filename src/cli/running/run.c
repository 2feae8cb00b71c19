/* run.c - `vmscope run`: runs a command with its logs on, gives the verdict, and ends as the command did. */
#include "capture/capture.h"
#include "capture/other_runtimes.h"
#include "cli/jit.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/running/build_tools.h"
#include "cli/running/run_heap.h"
#include "cli/running/signal_exit.h"
#include "cli/terminal.h"
#include "render/summary.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const struct vms_option option_jit = {
    .name = "jit", .help = "also record what the JIT did (Node, Deno, Bun, jsc); slows the program"};
static const struct vms_option option_heap = {
    .name = "heap",
    .help =
        "name the code that leaks (Node, Java) or allocates (also .NET); stops the program to dump its heap"};
static const struct vms_option option_phases = {
    .name = "phases", .help = "record each pause's phases in detail (Node, Deno, Java)"};
static const struct vms_option option_save = {
    .name = "save",
    .value = "DIR",
    .help = "keep the run in this new folder, which any command takes as a LOG"};

static void explain_empty_run(struct vms_page *page, const char *const *command,
                              const struct vms_captured *captured) {
    static const char *const obstacles[] = {
        [VMS_NO_OBSTACLE] =
            "No process turned out to be Node, Deno, Bun, jsc, SpiderMonkey, Mono, .NET, Java, Go, "
            "Python, Ruby or a Boehm program. Logging does not follow a command through sudo, su, "
            "ssh, docker or env -i: put vmscope inside those. If a script starts a Go "
            "program, add --go. For Ruby, vmscope must be built with its headers.",
        [VMS_STATIC] =
            "The program is statically linked, so its log cannot be turned on from outside. Turn it "
            "on with the runtime's own option, and give vmscope the output.",
        [VMS_PRIVILEGED] =
            "The program runs with raised privileges, which shuts vmscope out. Put vmscope inside "
            "it: sudo vmscope run -- COMMAND.",
        [VMS_FOREIGN] =
            "The program is built for another word size or C library than vmscope is. Turn its log "
            "on with the runtime's own option, and give vmscope the output.",
    };
    const struct vms_run *run = &captured->ending.run;
    const struct vms_other_runtime *other = vms_other_runtime_in(command);
    if (run->logged)
        vms_page_paragraph(
            page, VMS_PLAIN,
            "vmscope: ", "No collections: the %s log was on, but shows none in the %s that the command ran.",
            run->logged, vms_format_duration(run->wall_ns).text);
    else if (other)
        vms_page_paragraph(page, VMS_PLAIN,
                           "vmscope: ", "Nothing was captured: vmscope does not record %s. %s", other->name,
                           other->instead);
    else
        vms_page_paragraph(page, VMS_PLAIN, "vmscope: ", "Nothing was captured. %s",
                           obstacles[captured->obstacle]);
}

static void explain_what_is_missing(struct vms_page *page, const struct vms_captured *captured) {
    if (captured->lost_records)
        vms_page_paragraph(page, VMS_PLAIN, "vmscope: ",
                           "Collections may be missing: the run could not be written in full. "
                           "If the disk is full, make room, or name another with TMPDIR or --save.");
    if (captured->still_running)
        vms_page_paragraph(page, VMS_PLAIN, "vmscope: ",
                           "%zu %s still running when the command ended, so later collections are not "
                           "counted. To count them, have the command wait.",
                           captured->still_running,
                           captured->still_running == 1 ? "process was" : "processes were");
}

static void give_verdict(const struct vms_arguments *arguments, const struct vms_captured *captured) {
    const char *report = vms_argument(arguments, &vms_option_report);
    bool wants_jit = vms_argument(arguments, &option_jit);
    struct vms_page page = vms_terminal_page(stderr, false);
    if (isatty(STDERR_FILENO))
        putc('\n', stderr); /* The cursor may stand after a prompt, or after ^C. */

    const char *tool =
        vms_argument(arguments, &vms_option_goal) ? NULL : vms_build_tool_in(arguments->operands.items);
    struct vms_logs logs = {0};
    bool read = vms_logs_read(arguments, &captured->folder, 1,
                              VMS_MAY_BE_EMPTY | (tool ? VMS_FOR_TIME : 0) | (wants_jit ? VMS_WITH_JIT : 0) |
                                  (report ? VMS_FOR_REPORT : 0),
                              &logs);
    bool wants_heap = vms_argument(arguments, &option_heap);
    /* Some runtimes open their log with a heading, which makes a stream with nothing in it. */
    if (read && wants_heap && logs.analysis.heap)
        vms_tell_of_heap(&page, &logs, vms_argument(arguments, &option_save));
    else if (read && (logs.analysis.collections > 0 || logs.analysis.pauses > 0 ||
                      logs.analysis.diagnosis.verdict.outcome == VMS_PROBLEM))
        vms_render_summary(&page, &logs.analysis, VMS_SUMMARY_BRIEF);
    else if (read && !logs.models.timeline.damaged && !captured->lost_records && !captured->left_alone &&
             !captured->still_running)
        explain_empty_run(&page, arguments->operands.items, captured);
    explain_what_is_missing(&page, captured);
    if (read && wants_heap && !logs.analysis.heap)
        vms_tell_why_no_heap(&page, &logs, captured);
    if (read && tool && wants_heap && logs.heap.growing.count)
        vms_page_paragraph(&page, VMS_FAINT, "",
                           "Since %s builds or tests, it may rightly keep what it makes until it ends.",
                           tool);
    else if (read && tool && !logs.analysis.heap && logs.analysis.collections > 0)
        vms_page_paragraph(
            &page, VMS_FAINT, "",
            "Judged by total time, since %s builds or tests. For pauses and leaks, add --goal pause.", tool);
    if (read && logs.jit.profile)
        vms_jit_verdict(&logs.jit, &page);
    else if (read && wants_jit && !vms_has_jit(&logs.models))
        vms_say("no JIT data: --jit records Node and Deno, and Bun and jsc if they exit normally");
    if (read && report) {
        if (!vms_can_report(&logs))
            vms_say("%s was not written: there is nothing to report", report);
        else if (vms_report_write(arguments, &logs, captured->ending.run.command, report))
            vms_say("wrote %s", report);
    }
    vms_logs_free(&logs);
}

static bool capture_command(const struct vms_arguments *arguments, struct vms_capture *capture,
                            struct vms_captured *captured) {
    const char *report = vms_argument(arguments, &vms_option_report);
    const char *goal = vms_argument(arguments, &vms_option_goal);
    struct vms_request request = {
        .arguments = arguments->operands.items,
        .save = vms_argument(arguments, &option_save),
        .goal = !goal && vms_build_tool_in(arguments->operands.items) ? "time" : goal,
        /* Such a report goes to a descriptor that vmscope must still hold. */
        .streams = report && vms_starts_with(vms_span_of(report), "/dev/") ? VMS_SHARE : VMS_HAND_OVER,
        .jit = vms_argument(arguments, &option_jit),
        .heap = vms_argument(arguments, &option_heap),
        .phases = vms_argument(arguments, &option_phases),
        .go = vms_argument(arguments, &vms_option_go)};
    struct vms_error err;
    bool ok = !request.save || vms_capture_make_folder(request.save, &err);
    if (ok && report && !vms_can_write_later(report))
        return false;
    if (ok && request.heap)
        vms_tell_cost_of_heap();
    ok = ok && vms_capture_open(capture, &err) && vms_capture_run(capture, &request, captured, &err);
    /* From here the exit status is the command's, whatever becomes of stderr. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (!ok)
        vms_say("%s", err.message);
    return captured->ran;
}

static int run(const struct vms_arguments *arguments) {
    const char *report = vms_argument(arguments, &vms_option_report);
    if (arguments->operands.count == 0) {
        vms_complain_of_usage(arguments->command,
                              "name a command to run, such as: vmscope run -- node app.js");
        return VMS_EXIT_ERROR;
    }
    if (report && strcmp(report, "-") == 0) {
        vms_complain_of_usage(arguments->command, "stdout is the program's; give --report a file");
        return VMS_EXIT_ERROR;
    }

    if (vms_argument(arguments, &option_heap) && vms_argument(arguments, &option_phases)) {
        vms_complain_of_usage(
            arguments->command,
            "--heap forces collections, which --phases would count as the program's; make a run for each");
        return VMS_EXIT_ERROR;
    }

    struct vms_error err;
    if (!vms_logs_goal(arguments, &(struct vms_goal){0}, &err)) {
        vms_say("%s", err.message);
        return VMS_EXIT_ERROR;
    }

    struct vms_capture capture = {0};
    struct vms_captured captured = {0};
    if (capture_command(arguments, &capture, &captured))
        give_verdict(arguments, &captured);
    vms_capture_close(&capture);

    const struct vms_ending *ending = &captured.ending;
    if (ending->start_error)
        return vms_status_of_failed_start(ending->start_error);
    if (!captured.ran)
        return VMS_EXIT_ERROR;
    return vms_known(ending->run.signal) ? vms_exit_by_signal((int)ending->run.signal)
                                         : (int)ending->run.exit_status;
}

static const struct vms_option *const options[] = {
    &option_save, &vms_option_goal, &vms_option_report, &vms_option_no_log_text,
    &option_heap, &option_jit,      &option_phases,     &vms_option_go,
    NULL};

const struct vms_command vms_run_command = {
    .name = "run",
    .summary = "run a program with its GC log on, and give the verdict",
    .usage = "[OPTION...] -- COMMAND...",
    .description =
        "Runs the command with logging on in every Node, Deno, Bun, jsc, SpiderMonkey, Mono, .NET, Java, Go, "
        "Python, Ruby or Boehm process that it starts, and prints the verdict on stderr when it ends, after "
        "a "
        "crash or Ctrl-C too.\n"
        "The program keeps its input, output, terminal and signals, and vmscope ends as it does. The "
        "logs go to a private temporary folder, unless you save them.",
    .examples = "vmscope run -- node app.js\n"
                "vmscope run --report gc.html -- npm start\n"
                "vmscope run --save before -- java -jar app.jar\n"
                "vmscope run --heap --save leak -- node app.js\n"
                "vmscope run --jit --save slow -- node bench.js",
    .options = options,
    .operands_end_options = true,
    .run = run};
