/* lines.c - the JSON lines that vmscope reads. docs/recorder-format.md defines them.
 *
 * Each line names its recorder, reasons and phases in full, so any part of a file can be read alone.
 */
#include "state.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void put_key(struct text *text, const char *key) {
    put(text, ",\"");
    put(text, key);
    put(text, "\":");
}

/* These leave out what is absent. */
static void put_figure(struct text *text, const char *key, int64_t value) {
    if (value < 0)
        return;
    put_key(text, key);
    vms_rec_put_number(text, (uint64_t)value);
}

static void put_name(struct text *text, const char *key, const char *name) {
    if (!name)
        return;
    put_key(text, key);
    vms_rec_put_quoted(text, name);
}

static void put_flag(struct text *text, const char *key, bool set) {
    if (!set)
        return;
    put_key(text, key);
    put(text, "true");
}

/* An array or object that is left out if it gets no items. */
struct list {
    struct text *text;
    const char *key, *brackets;
    bool opened;
};

static void next_item(struct list *list) {
    if (!list->opened)
        put_key(list->text, list->key);
    put_bytes(list->text, list->opened ? "," : list->brackets, 1);
    list->opened = true;
}

static void add_count(struct list *object, const char *name, int64_t count) {
    if (count <= 0)
        return;
    next_item(object);
    vms_rec_put_quoted(object->text, name);
    put(object->text, ":");
    vms_rec_put_number(object->text, (uint64_t)count);
}

static void end_list(const struct list *list) {
    if (list->opened)
        put_bytes(list->text, list->brackets + 1, 1);
}

static void begin_line(struct text *text, const struct vms_recorder *rec, int64_t *sequence,
                       const char *type) {
    put(text, "{\"vmscope_recorder\":1");
    put_name(text, "type", type);
    put_figure(text, "pid", rec->pid);
    put_figure(text, "id", rec->id);
    put_figure(text, "seq", (*sequence)++);
}

static void put_span(struct text *text, const struct tally *tally) {
    put_figure(text, "start_ns", tally->figures[VMS_REC_START_NS]);
    put_figure(text, "duration_ns", tally->figures[VMS_REC_END_NS] - tally->figures[VMS_REC_START_NS]);
}

static void put_reason(struct text *text, const struct vms_recorder *rec, const struct tally *tally) {
    static const char words[][13] = {"explicit",     "lifecycle",   "diagnostic", "external",
                                     "large_object", "last_resort", "idle",       "outrun"};
    if (tally->figures[VMS_REC_REASON] < 0)
        return;
    const struct vms_rec_reason *reason = &rec->config.reasons[tally->figures[VMS_REC_REASON]];
    put_name(text, "reason", reason->name);
    struct list tags = {text, "tags", "[]", false};
    for (size_t bit = 0; bit < COUNT(words); bit++) {
        if (reason->tags >> bit & 1) {
            next_item(&tags);
            vms_rec_put_quoted(text, words[bit]);
        }
    }
    end_list(&tags);
}

static void begin_phase_item(struct list *list, const struct phase *phase, int64_t ns) {
    next_item(list);
    put(list->text, "{\"name\":");
    vms_rec_put_quoted(list->text, phase->name);
    put_figure(list->text, "ns", ns);
}

static void put_siblings(struct text *text, const struct vms_recorder *rec, const struct tally *tally,
                         int first) {
    struct list list = {text, "phases", "[]", false};
    for (int phase = first; phase != VMS_REC_NO_PHASE; phase = rec->phases[phase].next_sibling) {
        if (!tally->phases[phase][VMS_REC_INCLUSIVE])
            continue;
        begin_phase_item(&list, &rec->phases[phase], tally->phases[phase][VMS_REC_INCLUSIVE]);
        put_siblings(text, rec, tally, rec->phases[phase].first_child);
        put(text, "}");
    }
    end_list(&list);
}

static void put_phases(struct text *text, const struct vms_recorder *rec, const struct tally *tally) {
    put_siblings(text, rec, tally, rec->config.phase_count ? 0 : VMS_REC_NO_PHASE);
    put_figure(text, "worker_ns", tally->figures[VMS_REC_WORKER_NS]);
    struct list workers = {text, "workers", "[]", false};
    FOR_MARKED(phase, tally) {
        if (!tally->phases[phase][VMS_REC_WORKERS])
            continue;
        begin_phase_item(&workers, &rec->phases[phase], tally->phases[phase][VMS_REC_WORKERS]);
        put_figure(text, "max_ns", tally->phases[phase][VMS_REC_LONGEST_TASK]);
        put(text, "}");
    }
    end_list(&workers);
}

static void put_pause(struct text *text, const struct vms_recorder *rec) {
    const struct tally *pause = &rec->pause;
    int64_t blamed = pause->figures[VMS_REC_BLAMED_PHASE];
    put_figure(text, "mark_ns", vms_rec_role_ns(rec, pause, VMS_REC_MARK, VMS_REC_SWEEP));
    put_figure(text, "sweep_ns", vms_rec_role_ns(rec, pause, VMS_REC_SWEEP, 0));
    put_figure(text, "page_faults", pause->figures[VMS_REC_PAGE_FAULTS]);
    put_figure(text, "budget_ns", pause->figures[VMS_REC_BUDGET_NS]);
    put_figure(text, "overrun_ns", pause->figures[VMS_REC_OVERRUN_NS]);
    put_name(text, "blame", blamed >= 0 ? rec->phases[blamed].name : NULL);
    put_name(text, "reset", pause->figures[VMS_REC_RESETS] ? rec->reset : NULL);
    put_phases(text, rec, pause);
}

static void put_sizes(struct text *text, const struct tally *collection) {
    static const char keys[][18] = {
        [VMS_REC_HEAP_BEFORE_BYTES] = "heap_before_bytes",
        [VMS_REC_HEAP_AFTER_BYTES] = "heap_after_bytes",
        [VMS_REC_LIVE_BYTES] = "live_bytes",
        [VMS_REC_COMMITTED_BYTES] = "committed_bytes",
        [VMS_REC_ALLOCATED_BYTES] = "allocated_bytes",
        [VMS_REC_PROMOTED_BYTES] = "promoted_bytes",
        [VMS_REC_NURSERY_BYTES] = "nursery_bytes",
        [VMS_REC_EXTERNAL_BYTES] = "external_bytes",
        [VMS_REC_NUMBER] = "number",
    };
    for (size_t figure = 0; figure < COUNT(keys); figure++)
        put_figure(text, keys[figure], collection->figures[figure]);
}

static void put_counters(struct text *text, const struct vms_recorder *rec, enum vms_rec_scope scope) {
    struct list counters = {text, "counters", "{}", false};
    for (size_t i = 0; i < rec->counter_count; i++)
        add_count(&counters, rec->counters[i].name, vms_rec_counted(rec, scope, (int)i));
    end_list(&counters);
}

static void put_cycle(struct text *text, const struct vms_recorder *rec) {
    const int64_t *figures = rec->cycle.figures;
    put_sizes(text, &rec->cycle);
    put_figure(text, "mmu_20ms_ppm", vms_rec_mmu_utilisation(&rec->cycle_mmu_20));
    put_figure(text, "mmu_50ms_ppm", vms_rec_mmu_utilisation(&rec->cycle_mmu_50));
    put_figure(text, "scc_total_ns", figures[VMS_REC_SCC_TOTAL_NS]);
    put_figure(text, "scc_max_ns", figures[VMS_REC_SCC_MAX_NS]);
    put_figure(text, "zones_collected", figures[VMS_REC_ZONES_COLLECTED]);
    put_figure(text, "zones", figures[VMS_REC_ZONES]);
    put_figure(text, "compartments_collected", figures[VMS_REC_COMPARTMENTS_COLLECTED]);
    put_figure(text, "compartments", figures[VMS_REC_COMPARTMENTS]);
    put_name(text, "nonincremental", rec->is_nonincremental ? rec->nonincremental : NULL);
    put_counters(text, rec, VMS_REC_CYCLE);
}

/* What the three kinds of line about a cycle begin with. */
static void put_part_of_cycle(struct text *text, const struct vms_recorder *rec, const struct tally *part) {
    put_figure(text, "cycle", rec->cycle_serial);
    put_flag(text, "young", rec->cycle.figures[VMS_REC_YOUNG] > 0);
    put_span(text, part);
    put_reason(text, rec, part);
}

void vms_rec_lines_events(struct text *text, const struct vms_recorder *rec, int64_t *sequence,
                          unsigned happenings) {
    int64_t slices = rec->cycle.figures[VMS_REC_PAUSES];
    if (happenings & NURSERY_ENDED) {
        begin_line(text, rec, sequence, "nursery");
        put_flag(text, "in_slice", !(happenings & PAUSE_ENDED));
        put_span(text, &rec->nursery);
        put_reason(text, rec, &rec->nursery);
        put_sizes(text, &rec->nursery);
        if (happenings & PAUSE_ENDED)
            put_pause(text, rec);
        put(text, "}\n");
    } else if (happenings & SLICE_ENDED && happenings & CYCLE_FINISHED && slices == 1) {
        begin_line(text, rec, sequence, "collection");
        put_part_of_cycle(text, rec, &rec->cycle);
        put_cycle(text, rec);
        put_pause(text, rec);
        put(text, "}\n");
        return;
    }
    if (happenings & SLICE_ENDED) {
        begin_line(text, rec, sequence, "slice");
        put_part_of_cycle(text, rec, &rec->pause);
        put_figure(text, "slice", slices - 1);
        put_flag(text, "last", happenings & CYCLE_ENDED);
        put_flag(text, "abandoned", happenings & CYCLE_ABANDONED);
        put_pause(text, rec);
        put(text, "}\n");
    }
    if (happenings & CYCLE_FINISHED) {
        begin_line(text, rec, sequence, "cycle");
        put_part_of_cycle(text, rec, &rec->cycle);
        put_figure(text, "slices", slices);
        put_figure(text, "pause_total_ns", rec->cycle.figures[VMS_REC_PAUSE_NS]);
        put_figure(text, "pause_max_ns", rec->cycle.figures[VMS_REC_MAX_PAUSE_NS]);
        put_cycle(text, rec);
        put(text, "}\n");
    }
}

void vms_rec_lines_start(struct text *text, const struct vms_recorder *rec, int64_t from_ns) {
    begin_line(text, rec, &(int64_t){0}, "start");
    put_name(text, "collector", rec->config.name);
    put_name(text, "version", rec->config.version);
    put_figure(text, "wall_origin_us", rec->wall_origin_ns / NS_PER_US);
    put_figure(text, "time_ns", from_ns);
    put_name(text, "clock", rec->clock.callers ? "caller" : rec->clock.tick_scale ? "counter" : "monotonic");
    put(text, "}\n");
}

void vms_rec_lines_note(struct text *text, const struct vms_recorder *rec, int64_t *sequence,
                        const char *note) {
    begin_line(text, rec, sequence, "note");
    put_name(text, "note", note);
    put(text, "}\n");
}

static void put_distribution(struct text *text, const struct vms_recorder *rec) {
    struct list windows = {text, "mmu", "[]", false};
    for (size_t i = 0; i < rec->config.mmu_window_count; i++) {
        int64_t ppm = vms_rec_mmu_ppm(rec, rec->mmus[i].window_ns);
        if (ppm < 0)
            continue;
        next_item(&windows);
        put(text, "{\"window_ns\":");
        vms_rec_put_number(text, (uint64_t)rec->mmus[i].window_ns);
        put_figure(text, "ppm", ppm);
        put(text, "}");
    }
    end_list(&windows);
    put_figure(text, "pause_p50_ns", vms_rec_percentile_ns(rec, 50));
    put_figure(text, "pause_p90_ns", vms_rec_percentile_ns(rec, 90));
    put_figure(text, "pause_p99_ns", vms_rec_percentile_ns(rec, 99));
}

static void put_misuses(struct text *text, const struct vms_recorder *rec) {
    static const char words[MISUSES][17] = {
        [VMS_REC_UNBALANCED_PHASE] = "unbalanced_phase", [VMS_REC_MISPLACED_PHASE] = "misplaced_phase",
        [VMS_REC_UNBALANCED_PAUSE] = "unbalanced_pause", [VMS_REC_NESTED] = "nested",
        [VMS_REC_OUT_OF_TURN] = "out_of_turn",           [VMS_REC_BAD_ARGUMENT] = "bad_argument",
        [VMS_REC_CLOCK_STEPPED] = "clock_stepped",       [VMS_REC_TOO_MANY_SLICES] = "too_many_slices",
        [VMS_REC_TOO_MANY_SCCS] = "too_many_sccs",       [VMS_REC_OUTPUT_FAILED] = "output_failed",
    };
    struct list misuses = {text, "misuses", "{}", false};
    for (size_t kind = 0; kind < MISUSES; kind++)
        add_count(&misuses, words[kind], vms_rec_misuses(rec, (enum vms_rec_misuse)kind));
    end_list(&misuses);
}

void vms_rec_lines_end(struct text *text, const struct vms_recorder *rec, int64_t *sequence) {
    const int64_t *figures = rec->lifetime.figures;
    begin_line(text, rec, sequence, "end");
    put_figure(text, "time_ns", peek_ns(rec));
    put_name(text, "early", *rec->why_early ? rec->why_early : NULL);
    put_figure(text, "cycles", figures[VMS_REC_CYCLES]);
    put_figure(text, "nurseries", figures[VMS_REC_NURSERIES]);
    put_figure(text, "pauses", figures[VMS_REC_PAUSES]);
    put_figure(text, "pause_total_ns", figures[VMS_REC_PAUSE_NS]);
    put_figure(text, "pause_max_ns", figures[VMS_REC_MAX_PAUSE_NS]);
    put_figure(text, "overruns", figures[VMS_REC_OVERRUNS]);
    put_distribution(text, rec);
    put_phases(text, rec, &rec->lifetime);
    put_counters(text, rec, VMS_REC_LIFETIME);
    put_misuses(text, rec);
    put(text, "}\n");
}
