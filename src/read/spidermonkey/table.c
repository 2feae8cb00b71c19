#include "read/spidermonkey/table.h"

#include <stdint.h>

enum {
    FLAGS_WIDTH = 5,   /* With the space before them. */
    WIDEST_FIELD = 11, /* A number that ends further than this from the last one has a blank before it. */
    PERCENT = 10000
};

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

VMS_INLINE uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Most of a row is padding. */
VMS_INLINE void skip_padding(struct vms_span *text) {
    while (vms_take(text, "   ")) {
    }
    vms_skip_spaces(text);
}

VMS_INLINE bool take_number(struct vms_span *text, int64_t unit, int64_t *value) {
    skip_padding(text);
    return vms_take_scaled_with(text, ',', unit, value) && (!text->len || text->at[0] == ' ');
}

/* The top bit of each byte that is not a space, for bytes from ' ' to '?'. */
VMS_INLINE uint64_t inked(uint64_t word) {
    return ((word & EACH_BYTE(0x1f)) + EACH_BYTE(0x7f)) & EACH_BYTE(0x80);
}

/* How many words follow a space in `text`; SIZE_MAX if there is a letter among them. Eight bytes at a
 * time, since a summary needs a nursery row's twenty phases only to know that the row is whole. */
static size_t count_numbers(struct vms_span text) {
    size_t count = 0, i = 1;
    uint64_t seen = 0;
    for (; i + 8 <= text.len; i += 8) {
        uint64_t word = word_at(text.at + i);
        seen |= word;
        count += (size_t)__builtin_popcountll(inked(word) & ~inked(word_at(text.at + i - 1)));
    }
    for (; i < text.len; i++) {
        seen |= (unsigned char)text.at[i];
        count += text.at[i] != ' ' && text.at[i - 1] == ' ';
    }
    return seen & EACH_BYTE(0xc0) ? SIZE_MAX : count;
}

/* Takes "MajorGC" or "MinorGC", perhaps after program output that had no newline. */
static bool take_label(struct vms_span *text, bool *major) {
    *major = vms_take(text, "MajorGC");
    if (*major || vms_take(text, "MinorGC"))
        return vms_take(text, ": ") || vms_starts_with(*text, " TOTALS:");
    struct vms_span before;
    if (!vms_take_through(text, "orGC: ", &before))
        return false;
    *major = vms_ends_with(before, "Maj");
    return *major || vms_ends_with(before, "Min");
}

bool vms_moz_table_recognises(struct vms_span text) {
    if (vms_take(&text, "MajorGC: "))
        return vms_find(text, " States FSNR ") || vms_find(text, " -> ");
    return vms_take(&text, "MinorGC: ") && (vms_find(text, " PRate ") || vms_find(text, "% "));
}

/* "14041 0x561c98e234b0", if the version prints them. */
static bool take_identity(struct vms_span *text, struct vms_moz_row *row) {
    skip_padding(text);
    row->pid = row->time_ns = VMS_ABSENT;
    row->address = 0;
    if (!vms_take_int(text, &row->pid))
        return true;
    vms_skip_spaces(text);
    if (!vms_take_hex(text, &row->address))
        return false;
    skip_padding(text);
    return true;
}

/* "107 slices: 606 ..." or "0 collections: 7 12085 ...". */
static bool take_totals(struct vms_span text, struct vms_moz_row *row) {
    if (!take_number(&text, 1, &row->counted[0]) || !vms_take_through(&text, ":", NULL))
        return false;
    if (row->major || !take_number(&text, 1, &row->counted[1]))
        row->counted[1] = VMS_ABSENT;
    return true;
}

/* "3 -> 0", then the flags, which keep their places among blanks. Leaves `text` after the states. */
static bool take_states(struct vms_span *text, struct vms_moz_row *row, size_t *flags_len) {
    skip_padding(text);
    if (!vms_take_int(text, &row->from_state) || !vms_take(text, " -> ") ||
        !vms_take_int(text, &row->to_state))
        return false;
    row->all_zones = row->was_reset = false;
    for (size_t i = *flags_len = 0; i < text->len && i < FLAGS_WIDTH + 2 && !vms_is_digit(text->at[i]); i++) {
        row->all_zones |= text->at[i] == 'F';
        row->was_reset |= text->at[i] == 'R';
        if (text->at[i] != ' ')
            *flags_len = i + 1;
    }
    return true;
}

static bool take_promotion(struct vms_span *text, struct vms_moz_row *row) {
    skip_padding(text);
    return vms_take_scaled_with(text, ',', PERCENT, &row->promoted_ppm) && vms_take(text, "%");
}

/* `origin` is where the states or the promotion rate end, and `text` holds `count` numbers. */
static bool take_numbers(struct vms_span text, const char *origin, size_t count,
                         const struct vms_moz_layout *layout, struct vms_moz_row *row) {
    size_t expected = layout->size_count + layout->time_count;
    bool has_budget = row->major && count == expected + 1;
    if (count != expected && !has_budget && !(layout->open_ended && count > expected))
        return false;
    for (size_t i = 0; i < layout->size_count; i++)
        if (!take_number(&text, 1, &row->sizes[i]))
            return false;
    const char *field = layout->size_count ? text.at : origin + FLAGS_WIDTH;
    row->budget_ns = VMS_ABSENT;
    if (has_budget && !take_number(&text, VMS_MS, &row->budget_ns))
        return false;
    if (!(row->major ? take_number(&text, VMS_MS, &row->total_ns)
                     : take_number(&text, VMS_US, &row->total_ns)))
        return false;
    /* A row that has a budget and has lost its last number would pass for one that has none. */
    if (row->major && !has_budget && text.at - field < WIDEST_FIELD && vms_find(text, "  "))
        return false;
    row->layout = layout;
    row->phases = text;
    return !layout->total_ends_at || layout->total_ends_at == (size_t)(text.at - origin);
}

static bool take_event(struct vms_moz_table *table, struct vms_span text, struct vms_moz_row *row,
                       struct vms_sink *out) {
    struct vms_span reason;
    size_t flags_len = 0;
    if (vms_known(row->pid) && !take_number(&text, VMS_SECOND, &row->time_ns))
        return false;
    if (!vms_take_word(&text, &reason) ||
        !(row->major ? take_states(&text, row, &flags_len) : take_promotion(&text, row)))
        return false;
    const char *origin = text.at;
    vms_skip(&text, flags_len);
    size_t count = count_numbers(text);
    if (count == SIZE_MAX)
        return false;

    const struct vms_moz_layout *layout = row->major ? &table->major : &table->minor;
    bool whole = layout->time_count && take_numbers(text, origin, count, layout, row);
    for (size_t i = 0; !whole && !layout->time_count && vms_moz_usual_layout(row->major, i); i++)
        whole = take_numbers(text, origin, count, vms_moz_usual_layout(row->major, i), row);
    if (whole) {
        row->reason = vms_moz_reason_of(&table->reasons, reason, out);
        row->has_fractions = row->major && vms_find_char(text, '.');
    }
    return whole;
}

static enum vms_moz_row_type take_row(struct vms_moz_table *table, struct vms_span text,
                                      struct vms_moz_row *row, struct vms_sink *out) {
    if (!take_identity(&text, row))
        return VMS_MOZ_BROKEN_ROW;
    if (vms_take(&text, "TOTALS:"))
        return take_totals(text, row) ? VMS_MOZ_TOTALS_ROW : VMS_MOZ_BROKEN_ROW;
    if (vms_starts_with(text, "PID ") || vms_starts_with(text, "Reason ")) {
        bool read = vms_take_through(&text, "Reason ", NULL) &&
                    vms_moz_read_header(text, row->major, row->major ? &table->major : &table->minor, out);
        return read ? VMS_MOZ_HEADER : VMS_MOZ_BROKEN_ROW;
    }
    return take_event(table, text, row, out) ? VMS_MOZ_EVENT_ROW : VMS_MOZ_BROKEN_ROW;
}

void vms_moz_table_take(struct vms_moz_table *table, const struct vms_line *line, struct vms_moz_row *row,
                        struct vms_sink *out) {
    struct vms_span text = line->text;
    row->type = VMS_MOZ_NOT_A_ROW;
    if (!take_label(&text, &row->major))
        return;
    row->place = vms_sink_place(out, line->number);
    row->arrival = line->arrival;
    row->type = take_row(table, text, row, out);
    if (row->type == VMS_MOZ_BROKEN_ROW)
        vms_sink_damage(out, NULL, row->place, "%s row %s; skipped", row->major ? "MajorGC" : "MinorGC",
                        (row->major ? table->major : table->minor).time_count
                            ? "cut short or broken by other output"
                            : "cannot be read without the header that names its columns");
}

void vms_moz_add_row_sizes(struct vms_moz_cycle *cycle, const struct vms_moz_row *row) {
    struct vms_record *whole = &cycle->whole;
    for (size_t i = 0; i < row->layout->size_count; i++) {
        const struct vms_moz_column *column = &row->layout->columns[i];
        if (column->kept && row->sizes[i] < VMS_SCALED_MAX / VMS_KB)
            vms_record_set(whole, column->fact, row->sizes[i] * (column->fact == VMS_ZONES ? 1 : VMS_KB));
    }
    if (row->major && row->to_state == 0 && row->all_zones && !row->was_reset)
        vms_record_set(whole, VMS_LIVE, vms_record_get(whole, VMS_HEAP_AFTER));
}

/* The rate is of the bytes in use, which are known only when the nursery was full. Version 78, which has
 * no identity, gives only the capacity that it has afterwards. */
static void add_promotion(struct vms_record *whole, const struct vms_moz_row *row, struct vms_sink *out) {
    int64_t capacity = vms_record_get(whole, VMS_YOUNG_CAPACITY);
    if (!vms_known(capacity) || !vms_known(row->pid) ||
        !vms_span_is(vms_sink_name_text(out, row->reason.name), "OUT_OF_NURSERY"))
        return;
    vms_record_set(whole, VMS_YOUNG_BEFORE, capacity);
    vms_record_set(whole, VMS_PROMOTED, vms_scale((double)row->promoted_ppm / 1e6, capacity));
}

static void add_phases(struct vms_moz_cycle *cycle, const struct vms_moz_row *row, struct vms_sink *out) {
    const struct vms_moz_layout *layout = row->layout;
    bool wanted = vms_sink_wants_phases(out, row->total_ns);
    struct vms_span text = row->phases;
    if (!wanted && !row->major)
        return;
    for (size_t i = 1; i < layout->time_count; i++) {
        const struct vms_moz_column *column = &layout->columns[layout->size_count + i];
        int64_t ns;
        if (!(row->major ? take_number(&text, VMS_MS, &ns) : take_number(&text, VMS_US, &ns)))
            return;
        vms_moz_last_slice(cycle)->parts_ns[column->part] = ns;
        if (wanted && column->phase && ns > 0)
            vms_moz_add_phase(cycle, 0, vms_span_of(column->phase), ns, out);
    }
}

void vms_moz_add_row(struct vms_moz_cycle *cycle, const struct vms_moz_row *row, struct vms_sink *out) {
    struct vms_moz_slice *slice = vms_moz_add_slice(cycle, row->place, out);
    if (!slice)
        return;
    bool time_is_end = row->major && vms_known(row->time_ns);
    slice->start_ns = time_is_end ? vms_max(row->time_ns - row->total_ns, 0) : row->time_ns;
    slice->duration_ns = row->total_ns;
    slice->budget_ns = row->budget_ns;
    slice->reason = row->reason;
    slice->was_reset = row->major && row->was_reset;
    slice->arrival = cycle->whole.arrival = row->arrival;
    cycle->whole.event.place = row->place;
    cycle->finished = !row->major || row->to_state == 0;
    vms_moz_add_row_sizes(cycle, row);
    if (!row->major)
        add_promotion(&cycle->whole, row, out);
    add_phases(cycle, row, out);
}
