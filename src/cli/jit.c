/* jit.c - `vmscope jit`: load a profile, then answer commands from -c, a pipe or a prompt. */
#include "cli/jit.h"

#include "cli/logs.h"
#include "cli/prompt/prompt.h"
#include "cli/study.h"
#include "cli/terminal.h"
#include "input/source.h"
#include "render/jit/json.h"

#include <stdlib.h>
#include <unistd.h>

static const struct vms_option command_option = {.name = "command",
                                                 .letter = 'c',
                                                 .value = "COMMAND",
                                                 .help = "run this command and exit; may be repeated"};
static const struct vms_option internals_option = {
    .name = "internals", .help = "also show the runtime's own functions (node:...)"};

static void complain_of_no_records(const char *const *paths, size_t count) {
    vms_say("no JIT records in %s%s. To capture some:\n"
            "  vmscope run --jit --save DIR -- COMMAND, then vmscope jit DIR\n"
            "  node --log-deopt --log-code --log-ic app.js, which writes isolate-*-v8.log\n"
            "  jsc -p profile.json app.js\n"
            "For a GC log, use 'vmscope summary'.",
            vms_source_name(paths[0]), count > 1 ? " or the other inputs" : "");
}

static bool load(const struct vms_arguments *arguments, struct vms_models *models,
                 struct vms_jit_analysis *analysis) {
    struct vms_error err;
    if (!vms_load(arguments->operands.items, arguments->operands.count,
                  &(struct vms_load_options){.wanted = VMS_JIT_PROFILE}, models, &err)) {
        vms_say("%s", err.message);
        return false;
    }
    bool ok = vms_jit_study(models, vms_argument(arguments, &vms_option_source_root),
                            vms_argument(arguments, &internals_option), analysis);
    if (!vms_has_jit(models))
        complain_of_no_records(arguments->operands.items, arguments->operands.count);
    return ok;
}

static void remark(const char *text) {
    fflush(stdout);
    vms_say("%s", text);
}

static bool execute(struct vms_jit_explorer *explorer, struct vms_span line) {
    struct vms_error err;
    explorer->view.terminal_columns = vms_terminal_columns(stdout);
    bool ok = vms_jit_execute(explorer, line, &err);
    if (!ok)
        remark(err.message);
    fflush(stdout);
    return ok;
}

static bool run_given(struct vms_jit_explorer *explorer, const struct vms_arguments *arguments) {
    bool ok = true;
    for (size_t i = 0; i < arguments->all.count && !explorer->finished; i++)
        if (arguments->all.items[i].option == &command_option)
            ok &= execute(explorer, vms_span_of(arguments->all.items[i].value));
    return ok;
}

/* Returns whether there were any. As in WebKit's viewer, a command that fails does not change the status. */
static bool run_piped(struct vms_jit_explorer *explorer) {
    char *line = NULL;
    size_t capacity = 0;
    bool any = false;
    for (ssize_t len;
         !explorer->finished && !ferror(stdout) && (len = getline(&line, &capacity, stdin)) > 0;) {
        any |= line[strspn(line, " \t\r\n")] != '\0';
        execute(explorer, (struct vms_span){line, (size_t)len});
    }
    free(line);
    return any;
}

static bool run_prompt(struct vms_jit_explorer *explorer) {
    struct vms_error err;
    struct vms_jit_prompt *prompt = vms_jit_prompt_new(explorer, &err);
    if (!prompt) {
        vms_say("%s; commands can also be piped in", err.message);
        return false;
    }
    execute(explorer, vms_span_of("full"));
    putchar('\n');
    vms_jit_show_findings(&explorer->view, false);
    vms_arena_free(&explorer->view.arena);
    puts("\nTry 'deopts', or 'help' for the commands. Tab completes.");
    for (const char *line; !explorer->finished && (line = vms_jit_prompt_read(prompt));)
        execute(explorer, vms_span_of(line));
    vms_jit_prompt_free(prompt);
    return true;
}

static bool explore(const struct vms_jit_analysis *analysis, const struct vms_arguments *arguments) {
    struct vms_jit_explorer explorer = {
        .view = {.analysis = analysis, .out = stdout, .colour = vms_terminal_page(stdout, false).colour},
        .remark = remark};
    if (vms_argument(arguments, &command_option))
        return run_given(&explorer, arguments);
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        return run_prompt(&explorer);
    if (isatty(STDIN_FILENO) || !run_piped(&explorer))
        return execute(&explorer, vms_span_of("deopts"));
    return true;
}

static bool write_json(const struct vms_jit_analysis *analysis) {
    struct vms_json_writer json = {.out = stdout, .indent_depth = 2};
    return vms_jit_put_json(&json, NULL, analysis, NULL) || vms_out_of_memory();
}

static int run(const struct vms_arguments *arguments) {
    bool json = vms_argument(arguments, &vms_option_json);
    if (!arguments->operands.count) {
        vms_complain_of_usage(arguments->command, "name a profile or log, or - for standard input");
        return VMS_EXIT_ERROR;
    }
    if (json && vms_argument(arguments, &command_option)) {
        vms_complain_of_usage(arguments->command, "--json and -c cannot be used together");
        return VMS_EXIT_ERROR;
    }
    if (!vms_check_source_root(arguments))
        return VMS_EXIT_ERROR;
    struct vms_models models = {0};
    struct vms_jit_analysis analysis = {0};
    bool done =
        load(arguments, &models, &analysis) && (json ? write_json(&analysis) : explore(&analysis, arguments));
    vms_jit_analysis_free(&analysis);
    vms_models_free(&models);
    return done ? VMS_EXIT_OK : VMS_EXIT_ERROR;
}

static const struct vms_option *const options[] = {&command_option, &vms_option_json, &vms_option_source_root,
                                                   &internals_option, NULL};

const struct vms_command vms_jit_command = {
    .name = "jit",
    .summary = "find out why a hot JavaScript function is slow",
    .usage = "PROFILE... [-c COMMAND]...\nPROFILE... --json",
    .description =
        "Shows which functions take the CPU and in which tier, which lost their optimized code and why, and "
        "what to try.\n"
        "PROFILE is a JavaScriptCore profile (jsc -p, or Bun), the output of node --trace-opt --trace-deopt, "
        "a "
        "v8.log (node --log-deopt --log-code --log-ic --prof), or a folder of them, as from vmscope run "
        "--jit "
        "--save. It may be compressed. With CPU samples, in those or in a .cpuprofile beside them, findings "
        "are "
        "ranked by what they cost.\n"
        "On a terminal this lists the functions and gives a prompt, where 'help' lists the commands. "
        "Commands "
        "can also be piped in or given with -c. With none of these, it runs 'deopts'.",
    .examples = "vmscope jit profile.json\n"
                "vmscope jit isolate-*-v8.log -c deopts -c 'deopts area'\n"
                "vmscope jit trace.txt app.cpuprofile -c hot\n"
                "vmscope jit profile.json -c 'display mix DFG' | less\n"
                "node --trace-opt --trace-deopt app.js | vmscope jit - --json",
    .options = options,
    .run = run};

void vms_jit_verdict(const struct vms_jit_analysis *analysis, struct vms_page *page) {
    struct vms_jit_view view = {.analysis = analysis, .out = page->out, .colour = page->colour};
    vms_page_gap(page);
    vms_jit_show_findings(&view, false);
    page->started = true;
    vms_arena_free(&view.arena);
}
