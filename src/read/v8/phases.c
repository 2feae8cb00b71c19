#include "read/v8/phases.h"

#include "read/v8/fields.h"

/* Keys that are timers, whatever their names say. Each lies inside the first of its parents that the record
 * has, and otherwise inside the pause. */
static const struct timer {
    const char *keys, *parents;
} timers[] = {
    {"scavenge minor_ms minor_mc prologue epilogue external compact fast_promote time_to_safepoint "
     "weakness_handling "
     "conservative_stack_scanning external_prologue external_epilogue external_weak_global_handles "
     "incremental",
     ""},
    {"mark clear sweep finish", "minor_ms minor_mc"},
    {"sweepns sweepos sweepcode sweepcell sweepmap new_new root_new compaction_ptrs intracompaction_ptrs "
     "misc_compaction flushcode",
     "sweep"},
    {"weak_closure weakcollection_process weakcollection_clear weakcollection_abort", "mark"},
    {"weak roots code semispace object_groups", "scavenge"},
    {"old_new", "scavenge sweep"},
    {"evacuate", "minor_mc"},
    {"evacuate.pin_pages", "evacuate"},
};

static const char *const counter_endings[] = {"_count", "_throughput", "_speed",        "_size",
                                              "_limit", "_ratio",      "_rate",         "_chunks",
                                              "_pages", "_bytes",      "_longest_step", "_duration"};

struct field {
    struct vms_span key;
    int64_t ns;
    uint32_t phase; /* 0 until it is needed. */
};

struct tree {
    struct field fields[VMS_V8_MOST_PHASES];
    size_t count;
    bool is_young, has_old_layout;
    struct vms_stream *stream;
    struct vms_sink *out;
};

static bool is_listed(struct vms_span key, const char *list) {
    for (const char *at = list; (at = memmem(at, strlen(at), key.at, key.len)); at++)
        if ((at == list || at[-1] == ' ') && (at[key.len] == ' ' || !at[key.len]))
            return true;
    return false;
}

static const struct timer *timer_of(struct vms_span key) {
    for (size_t i = 0; i < VMS_COUNT(timers); i++)
        if (is_listed(key, timers[i].keys))
            return &timers[i];
    return NULL;
}

static bool is_steps(struct vms_span key) {
    return vms_span_is(key, "stepstook") || vms_span_is(key, "steps_took");
}

static bool is_timer(const struct tree *tree, struct vms_span key) {
    /* On a young record these describe a full collection that is yet to come. */
    if (tree->is_young && (vms_starts_with(key, "incremental") || is_steps(key)))
        return false;
    if (is_steps(key))
        return true;
    if (!vms_find_char(key, '.'))
        return timer_of(key);
    for (size_t i = 0; i < VMS_COUNT(counter_endings); i++)
        if (vms_ends_with(key, counter_endings[i]))
            return timer_of(key);
    return true;
}

static struct field *field_named(struct tree *tree, struct vms_span key) {
    for (size_t i = 0; i < tree->count; i++)
        if (vms_span_equal(tree->fields[i].key, key))
            return &tree->fields[i];
    return NULL;
}

static struct field *listed_parent(struct tree *tree, struct vms_span key) {
    if (tree->has_old_layout && vms_span_is(key, "evacuate"))
        return field_named(tree, vms_span_of("sweep"));
    /* A full collection starts its sweeping jobs while it finishes. */
    if (!tree->is_young && vms_span_is(key, "sweep.start_jobs"))
        return field_named(tree, vms_span_of("finish"));
    const struct timer *timer = vms_find_char(key, '.') ? NULL : timer_of(key);
    struct field *parent = NULL;
    for (struct vms_span rest = vms_span_of(timer ? timer->parents : ""), name;
         !parent && vms_take_word(&rest, &name);)
        parent = field_named(tree, name);
    return parent;
}

/* The longest start of the key, up to a dot, that is a key too. Takes that off `name`. */
static struct field *dotted_parent(struct tree *tree, struct vms_span *name) {
    for (size_t len = name->len; len-- > 1;) {
        struct field *parent =
            name->at[len] == '.' ? field_named(tree, (struct vms_span){name->at, len}) : NULL;
        if (parent) {
            vms_skip(name, len + 1);
            return parent;
        }
    }
    return NULL;
}

static uint32_t phase_of(struct tree *tree, struct field *field) {
    if (field->phase)
        return field->phase;
    struct vms_span name = field->key;
    struct field *parent = listed_parent(tree, name);
    enum vms_phase_site site = VMS_IN_EVENT;
    if (!parent)
        parent = dotted_parent(tree, &name);
    if (vms_take(&name, "background."))
        site = VMS_IN_BACKGROUND;
    else if (is_steps(name))
        name = vms_span_of("incremental");
    if (vms_starts_with(name, "incremental") || vms_find(name, "mc_incremental"))
        site = VMS_BETWEEN;
    return field->phase =
               vms_sink_phase(tree->out, tree->stream, parent ? phase_of(tree, parent) : 0, name, site);
}

void vms_v8_read_phases(struct vms_span fields, struct vms_record *record,
                        struct vms_sample samples[VMS_V8_MOST_PHASES], struct vms_stream *stream,
                        struct vms_sink *out) {
    struct tree tree;
    tree.count = 0;
    tree.is_young = record->event.kind == VMS_YOUNG;
    tree.stream = stream;
    tree.out = out;
    bool json = vms_peek(fields) == '{';
    for (struct vms_span key; tree.count < VMS_V8_MOST_PHASES && vms_v8_take_key(&fields, json, &key);)
        tree.fields[tree.count++] = (struct field){key, vms_v8_number(vms_v8_take_value(&fields), VMS_MS), 0};
    tree.has_old_layout = field_named(&tree, vms_span_of("sweepns"));
    record->samples = samples;
    for (struct field *field = tree.fields; field < tree.fields + tree.count; field++)
        if (field->ns > 0 && is_timer(&tree, field->key))
            samples[record->sample_count++] = (struct vms_sample){phase_of(&tree, field), field->ns};
}
