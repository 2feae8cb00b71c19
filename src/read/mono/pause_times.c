/* pause_times.c - reads what `sgen-grep-binprot --pause-times` prints.
 *
 *     pause-time 0 1 0 65833 1547680        generation, concurrent, finish, length, start; in 100 ns ticks
 */
#include "read/mono/heap.h"
#include "read/reader.h"

struct state {
    struct vms_sgen_heap heap;
    int64_t last_start_ns;
};

struct row {
    bool is_found, is_whole;
    bool major, concurrent, finish;
    int64_t length_ns, start_ns;
};

VMS_INLINE bool take_gap(struct vms_span *text) {
    if (!vms_is_blank(vms_peek(*text)))
        return false;
    do
        vms_skip(text, 1);
    while (vms_is_blank(vms_peek(*text)));
    return true;
}

VMS_INLINE bool take_flag(struct vms_span *text, bool *flag) {
    char digit = vms_peek(*text);
    if (digit != '0' && digit != '1')
        return false;
    *flag = digit == '1';
    vms_skip(text, 1);
    return take_gap(text);
}

VMS_INLINE bool take_ticks(struct vms_span *text, int64_t *ns) {
    int64_t ticks;
    return vms_take_int(text, &ticks) && vms_known(*ns = vms_sgen_ns(ticks));
}

/* Whatever comes before the keyword is a shipper's. */
VMS_INLINE bool take_keyword(struct vms_span *text) {
    if (vms_take(text, "pause-time"))
        return take_gap(text);
    for (struct vms_span before; vms_take_through(text, "-", &before);)
        if (vms_ends_with(before, "pause") && vms_take(text, "time") && take_gap(text) &&
            vms_is_digit(vms_peek(*text)))
            return true;
    return false;
}

VMS_INLINE bool parse_row(struct vms_span text, struct row *row) {
    return take_flag(&text, &row->major) && take_flag(&text, &row->concurrent) &&
           take_flag(&text, &row->finish) && take_ticks(&text, &row->length_ns) && take_gap(&text) &&
           take_ticks(&text, &row->start_ns) && !text.len;
}

static bool find_row(struct vms_span text, void *result) {
    struct row *row = result;
    row->is_found = take_keyword(&text);
    row->is_whole = row->is_found && parse_row(text, row);
    return row->is_found;
}

static const struct vms_previewer previewer = {sizeof(struct row), find_row};

static enum vms_sgen_work work_of(const struct row *row, bool in_cycle) {
    if (!row->concurrent)
        return row->major ? VMS_SGEN_FULL : VMS_SGEN_NURSERY;
    if (row->major)
        return row->finish ? VMS_SGEN_FINISH : VMS_SGEN_BARE_START;
    return in_cycle ? VMS_SGEN_UPDATE : VMS_SGEN_START;
}

static void open_stream(struct state *state, struct vms_sink *out) {
    vms_sgen_open(&state->heap, VMS_ABSENT, VMS_LACKS_SIZES | VMS_LACKS_PHASES, out);
    vms_sink_note(out, state->heap.stream,
                  "This list shows a stop with no collection as a nursery collection, and two collections in "
                  "one pause as one. The binary file that it came from tells them apart.");
}

static void emit_row(struct vms_sgen_heap *heap, const struct row *row, const struct vms_line *line,
                     struct vms_sink *out) {
    struct vms_record record;
    /* When a list was printed says nothing of when its pauses happened, so arrival stamps are left out. */
    vms_record_init(&record, VMS_PAUSE, VMS_OTHER, vms_sink_place(out, line->number), (struct vms_stamp){0});
    record.event.start_ns = row->start_ns;
    record.event.duration_ns = row->length_ns;
    enum vms_sgen_work work = work_of(row, heap->cycle.number);
    vms_sgen_emit_pause(heap, work, &record, out);
    if (work == VMS_SGEN_START || work == VMS_SGEN_UPDATE)
        vms_sgen_emit_inner(heap, VMS_YOUNG, &record, out);
    else if (work == VMS_SGEN_FINISH)
        vms_sgen_emit_cycle(heap, VMS_ABSENT, &record, out);
}

VMS_INLINE bool take_line(void *opaque, const struct vms_line *line, struct vms_sink *out) {
    struct state *state = opaque;
    struct row own;
    const struct row *row = vms_preview_of(line, &previewer, &own);
    if (!row->is_found)
        return false;
    bool goes_back = row->is_whole && row->start_ns < state->last_start_ns;
    if (!row->is_whole || (goes_back && line->unterminated)) {
        vms_sink_damage(out, state->heap.stream, vms_sink_place(out, line->number),
                        "pause-time line cut short or damaged; skipped");
    } else if (row->start_ns == 0) {
        vms_sink_warn(out, vms_sink_place(out, line->number),
                      "skipped a pause from time 0, which sgen-grep-binprot makes up when its input "
                      "begins inside one");
    } else {
        if (!state->heap.stream || goes_back)
            open_stream(state, out);
        state->last_start_ns = row->start_ns;
        emit_row(&state->heap, row, line, out);
    }
    return true;
}

VMS_DEFINE_TAKE_BATCH

static bool recognises_line(struct vms_span text) {
    bool major;
    return take_keyword(&text) && take_flag(&text, &major);
}

const struct vms_reader vms_sgen_pause_times_reader = {
    .name = "sgen-pause-times",
    .state_size = sizeof(struct state),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .take_batch = take_batch,
    .previewer = &previewer,
};
