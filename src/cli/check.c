/* vmscope check: budgets for CI. */
#include "cli/logs.h"
#include "cli/terminal.h"
#include "render/budget.h"

#include <stdlib.h>

static const struct vms_option max = {
    .name = "max", .value = "METRIC=LIMIT", .help = "fail if the metric is above the limit"};
static const struct vms_option min = {
    .name = "min", .value = "METRIC=LIMIT", .help = "fail if the metric is below the limit"};
static const struct vms_option fail_on = {
    .name = "fail-on", .value = "WHAT", .help = "fail on this finding, or on any of this severity"};

static bool parse_budgets(const struct vms_arguments *arguments, struct vms_budgets *budgets,
                          struct vms_error *err) {
    for (size_t i = 0; i < arguments->all.count; i++) {
        const struct vms_argument *argument = &arguments->all.items[i];
        const struct vms_option *option = argument->option;
        enum vms_budget_kind kind = option == &max   ? VMS_AT_MOST
                                    : option == &min ? VMS_AT_LEAST
                                                     : VMS_WITHOUT;
        if ((kind != VMS_WITHOUT || option == &fail_on) &&
            !vms_budgets_add(budgets, kind, argument->value, err))
            return false;
    }
    return budgets->count > 0 || vms_fail(err, VMS_ERR_USAGE, "give a budget with --max, --min or --fail-on");
}

static int judge(const struct vms_arguments *arguments, const struct vms_logs *logs,
                 struct vms_budgets *budgets) {
    const struct vms_doubts *doubts = &logs->analysis.doubts;
    struct vms_error err;
    for (size_t i = 0; i < budgets->count; i++) {
        if (!vms_budget_check(&budgets->items[i], &logs->analysis, &err)) {
            vms_say("%s", err.message);
            return VMS_EXIT_ERROR;
        }
        vms_budget_doubt(&budgets->items[i], doubts);
    }
    if (vms_argument(arguments, &vms_option_json)) {
        vms_render_budgets_json(stdout, budgets->items, budgets->count, doubts, &logs->models.timeline);
    } else {
        struct vms_page page =
            vms_terminal_page(stdout, vms_argument(arguments, &vms_option_markdown) != NULL);
        vms_render_budgets(&page, budgets->items, budgets->count, doubts, logs->analysis.stream_count > 1);
    }
    fflush(stdout);
    for (size_t i = 0; i < budgets->count; i++)
        if (budgets->items[i].result == VMS_BUDGET_UNMEASURED) {
            vms_say("this log cannot give %.*s", VMS_SPAN_ARGS(budgets->items[i].name));
            return VMS_EXIT_ERROR;
        }
    return vms_worst_result(budgets->items, budgets->count) == VMS_BUDGET_BROKEN ? VMS_EXIT_BUDGET_BROKEN
                                                                                 : VMS_EXIT_OK;
}

/* A command that never collected still took time and memory. */
static bool need_streams(const struct vms_budgets *budgets) {
    for (size_t i = 0; i < budgets->count; i++)
        if (budgets->items[i].kind == VMS_WITHOUT || budgets->items[i].metric.combining != VMS_WHOLE_RUN)
            return true;
    return false;
}

static int run(const struct vms_arguments *arguments) {
    struct vms_budgets budgets = {0};
    struct vms_error err;
    int status = VMS_EXIT_ERROR;
    if (parse_budgets(arguments, &budgets, &err)) {
        struct vms_logs logs;
        if (vms_logs_read(arguments, arguments->operands.items, arguments->operands.count,
                          need_streams(&budgets) ? 0 : VMS_MAY_BE_EMPTY, &logs))
            status = judge(arguments, &logs, &budgets);
        vms_logs_free(&logs);
    } else {
        vms_complain_of_usage(arguments->command, "%s", err.message);
    }
    free(budgets.items);
    return status;
}

static const struct vms_option *const options[] = {
    &max, &min, &fail_on, &vms_option_json, &vms_option_markdown, &vms_option_goal, VMS_LOG_OPTIONS, NULL};

const struct vms_command vms_check_command = {
    .name = "check",
    .summary = "test a log against your limits, for CI",
    .usage = "LOG... [--max METRIC=LIMIT] [--min METRIC=LIMIT] [--fail-on WHAT]",
    .description =
        "Tests a log against budgets, which are limits that you give, and prints each beside its measured "
        "value. Exits 1 if any is broken, and 2 if one is misspelt or cannot be measured from the log. "
        "Repeat an option, or separate its values with commas. A budget is called unsure if it is not "
        "broken, but the input could have missed that.\n"
        "Metrics: pause.max, .mean, .p50, .p90, .p95, .p99, .p99.9, .total and .count, or the same for one "
        "kind, as in young.p99 or full.count (also middle, mixed and major); pause.share; stop.max and "
        "stop.share, which count all the time that the program stood still; stall.max and stall.share; "
        "mmu.WINDOW, as in mmu.50ms; collections, or full.collections and so on; heap.live, heap.peak, "
        "heap.committed and heap.growth; allocation.total, allocation.rate and promotion.rate; cpu.share; "
        "safepoint.max; and of a saved run, rss.peak, time.wall and time.cpu.\n"
        "Findings: leak, class-leak, off-heap, out-of-memory, heap-pressure, young-too-small, "
        "high-overhead, long-pause, rescan, explicit-gc, external-memory, large-objects, "
        "evacuation-failure, allocation-stall, metaspace, code-cache, slow-stop, safepoints, "
        "degraded-allocation, bridge, starved and too-little-data. --fail-on leak fails on a leak of any "
        "severity, and leak:warning only on a warning or worse. A severity alone, warning or critical, "
        "stands for any finding.",
    .examples = "vmscope check gc.log --max pause.p99=10ms --max pause.share=5%\n"
                "vmscope check gc.log --min mmu.50ms=60% --fail-on leak\n"
                "vmscope check gc.log --since 30s --max heap.live=512MB --fail-on warning",
    .options = options,
    .run = run,
};
