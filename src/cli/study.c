#include "cli/study.h"

#include "analyse/blame.h"
#include "analyse/doubts.h"
#include "base/limits.h"
#include "cli/terminal.h"
#include "code/changes.h"
#include "read/sources.h"
#include "read/store.h"

#include <inttypes.h>

static void show_step(void *context, const char *step, const struct vms_heap_graph *graph) {
    /* Fewer take well under a second. */
    enum {
        MANY_OBJECTS = 1000000
    };
    char text[160];
    (void)context;
    snprintf(text, sizeof text, "%s objects: %s", vms_format_count((int64_t)graph->objects.count).text, step);
    if (graph->objects.count >= MANY_OBJECTS)
        vms_show_progress(text);
}

static void find_stores(struct vms_code *code, struct vms_sources sources,
                        const struct vms_heap_analysis *analysis) {
    const struct vms_suspects *lists[] = {&analysis->growing, &analysis->creeping, &analysis->settled,
                                          &analysis->passing, &analysis->retained};
    for (size_t i = 0; i < VMS_COUNT(lists); i++)
        for (size_t k = 0; k < lists[i]->count; k++) {
            struct vms_culprit *suspect = &lists[i]->items[k];
            if (suspect->store_name)
                suspect->store = vms_find_store(code, sources, suspect->store_script, suspect->store_name);
        }
}

bool vms_heap_study(struct vms_models *models, const struct vms_timeline *logs, const char *source_root,
                    struct vms_heap_analysis *analysis) {
    *analysis = (struct vms_heap_analysis){0};
    struct vms_sources sources = vms_sources_of_heap(&models->heap, source_root);
    struct vms_arena scratch = {0};
    const enum vms_heap_end *ends = vms_ends_in_logs(&models->heap, logs, &scratch);
    bool ok =
        ends && vms_find_heap_sources(&models->heap, &models->code, sources) &&
        vms_heap_analyse(&models->heap, ends, &(struct vms_heap_progress){.report = show_step}, analysis);
    vms_arena_free(&scratch);
    if (ok)
        find_stores(&models->code, sources, analysis);
    for (size_t i = 0; ok && analysis->several && i < analysis->process_count; i++)
        find_stores(&models->code, sources, &analysis->several[i]);
    if (ok)
        vms_tell_of_unread(&analysis->verdict, models->timeline.unread, &analysis->arena);
    const char *changes = vms_code_describe_changes(&models->code, &analysis->arena);
    if (changes)
        vms_heap_warn(&models->heap, "%s", changes);
    vms_show_progress("");
    return ok && !models->code.arena.failed && !analysis->arena.failed;
}

bool vms_jit_study(struct vms_models *models, const char *source_root, bool with_internals,
                   struct vms_jit_analysis *analysis) {
    const struct vms_jit_profile *profile = &models->jit;
    for (size_t i = 0; i < profile->warnings.count; i++)
        vms_say("%s", profile->warnings.items[i]);
    if (profile->warning_count > VMS_MAX_WARNINGS)
        vms_say("and %" PRId64 " more warnings", profile->warning_count - VMS_MAX_WARNINGS);
    if (profile->fault.status)
        vms_say("%s", profile->fault.message);
    if (!profile->engine)
        return false;
    if (!vms_find_jit_sources(&models->jit, source_root) ||
        !vms_jit_analyse(profile, with_internals, analysis))
        return vms_out_of_memory();
    vms_tell_of_unread(&analysis->verdict, models->timeline.unread, &analysis->arena);
    return !analysis->arena.failed || vms_out_of_memory();
}
