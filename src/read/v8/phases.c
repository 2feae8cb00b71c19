#include "read/v8/phases.h"

#include "read/v8/fields.h"

#include <stdlib.h>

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

/* What the keys of one kind of record came to in one stream. Such records repeat the same keys, and working
 * out their tree for each took six times as long as all the rest of reading. */
struct vms_v8_layout {
    const struct vms_stream *stream;
    vms_name title;
    size_t count;
    struct known_key {
        uint32_t phase;  /* 0 if it is no timer. */
        uint16_t length; /* Of its spelling. */
        bool is_settled; /* A phase is added to the stream only once it has taken time. */
    } keys[VMS_V8_MOST_PHASES];
    struct vms_buffer spellings; /* One after another, each from the previous value up to its own. */
};

static struct vms_v8_layout *layout_for(struct vms_v8_layouts *layouts, const struct vms_stream *stream,
                                        vms_name title) {
    for (size_t i = 0; i < VMS_COUNT(layouts->items) && layouts->items[i]; i++)
        if (layouts->items[i]->stream == stream && layouts->items[i]->title == title)
            return layouts->items[i];
    struct vms_v8_layout **oldest = &layouts->items[layouts->made % VMS_COUNT(layouts->items)];
    if (!*oldest && !(*oldest = calloc(1, sizeof **oldest)))
        return NULL;
    layouts->made++;
    **oldest = (struct vms_v8_layout){.stream = stream, .title = title, .spellings = (*oldest)->spellings};
    return *oldest;
}

enum match {
    DIFFERS,
    HAS_NEW_TIMER,
    IS_KNOWN
};

/* The fast way. The samples count only if the record is known. */
static enum match follow(const struct vms_v8_layout *layout, struct vms_span fields,
                         struct vms_sample *samples, size_t *count) {
    enum match match = IS_KNOWN;
    const char *spelling = layout->spellings.items;
    for (const struct known_key *key = layout->keys; key < layout->keys + layout->count; key++) {
        if (fields.len < key->length || !vms_same_bytes(fields.at, spelling, key->length))
            return DIFFERS;
        vms_skip(&fields, key->length);
        spelling += key->length;
        struct vms_span value = vms_v8_take_value(&fields);
        int64_t ns = key->phase || !key->is_settled ? vms_v8_number(value, vms_span_end(fields), VMS_MS) : 0;
        if (ns > 0 && key->phase)
            samples[(*count)++] = (struct vms_sample){key->phase, ns};
        else if (ns > 0)
            match = HAS_NEW_TIMER;
    }
    return fields.len ? DIFFERS : match;
}

/* The slow way, which the layout remembers. */
static void learn(struct vms_v8_layout *layout, enum match match, struct vms_span fields, struct tree *tree,
                  struct vms_sample *samples, size_t *count) {
    bool json = vms_peek(fields) == '{';
    if (match == DIFFERS)
        memset(layout->keys, 0, sizeof layout->keys);
    layout->count = layout->spellings.count = 0;
    struct vms_span key;
    for (const char *from = fields.at;
         tree->count < VMS_V8_MOST_PHASES && vms_v8_take_key(&fields, json, &key); from = fields.at) {
        if (!vms_buffer_add(&layout->spellings, vms_span_between(from, fields.at))) {
            vms_sink_out_of_memory(tree->out);
            return;
        }
        layout->keys[tree->count].length = (uint16_t)(fields.at - from);
        struct vms_span value = vms_v8_take_value(&fields);
        tree->fields[tree->count++] =
            (struct field){key, vms_v8_number(value, vms_span_end(fields), VMS_MS), 0};
    }
    layout->count = tree->count;
    tree->has_old_layout = field_named(tree, vms_span_of("sweepns"));
    for (size_t i = 0; i < tree->count; i++) {
        struct field *field = &tree->fields[i];
        layout->keys[i].is_settled |= field->ns > 0;
        if (field->ns > 0 && is_timer(tree, field->key)) {
            layout->keys[i].phase = phase_of(tree, field);
            samples[(*count)++] = (struct vms_sample){field->phase, field->ns};
        }
    }
}

void vms_v8_read_phases(struct vms_v8_layouts *layouts, struct vms_span fields, struct vms_record *record,
                        struct vms_sample samples[VMS_V8_MOST_PHASES], struct vms_stream *stream,
                        struct vms_sink *out) {
    struct vms_v8_layout *layout = layout_for(layouts, stream, record->event.title);
    if (!layout) {
        vms_sink_out_of_memory(out);
        return;
    }
    record->samples = samples;
    enum match match = follow(layout, fields, samples, &record->sample_count);
    if (match == IS_KNOWN)
        return;
    struct tree tree;
    tree.count = record->sample_count = 0;
    tree.is_young = record->event.kind == VMS_YOUNG;
    tree.stream = stream;
    tree.out = out;
    learn(layout, match, fields, &tree, samples, &record->sample_count);
}

void vms_v8_layouts_free(struct vms_v8_layouts *layouts) {
    for (size_t i = 0; i < VMS_COUNT(layouts->items) && layouts->items[i]; i++) {
        free(layouts->items[i]->spellings.items);
        free(layouts->items[i]);
    }
}
