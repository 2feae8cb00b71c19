#include "input/lines.h"

#include "base/limits.h"
#include "base/memory.h"
#include "input/envelope.h"
#include "input/export.h"
#include "input/order.h"

#include <stdlib.h>

enum {
    ESCAPE = 0x1b,
    MOST_CONTAINERS = 3
};

#define NO_BREAK_SPACE "\xc2\xa0"

/* The pieces so far of a line that a shipper split. */
struct pieces {
    struct vms_buffer text;
    struct vms_envelope envelope;
};

/* One level of containers: a docker line may hold a pm2 JSON line. */
struct level {
    struct vms_buffer plain;
    struct vms_unwrapper unwrapper;
    struct pieces pieces[2]; /* For stdout and stderr. */
};

struct vms_lines {
    const struct vms_field_names *names;
    struct vms_order order; /* It has the handler. */
    struct vms_export export;
    struct vms_error *err;
    int64_t number, first_untimed_line, hole_bytes;
    bool unterminated, may_be_endless;
    /* What the index says of the line in hand. */
    bool is_plain;
    const struct vms_opened_line *opened;
    bool goes_on;                 /* A line has been handed on from the envelope in hand. */
    struct vms_buffer unfinished; /* The start of a line whose end has not been fed yet. */
    struct level levels[MOST_CONTAINERS];
    struct vms_line_index index; /* For bytes that come without one. */
};

struct vms_lines *vms_lines_new(const struct vms_field_names *names, vms_line_handler *handle,
                                void *context) {
    struct vms_lines *lines = calloc(1, sizeof *lines);
    if (lines) {
        lines->names = names;
        lines->order = (struct vms_order){.handle = handle, .context = context};
        for (int depth = 0; depth < MOST_CONTAINERS; depth++)
            lines->levels[depth].unwrapper.names = names;
        lines->number = 1;
    }
    return lines;
}

static bool refuse_length(const struct vms_lines *lines) {
    return vms_fail(lines->err, VMS_ERR_NOT_TEXT,
                    "line %lld is longer than the limit of %d MB; is this a text log?",
                    (long long)lines->number, (int)(VMS_MAX_LINE_BYTES / VMS_MB));
}

static bool extend(const struct vms_lines *lines, struct vms_buffer *line, struct vms_span more) {
    if (line->count + more.len > VMS_MAX_LINE_BYTES)
        return refuse_length(lines);
    return vms_buffer_add(line, more) || vms_fail_memory(lines->err);
}

/* Skips what follows an ESC: "[36m", "]0;title\a", "(B", or one character. */
static void skip_sequence(struct vms_span *text) {
    if (vms_take(text, "[")) {
        while (text->len && text->at[0] >= 0x20 && text->at[0] < 0x40)
            vms_skip(text, 1);
    } else if (vms_take(text, "]")) {
        while (text->len && text->at[0] != '\a' && text->at[0] != ESCAPE)
            vms_skip(text, 1);
        vms_take(text, "\x1b");
    } else {
        vms_take(text, "(");
    }
    vms_skip(text, text->len > 0);
}

/* Drops colour codes, and turns the no-break spaces of text copied from a web page back into spaces. */
static bool make_plain(const struct vms_lines *lines, struct vms_buffer *plain, struct vms_span *text) {
    struct vms_span rest = *text;
    if (!vms_find_char(rest, ESCAPE) && !vms_find_char(rest, NO_BREAK_SPACE[0]))
        return true;
    plain->count = 0;
    if (!VMS_RESERVE(*plain, rest.len))
        return vms_fail_memory(lines->err);
    while (rest.len) {
        if (vms_take(&rest, "\x1b")) {
            skip_sequence(&rest);
        } else if (vms_take(&rest, NO_BREAK_SPACE)) {
            plain->items[plain->count++] = ' ';
        } else {
            plain->items[plain->count++] = rest.at[0];
            vms_skip(&rest, 1);
        }
    }
    *text = vms_buffer_span(plain);
    return true;
}

static bool hand_on(struct vms_lines *lines, struct vms_span text, const struct vms_envelope *envelope) {
    struct vms_line line = {.text = vms_trim_end(text),
                            .origin = {envelope->origin, envelope->origin_len},
                            .arrival = envelope->arrival,
                            .number = lines->number,
                            .unterminated = lines->unterminated};
    if (!line.text.len)
        return true;
    line.is_stranger = lines->opened && lines->opened->stranger.at == line.text.at &&
                       lines->opened->stranger.len == line.text.len;
    if (vms_order_lets_pass(&lines->order, &line))
        return lines->order.handle(lines->order.context, &line);
    bool goes_on = lines->goes_on;
    lines->goes_on = true;
    return vms_order_add(&lines->order, &line, goes_on, lines->err);
}

/* A carriage return starts the terminal's line afresh, as after a progress bar. Where it is the file's line
 * ending, what follows has a prefix of its own. */
static bool hand_on_parts(struct vms_lines *lines, struct level *level, struct vms_span text,
                          struct vms_envelope *envelope) {
    for (bool is_first = true, is_last = false; !is_last; is_first = false) {
        struct vms_span part = text;
        is_last = !vms_take_through(&text, "\r", &part);
        if (!is_first && part.len && level == lines->levels) {
            struct vms_envelope own = {0};
            struct vms_span inner = part;
            if (!vms_unwrap(&level->unwrapper, &inner, &own) && (own.origin_len || own.arrival.kind)) {
                *envelope = own;
                part = inner;
                lines->goes_on = false;
            }
        }
        if (!hand_on(lines, part, envelope))
            return false;
    }
    return true;
}

static bool open_line(struct vms_lines *lines, int depth, struct vms_span text, struct vms_envelope envelope);

/* What a container held: any number of lines. */
static bool open_content(struct vms_lines *lines, int depth, struct vms_span text,
                         struct vms_envelope envelope) {
    envelope.splits_lines = false;
    for (struct vms_span line; vms_take_through(&text, "\n", &line);)
        if (!open_line(lines, depth + 1, line, envelope))
            return false;
    return open_line(lines, depth + 1, text, envelope);
}

static bool open_pieces(struct vms_lines *lines, int depth, struct pieces *pieces) {
    struct vms_span text = vms_buffer_span(&pieces->text);
    pieces->text.count = 0;
    return open_content(lines, depth, text, pieces->envelope);
}

static bool open_line(struct vms_lines *lines, int depth, struct vms_span text,
                      struct vms_envelope envelope) {
    if (depth == MOST_CONTAINERS || !text.len)
        return hand_on(lines, text, &envelope);
    struct level *level = &lines->levels[depth];
    bool is_plain = lines->is_plain && !depth;
    if (!is_plain && !make_plain(lines, &level->plain, &text))
        return false;
    const struct vms_opened_line *opened = depth ? NULL : lines->opened;
    if (opened) {
        text = opened->text;
        envelope = opened->envelope;
    }
    if (!(opened ? opened->was_container : vms_unwrap(&level->unwrapper, &text, &envelope)))
        return is_plain ? hand_on(lines, text, &envelope) : hand_on_parts(lines, level, text, &envelope);
    struct pieces *pieces = &level->pieces[envelope.on_stderr];
    if (!envelope.splits_lines || (!envelope.is_partial && !pieces->text.count))
        return open_content(lines, depth, text, envelope);
    if (envelope.is_partial) /* The file's line ending, not the program's. */
        vms_cut(&text, "\r");
    pieces->envelope = envelope;
    return extend(lines, &pieces->text, text) && (envelope.is_partial || open_pieces(lines, depth, pieces));
}

static bool take_line(struct vms_lines *lines, struct vms_span text, bool is_plain,
                      const struct vms_opened_line *opened) {
    if (text.len > VMS_MAX_LINE_BYTES)
        return refuse_length(lines);
    lines->goes_on = false;
    lines->is_plain = is_plain;
    lines->opened = opened;
    bool taken = open_line(lines, 0, text, (struct vms_envelope){0});
    lines->is_plain = false;
    lines->opened = NULL;
    lines->number++;
    return taken;
}

static bool take_unfinished(struct vms_lines *lines) {
    struct vms_span text = vms_buffer_span(&lines->unfinished);
    lines->unfinished.count = 0;
    return take_line(lines, text, false, NULL);
}

/* Rotation by truncating leaves a hole of any size, which reads as NULs, before the next line. */
static struct vms_span without_hole(const struct vms_lines *lines, struct vms_span text) {
    while (!lines->unfinished.count && text.len && text.at[0] == '\0')
        vms_skip(&text, 1);
    return text;
}

VMS_INLINE bool can_skip_opening(const struct vms_lines *lines) {
    return !lines->unfinished.count && !lines->order.held.count &&
           !lines->levels->unwrapper.history.is_shared;
}

/* Hands on the lines that the index lists, and moves past them. A bare line goes straight to the reader:
 * opening it like the others takes 38% more instructions on G1's log. */
static bool take_indexed(struct vms_lines *lines, struct vms_span *bytes,
                         const struct vms_line_index *index) {
    if (!index->count)
        return true;
    struct vms_line_batch batch = {
        .line = {.origin = {"", 0}, .previewer = index->previewer, .batch = &batch},
        .bytes = bytes->at,
        .last = &index->ends[index->count - 1]};
    size_t start = 0;
    bool is_clear = can_skip_opening(lines);
    for (const struct vms_line_end *end = index->ends; end <= batch.last; start = end++->at + 1) {
        if (end->bare_len && is_clear) {
            vms_batch_move_to(&batch, start, end);
            batch.line.number = lines->number;
            bool goes_on = lines->order.handle(lines->order.context, &batch.line);
            lines->number = batch.line.number + 1;
            if (!goes_on)
                return false;
            end = batch.end;
            continue;
        }
        struct vms_span text = without_hole(lines, vms_span_between(bytes->at + start, bytes->at + end->at));
        bool is_opened = end->preview && !end->bare_len &&
                         vms_same_history(&index->history, &lines->levels->unwrapper.history);
        if (lines->unfinished.count ? !extend(lines, &lines->unfinished, text) || !take_unfinished(lines)
                                    : !take_line(lines, text, end->is_plain, is_opened ? end->preview : NULL))
            return false;
        is_clear = can_skip_opening(lines);
    }
    vms_skip(bytes, start);
    return true;
}

static bool take_entry(void *context, const struct vms_fields *entry, int64_t line) {
    struct vms_lines *lines = context;
    struct vms_envelope envelope = {0};
    vms_envelope_add_entry(&envelope, entry);
    struct vms_span message = vms_fields_text(entry, VMS_MESSAGE_FIELD);
    if (entry->time.kind == VMS_STAMP_NONE && vms_trim(message).len > 1 && !lines->first_untimed_line)
        lines->first_untimed_line = line;
    lines->number = line;
    lines->goes_on = false;
    return open_content(lines, -1, message, envelope);
}

static bool is_in_export(const struct vms_lines *lines) {
    return lines->export.state && !lines->export.has_ended;
}

/* Leaves in `bytes` what follows the export's end. */
static bool feed_export(struct vms_lines *lines, struct vms_span *bytes) {
    struct vms_export *export = &lines->export;
    while (bytes->len && !export->has_ended) {
        const char *newline = vms_find_char(*bytes, '\n');
        struct vms_span line = newline ? vms_span_between(bytes->at, newline + 1) : *bytes;
        if (!export->form->feed(export, &line, lines->err))
            return false;
        *bytes = vms_span_between(line.at, vms_span_end(*bytes));
        export->line += newline && !line.len;
    }
    lines->number = export->line;
    if (!export->has_ended)
        return true;
    bool flushed = vms_order_flush(&lines->order, lines->err);
    lines->order.arrangement.is_export = false;
    return flushed;
}

static bool is_hole(const struct vms_lines *lines, struct vms_span bytes) {
    return !lines->unfinished.count && bytes.len && !*bytes.at &&
           memcmp(bytes.at, bytes.at + 1, bytes.len - 1) == 0;
}

bool vms_lines_feed(struct vms_lines *lines, struct vms_span bytes, const struct vms_line_index *index,
                    struct vms_error *err) {
    lines->err = err;
    if (is_in_export(lines)) {
        index = NULL;
        if (!feed_export(lines, &bytes))
            return false;
    }
    if (is_hole(lines, bytes)) {
        lines->hole_bytes += (int64_t)bytes.len;
        return !lines->may_be_endless || lines->hole_bytes <= VMS_MAX_PIPED_HOLE_BYTES ||
               refuse_length(lines);
    }
    lines->hole_bytes = 0;
    if (index && !take_indexed(lines, &bytes, index))
        return false;
    for (bool more = !index || index->count == VMS_INDEXED_LINES; more; more = lines->index.count > 0) {
        bytes = without_hole(lines, bytes);
        vms_index_lines(bytes, &lines->index);
        if (!take_indexed(lines, &bytes, &lines->index))
            return false;
    }
    return extend(lines, &lines->unfinished, without_hole(lines, bytes));
}

bool vms_lines_begin_file(struct vms_lines *lines, struct vms_span head, bool may_be_endless,
                          struct vms_error *err) {
    lines->may_be_endless = may_be_endless;
    struct vms_span rest = head;
    const struct vms_export_form *form = vms_find_export(lines->names, &rest);
    if (!form)
        return vms_lines_feed(lines, head, NULL, err);
    if (!vms_lines_feed(lines, vms_span_between(head.at, rest.at), NULL, err) || !vms_lines_flush(lines, err))
        return false;
    lines->export = (struct vms_export){
        .form = form, .names = lines->names, .handle = take_entry, .context = lines, .line = lines->number};
    lines->export.has_ended = !form->start(&lines->export, rest, err);
    lines->order.arrangement.is_export = true;
    return !lines->export.has_ended && vms_lines_feed(lines, rest, NULL, err);
}

void vms_lines_plan_previews(const struct vms_lines *lines, struct vms_preview_plan *plan) {
    plan->names = is_in_export(lines) ? NULL : lines->names;
    plan->history = lines->levels->unwrapper.history;
}

bool vms_lines_flush(struct vms_lines *lines, struct vms_error *err) {
    return vms_order_flush(&lines->order, err);
}

bool vms_lines_end_file(struct vms_lines *lines, struct vms_lines_report *report, struct vms_error *err) {
    lines->err = err;
    lines->unterminated = true;
    bool taken = is_in_export(lines) ? lines->export.form->end(&lines->export, err)
                                     : !lines->unfinished.count || take_unfinished(lines);
    lines->number--;
    for (int depth = 0; depth < MOST_CONTAINERS; depth++)
        for (size_t i = 0; i < VMS_COUNT(lines->levels[depth].pieces); i++)
            taken = taken && open_pieces(lines, depth, &lines->levels[depth].pieces[i]);
    taken = taken && vms_lines_flush(lines, err);
    *report = (struct vms_lines_report){.is_mostly_stamped = lines->export.state ||
                                                             lines->order.stamped_lines > lines->number / 4,
                                        .arrangement = lines->order.arrangement,
                                        .lost_entries = lines->export.lost,
                                        .first_lost_line = lines->export.first_lost_line,
                                        .first_problem = lines->export.first_problem,
                                        .first_untimed_line = lines->first_untimed_line};
    vms_export_free(&lines->export);
    vms_order_free(&lines->order);
    lines->order = (struct vms_order){.handle = lines->order.handle, .context = lines->order.context};
    lines->first_untimed_line = 0;
    lines->unterminated = false;
    lines->number = 1;
    return taken;
}

size_t vms_lines_held_bytes(const struct vms_lines *lines) {
    return lines->unfinished.count + vms_order_held_bytes(&lines->order);
}

void vms_lines_free(struct vms_lines *lines) {
    if (!lines)
        return;
    for (struct level *level = lines->levels; level < lines->levels + MOST_CONTAINERS; level++) {
        free(level->plain.items);
        vms_unwrapper_free(&level->unwrapper);
        for (size_t i = 0; i < VMS_COUNT(level->pieces); i++)
            free(level->pieces[i].text.items);
    }
    vms_order_free(&lines->order);
    vms_export_free(&lines->export);
    free(lines->unfinished.items);
    free(lines);
}
