/* heap.c - `vmscope heap`: what grows, which line made it, and which variable holds it. */
#include "cli/heap.h"

#include "cli/logs.h"
#include "cli/study.h"
#include "cli/terminal.h"
#include "input/source.h"
#include "render/heap/heap.h"

#include <unistd.h>

static const struct vms_option option_suspect = {
    .name = "suspect",
    .value = "NUMBER",
    .help = "one suspect in full: what it consists of, and its other paths"};
static const struct vms_option option_strings = {
    .name = "strings", .help = "show the start of dumped strings and keys, which may be secrets"};

static void complain_of_nothing_read(const struct vms_models *models, unsigned wanted, const char *name) {
    if (models->seen & wanted)
        vms_say("there are no objects or allocation samples to be had from %s", name);
    else if (models->seen & VMS_HEAP_GRAPH)
        vms_say("a heap dump has no call stacks; read %s with 'vmscope heap'", name);
    else
        vms_say("no heap dump or allocation profile in %s. To get one:\n"
                "  Node, Java  vmscope run --heap --save DIR -- COMMAND\n"
                "  Node        node --heapsnapshot-signal=SIGUSR2 app.js, then kill -USR2 PID\n"
                "  Java        jcmd PID GC.heap_dump a.hprof\n"
                "  Go          curl -o a.pb.gz HOST/debug/pprof/heap?gc=1 (with net/http/pprof)\n"
                "  .NET        vmscope run --heap, or dotnet-trace collect --profile gc-verbose\n"
                "  Bun, Deno   require('node:v8').writeHeapSnapshot()\n"
                "Two, some minutes apart, show what grows. For a GC log, use 'vmscope summary'.",
                name);
}

bool vms_heap_read(const struct vms_arguments *arguments, unsigned wanted, bool strings,
                   struct vms_models *models) {
    static const char *const standard_input[] = {"-"};
    size_t count = arguments->operands.count;
    const char *const *paths = count ? arguments->operands.items : standard_input;
    if (!count && isatty(STDIN_FILENO)) {
        vms_complain_of_usage(arguments->command, "name a dump, a profile or a saved run, or - for stdin");
        return false;
    }
    struct vms_error err;
    int64_t next_progress_ns = vms_monotonic_ns() + VMS_NO_PROGRESS_NS;
    struct vms_load_options options = {
        .wanted = wanted, .strings = strings, .progress = vms_show_reading, .context = &next_progress_ns};
    bool read = vms_load(paths, count ? count : 1, &options, models, &err);
    vms_show_progress("");
    if (!read) {
        vms_say("%s", err.message);
        return false;
    }
    const struct vms_heap *heap = &models->heap;
    vms_show_warnings(heap->warnings.items, heap->warnings.count, heap->warning_count);
    if (vms_heap_is_empty(heap))
        complain_of_nothing_read(models, wanted, count > 1 ? "these files" : vms_source_name(paths[0]));
    return !vms_heap_is_empty(heap);
}

/* A log beside the dumps may show that the process went on to run out of memory. It has a load of its own, so
 * that nothing wrong with it stands in the way of the heap; `logs` is then left empty. */
static void read_logs_beside(const struct vms_arguments *arguments, const struct vms_models *models,
                             struct vms_models *logs) {
    const char *const *paths = arguments->operands.items;
    size_t count = arguments->operands.count;
    struct vms_error ignored;
    if (models->timeline.files.count > vms_heap_input_count(&models->heap) &&
        vms_can_read_again(paths, count) &&
        !vms_load(paths, count, &(struct vms_load_options){.wanted = VMS_TIMELINE}, logs, &ignored))
        vms_models_free(logs);
}

static bool study(const struct vms_arguments *arguments, struct vms_models *models,
                  struct vms_heap_analysis *analysis) {
    const struct vms_heap *heap = &models->heap;
    size_t shown = heap->warnings.count;
    struct vms_models logs = {0};
    read_logs_beside(arguments, models, &logs);
    bool ok =
        vms_heap_study(models, &logs.timeline, vms_argument(arguments, &vms_option_source_root), analysis);
    vms_models_free(&logs);
    if (!ok)
        return vms_out_of_memory();
    for (size_t i = shown; i < heap->warnings.count; i++)
        vms_say("%s", heap->warnings.items[i]);
    return true;
}

static bool render(const struct vms_arguments *arguments, const struct vms_heap_analysis *analysis,
                   int64_t suspect) {
    struct vms_page page = vms_terminal_page(stdout, vms_argument(arguments, &vms_option_markdown));
    if (vms_argument(arguments, &vms_option_json)) {
        vms_render_heap_json(stdout, analysis);
    } else if (!suspect) {
        vms_render_heap(&page, analysis);
    } else if (!vms_render_heap_suspect(&page, analysis, (size_t)suspect)) {
        vms_say("there is no suspect %lld; leave out --suspect to list them", (long long)suspect);
        return false;
    }
    return true;
}

/* Gives 0 if the option is left out. */
static bool read_suspect_number(const struct vms_arguments *arguments, int64_t *number) {
    const char *given = vms_argument(arguments, &option_suspect);
    struct vms_span text = vms_span_of(given ? given : "0");
    if (!vms_take_int(&text, number) || text.len || (given && *number < 1))
        vms_complain_of_usage(arguments->command, "--suspect %s: give a number from the lists", given);
    else if (given && vms_argument(arguments, &vms_option_json))
        vms_complain_of_usage(arguments->command, "--json has every suspect in full; leave out --suspect");
    else
        return true;
    return false;
}

static int run(const struct vms_arguments *arguments) {
    struct vms_models models = {0};
    struct vms_heap_analysis analysis = {0};
    int64_t suspect;
    bool done = read_suspect_number(arguments, &suspect) && vms_check_source_root(arguments) &&
                vms_heap_read(arguments, VMS_HEAP, vms_argument(arguments, &option_strings), &models) &&
                study(arguments, &models, &analysis) && render(arguments, &analysis, suspect);
    vms_heap_analysis_free(&analysis);
    vms_models_free(&models);
    return done ? VMS_EXIT_OK : VMS_EXIT_ERROR;
}

static const struct vms_option *const options[] = {
    &option_suspect, &option_strings, &vms_option_source_root, &vms_option_json, &vms_option_markdown, NULL};

const struct vms_command vms_heap_command = {
    .name = "heap",
    .summary = "what grows, which line made it, and which variable holds it",
    .usage = "[OPTION...] INPUT...",
    .description =
        "Names the code behind a leak or heavy allocation. INPUT is a V8 .heapsnapshot or .heapprofile, a "
        "Java flight recording or HPROF dump, a Go heap profile, a verbose .nettrace, or a run saved by "
        "'vmscope run --heap'. It may be compressed.\n"
        "A dump shows what holds memory, and a profile shows which code allocated it. One input shows what "
        "is large. Two or more from one program show what grows, which tells a leak from a steady cache.\n"
        "The contents of dumped strings are not shown unless you ask for them.",
    .examples = "vmscope heap before.heapsnapshot after.heapsnapshot\n"
                "vmscope heap java_pid4121.hprof --suspect 1\n"
                "vmscope heap app.jfr --source-root ~/shop\n"
                "vmscope heap --json heap-*.pb.gz",
    .options = options,
    .run = run,
};
