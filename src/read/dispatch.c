#include "read/dispatch.h"

#include "base/json.h"
#include "base/limits.h"
#include "read/registry.h"
#include "read/signatures.h"

#include <assert.h>
#include <stdlib.h>

/* How many of the lines that readers leave are searched for the signs of another format. More would slow a
 * log that is mostly the program's own output, so it takes the want of any record to go on to the second. */
enum {
    LINES_ALWAYS_SEARCHED = 100,
    MOST_LINES_SEARCHED = 20000
};

/* With fewer foreign lines than one in this many, showing them to every reader takes little of the time. */
enum {
    LINES_PER_FOREIGN = 16
};

static enum vms_turn turn_of(const struct vms_dispatch *dispatch, const struct vms_format *format) {
    unsigned first_wanted = dispatch->wanted & -dispatch->wanted;
    return format->models & first_wanted ? VMS_FIRST_TURN : VMS_SECOND_TURN;
}

void vms_dispatch_start(struct vms_dispatch *dispatch) {
    dispatch->wanted = vms_models_or_timeline(dispatch->sink.options->wanted);
    const char *forced = dispatch->sink.options->format;
    for (const struct vms_runtime *const *runtime = vms_runtimes; *runtime; runtime++) {
        for (const struct vms_reader *const *reader = (*runtime)->readers; reader && *reader; reader++) {
            assert(dispatch->format_count < VMS_MOST_FORMATS);
            if (!forced || strcmp(forced, (*reader)->name) == 0)
                dispatch->formats[dispatch->format_count++] =
                    (struct vms_format){*reader, *runtime, vms_models_or_timeline((*reader)->models)};
        }
    }
    for (size_t i = 0; i < dispatch->format_count; i++) {
        const struct vms_format *format = &dispatch->formats[i];
        if (format->reader->take_line &&
            format->models & (dispatch->wanted | dispatch->sink.options->noticed))
            dispatch->line_formats[turn_of(dispatch, format)] |= UINT32_C(1) << i;
    }
    dispatch->bare.name = vms_span_of("");
    dispatch->current = &dispatch->bare;
    dispatch->sink.origin = "";
}

/* Notes that the input holds the format's models, and returns whether any is wanted. Looking on for the
 * unwanted would cost a tenth more instructions on a log that is mostly the program's own output. */
static bool notice(struct vms_dispatch *dispatch, const struct vms_format *format) {
    dispatch->sink.models->seen |= format->models;
    for (size_t i = 0; i < dispatch->format_count; i++)
        if (!(dispatch->formats[i].models & dispatch->wanted))
            dispatch->line_formats[VMS_SECOND_TURN] &= ~(UINT32_C(1) << i);
    return format->models & dispatch->wanted;
}

static void *wake(struct vms_dispatch *dispatch, struct vms_origin *origin, const struct vms_format *format) {
    if (format->models & dispatch->wanted & ~(unsigned)VMS_TIMELINE &&
        vms_sink_must_wait_turn(&dispatch->sink))
        return NULL;
    enum vms_turn turn = turn_of(dispatch, format);
    struct vms_awake awake = {format, calloc(1, format->reader->state_size + 1)};
    if (!awake.state || !VMS_PUSH(origin->readers[turn], awake)) {
        free(awake.state);
        vms_sink_out_of_memory(&dispatch->sink);
        return NULL;
    }
    origin->woken |= UINT32_C(1) << (format - dispatch->formats);
    return awake.state;
}

void *vms_dispatch_wake(struct vms_dispatch *dispatch, const struct vms_format *format) {
    return notice(dispatch, format) ? wake(dispatch, &dispatch->bare, format) : NULL;
}

/* An origin is added only when a reader wakes for it: a journal names thousands that have no collector. */
static struct vms_origin *add_origin(struct vms_dispatch *dispatch, struct vms_span name) {
    if (dispatch->origins.count >= VMS_MAX_STREAMS) {
        vms_sink_refuse(&dispatch->sink, "more than the limit of %d streams", VMS_MAX_STREAMS);
        return NULL;
    }
    uint32_t number = vms_names_add(&dispatch->origin_names, name);
    struct vms_origin origin = {.name = vms_names_text(&dispatch->origin_names, number)};
    if (!number || !VMS_PUSH(dispatch->origins, origin)) {
        vms_sink_out_of_memory(&dispatch->sink);
        return NULL;
    }
    return dispatch->current = &dispatch->origins.items[number - 1];
}

VMS_INLINE struct vms_origin *find_origin(struct vms_dispatch *dispatch, struct vms_span name) {
    if (vms_span_equal(dispatch->current->name, name))
        return dispatch->current;
    uint32_t number = vms_names_find(&dispatch->origin_names, name);
    if (name.len && !number)
        return NULL;
    return dispatch->current = number ? &dispatch->origins.items[number - 1] : &dispatch->bare;
}

VMS_INLINE bool offer(struct vms_sink *sink, struct vms_origin *origin, enum vms_turn turn, size_t index,
                      const struct vms_line *line) {
    struct vms_awake *readers = origin->readers[turn].items, awake = readers[index];
    sink->format = awake.format;
    sink->origin = origin->name.at;
    if (!awake.format->reader->take_line || !awake.format->reader->take_line(awake.state, line, sink))
        return false;
    if (index) {
        memmove(readers + 1, readers, index * sizeof awake);
        readers[0] = awake;
    }
    return true;
}

/* Readers see through a prefix, but not through JSON's escapes, and nothing then puts the lines in order. */
static void warn_if_in_field(struct vms_sink *sink, const struct vms_reader *reader,
                             const struct vms_line *line) {
    struct vms_span rest = line->text, key = {"", 0}, between, text;
    while (vms_take_through(&rest, "\"", &between) && vms_take_through(&rest, "\"", &text)) {
        if (vms_span_is(vms_trim(between), ":") && text.len && reader->recognises_line(text)) {
            vms_sink_warn(
                sink, vms_sink_place(sink, line->number),
                "this record is inside a JSON field that is not a usual one, so records may be lost "
                "or out of order; give --message-field %.*s",
                (int)vms_min((int64_t)key.len, VMS_MAX_NAME_BYTES), key.at);
            return;
        }
        key = text;
    }
}

/* Offers the line to the turn's awake readers from `first` on, and then to its others. */
VMS_INLINE bool offer_in_turn(struct vms_dispatch *dispatch, enum vms_turn turn, size_t first,
                              const struct vms_line *line) {
    struct vms_origin *origin = find_origin(dispatch, line->origin);
    for (size_t i = first; origin && i < origin->readers[turn].count; i++)
        if (offer(&dispatch->sink, origin, turn, i, line))
            return true;
    if (line->is_stranger)
        return false;
    bool forced = vms_sink_is_forced(&dispatch->sink);
    for (uint32_t left = dispatch->line_formats[turn] & ~(origin ? origin->woken : 0); left;
         left &= left - 1) {
        size_t i = (size_t)__builtin_ctz(left);
        const struct vms_reader *reader = dispatch->formats[i].reader;
        if (!forced && !(reader->recognises_line && reader->recognises_line(line->text)))
            continue;
        if (!notice(dispatch, &dispatch->formats[i]))
            continue;
        if ((!origin && !(origin = add_origin(dispatch, line->origin))) ||
            !wake(dispatch, origin, &dispatch->formats[i]))
            return false;
        dispatch->sink.format = &dispatch->formats[i];
        if (!forced)
            warn_if_in_field(&dispatch->sink, reader, line);
        vms_name_unread_format(&dispatch->sink,
                               line); /* Elasticsearch's "[gc][71] " wakes the JVM's reader. */
        if (offer(&dispatch->sink, origin, turn, origin->readers[turn].count - 1, line))
            return true;
    }
    return false;
}

__attribute__((noinline)) static void offer_further(struct vms_dispatch *dispatch,
                                                    const struct vms_line *line, size_t first) {
    if (offer_in_turn(dispatch, VMS_FIRST_TURN, first, line))
        return;
    if (dispatch->sink.foreign_lines++ <
        (dispatch->sink.has_events ? LINES_ALWAYS_SEARCHED : MOST_LINES_SEARCHED))
        vms_name_unread_format(&dispatch->sink, line);
    if (dispatch->line_formats[VMS_SECOND_TURN])
        offer_in_turn(dispatch, VMS_SECOND_TURN, 0, line);
}

/* The reader may go on through the line's batch, which moves `line` along. Returns false if it does not take
 * the line that it has come to. */
VMS_INLINE bool offer_to_last_taker(struct vms_dispatch *dispatch, const struct vms_line *line) {
    struct vms_sink *sink = &dispatch->sink;
    const struct vms_awake *last = dispatch->bare.readers[VMS_FIRST_TURN].items;
    if (!offer(sink, &dispatch->bare, VMS_FIRST_TURN, 0, line))
        return false;
    if (!line->batch || !last->format->reader->take_batch)
        return true;
    int64_t first = line->number;
    bool has_taken_all = last->format->reader->take_batch(last->state, line->batch, sink, &sink->failed);
    dispatch->lines += line->number - first;
    return has_taken_all;
}

bool vms_dispatch_line(void *context, const struct vms_line *line) {
    struct vms_dispatch *dispatch = context;
    dispatch->lines++;
    /* Without trying the last taker here, SpiderMonkey's timer takes 8% more instructions. */
    bool is_usual = !line->origin.len && dispatch->bare.readers[VMS_FIRST_TURN].count;
    if (!is_usual || !offer_to_last_taker(dispatch, line))
        offer_further(dispatch, line, is_usual);
    return !dispatch->sink.failed && !dispatch->sink.file_stopped;
}

static const struct vms_reader *last_taker(const struct vms_origin *origin) {
    return origin->readers[VMS_FIRST_TURN].count ? origin->readers[VMS_FIRST_TURN].items->format->reader
                                                 : NULL;
}

void vms_dispatch_plan_previews(const struct vms_dispatch *dispatch, struct vms_preview_plan *plan) {
    const struct vms_reader *last = last_taker(dispatch->current);
    plan->previewer = last ? last->previewer : NULL;
    plan->recogniser_count = 0;
    if (dispatch->sink.foreign_lines <= dispatch->lines / LINES_PER_FOREIGN ||
        vms_sink_is_forced(&dispatch->sink))
        return;
    if (last && last->recognises_line)
        plan->recognisers[plan->recogniser_count++] = last->recognises_line;
    /* No format is ever added to these. */
    uint32_t offered = dispatch->line_formats[VMS_FIRST_TURN] | dispatch->line_formats[VMS_SECOND_TURN];
    for (size_t i = 0; i < dispatch->format_count; i++) {
        const struct vms_reader *reader = dispatch->formats[i].reader;
        if (offered >> i & 1 && reader != last && reader->recognises_line)
            plan->recognisers[plan->recogniser_count++] = reader->recognises_line;
    }
}

static void finish_origin(struct vms_sink *sink, struct vms_origin *origin) {
    sink->origin = origin->name.at;
    for (size_t turn = 0; turn < VMS_TURNS; turn++) {
        for (size_t i = 0; i < origin->readers[turn].count; i++) {
            struct vms_awake awake = origin->readers[turn].items[i];
            sink->format = awake.format;
            if (awake.format->reader->finish)
                awake.format->reader->finish(awake.state, sink);
            free(awake.state);
        }
        free(origin->readers[turn].items);
    }
}

void vms_dispatch_finish(struct vms_dispatch *dispatch) {
    finish_origin(&dispatch->sink, &dispatch->bare);
    for (size_t i = 0; i < dispatch->origins.count; i++)
        finish_origin(&dispatch->sink, &dispatch->origins.items[i]);
    free(dispatch->origins.items);
    vms_names_free(&dispatch->origin_names);
    vms_json_parser_free(dispatch->sink.json);
}
