#include "cli/running/run_heap.h"

#include "cli/terminal.h"
#include "read/registry.h"
#include "render/heap/heap.h"
#include "render/summary.h"

void vms_tell_cost_of_heap(void) {
    struct vms_page page = vms_terminal_page(stderr, false);
    vms_page_paragraph(
        &page, VMS_FAINT, "vmscope: ",
        "--heap slows the program, and stops it to dump its heap: about three times in the first ten "
        "seconds, then ever more rarely. For 100 MB of heap, Node stops for 3 to 30 s and needs up to 4 GB "
        "more; "
        "Java stops for about a second. A dump that has no room is left out. .NET is only sampled.");
}

static void tell_where_it_is(struct vms_page *page, const struct vms_heap *heap, const char *saved) {
    const char *secrets = " The dumps there hold all of the program's data, its environment and passwords "
                          "included; only you can read them.";
    vms_page_paragraph(page, VMS_FAINT, "vmscope: ", "`vmscope heap %s` lists all the suspects.%s", saved,
                       heap->graphs.count ? secrets : "");
}

/* A stream has one finding of each kind, and the heap one for each place that grows. */
static void tell_of_other_growth(struct vms_page *page, const struct vms_analysis *analysis) {
    for (size_t i = 0; i < analysis->heap->findings.count; i++) {
        const struct vms_finding *growth = &analysis->heap->findings.items[i];
        bool is_told = growth->severity == VMS_INFO;
        for (size_t j = 0; !is_told && j < analysis->diagnosis.count; j++) {
            const struct vms_finding *told = &analysis->diagnosis.findings[j];
            is_told = told->topic == growth->topic && told->culprit_count && growth->culprit_count &&
                      told->culprits->bytes == growth->culprits->bytes;
        }
        if (!is_told)
            vms_render_finding(page, growth, false);
    }
}

/* Gives whether they have said what the heap's own verdict would. */
static bool tell_of_problems(struct vms_page *page, const struct vms_analysis *analysis) {
    const struct vms_diagnosis *diagnosis = &analysis->diagnosis;
    const struct vms_heap_analysis *heap = analysis->heap;
    bool is_shown = false, is_told = false;
    vms_page_gap(page);
    vms_page_paragraph(page, VMS_BAD, "", "%s", diagnosis->verdict.headline);
    for (size_t i = 0; i < diagnosis->count; i++) {
        const struct vms_finding *finding = &diagnosis->findings[i];
        is_shown = finding->cause ? is_shown : finding->severity > VMS_INFO;
        if (!is_shown)
            continue;
        vms_render_finding(page, finding, analysis->stream_count > 1);
        if (finding->culprit_count && heap->growing.count)
            is_told |= finding->topic == heap->findings.items[0].topic;
        else if (finding->culprit_count)
            is_told |= finding->topic == VMS_RAN_OUT && heap->verdict.outcome != VMS_HEALTHY;
    }
    if (is_told)
        tell_of_other_growth(page, analysis);
    return is_told;
}

/* A runtime that is only sampled takes none, however long it runs. The progress of a round is its number. */
static bool took_rounds(const struct vms_heap *heap) {
    bool took = false;
    for (size_t i = 0; i < vms_heap_input_count(heap); i++)
        took |= vms_heap_input(heap, i)->pid && vms_known(vms_heap_input(heap, i)->progress);
    return took;
}

/* The log's figures are left out: the longest pauses and the peak of memory are those of dumping. So is its
 * verdict, unless it is of a problem, since what it cannot tell is what the dumps can. */
void vms_tell_of_heap(struct vms_page *page, const struct vms_logs *logs, const char *saved) {
    const struct vms_analysis *analysis = &logs->analysis;
    if (saved)
        tell_where_it_is(page, &logs->models.heap, saved);
    if (analysis->stream_count && analysis->diagnosis.verdict.outcome == VMS_PROBLEM &&
        tell_of_problems(page, analysis))
        return;
    vms_render_heap_verdict(page, analysis->heap);
    /* The log goes on after the last dump, and has the heaps that were not dumped. */
    for (size_t i = 0; !analysis->heap->growing.count && i < analysis->diagnosis.count; i++) {
        const struct vms_finding *finding = &analysis->diagnosis.findings[i];
        if (finding->topic == VMS_LEAK && finding->severity == VMS_INFO)
            vms_render_finding(page, finding, analysis->stream_count > 1);
    }
    if (analysis->heap->basis < VMS_GROWTH_BY_TWO && took_rounds(&logs->models.heap))
        vms_page_paragraph(page, VMS_PLAIN, "vmscope: ",
                           "The program did too little work for its heap to be compared. To see what grows, "
                           "keep it under load for ten seconds or more.");
}

/* NULL if no log was on. */
static const struct vms_runtime *logged_runtime(const struct vms_run *run) {
    for (const struct vms_runtime *const *runtime = vms_runtimes; run->logged && *runtime; runtime++)
        if (strcmp((*runtime)->title, run->logged) == 0)
            return *runtime;
    return NULL;
}

void vms_tell_why_no_heap(struct vms_page *page, const struct vms_logs *logs,
                          const struct vms_captured *captured) {
    const struct vms_stats *busiest = logs->analysis.main;
    const struct vms_runtime *runtime =
        busiest ? busiest->stream->runtime : logged_runtime(&captured->ending.run);
    vms_page_gap(page);
    vms_page_paragraph(page, VMS_PLAIN,
                       "vmscope: ", "No heap was recorded: --heap works for Node, Java and .NET. %s",
                       runtime && runtime->how_to_get_heap ? runtime->how_to_get_heap : "");
}
