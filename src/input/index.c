#include "input/index.h"

#include "base/limits.h"

_Static_assert(VMS_MAX_LINE_BYTES < 1 << 30, "a line's length must fit its field");

/* A carriage return, an escape, and the start of a no-break space. */
static const char odd_bytes[] = {'\r', '\x1b', '\xc2'};

/* Where each of those next occurs, or the end; and the nearest of them. */
struct odd_places {
    const char *each[VMS_COUNT(odd_bytes)], *nearest;
};

/* Moves on those that come before `rest`. */
static void find_odd_bytes(struct odd_places *places, struct vms_span rest) {
    places->nearest = vms_span_end(rest);
    for (size_t i = 0; i < VMS_COUNT(odd_bytes); i++) {
        const char **place = &places->each[i];
        if ((!*place || *place < rest.at) && !(*place = vms_find_char(rest, odd_bytes[i])))
            *place = vms_span_end(rest);
        places->nearest = *place < places->nearest ? *place : places->nearest;
    }
}

void vms_index_lines(struct vms_span bytes, struct vms_line_index *index) {
    struct vms_span rest = {bytes.at, (size_t)vms_min((int64_t)bytes.len, VMS_MAX_LINE_BYTES)}, text;
    struct odd_places odd = {0};
    find_odd_bytes(&odd, rest);
    size_t count = 0;
    for (; count < VMS_INDEXED_LINES && vms_take_through(&rest, "\n", &text); count++) {
        bool is_plain = odd.nearest >= rest.at;
        if (!is_plain) {
            is_plain = odd.nearest + 1 == vms_span_end(text) && *odd.nearest == '\r';
            find_odd_bytes(&odd, rest);
        }
        bool is_bare = is_plain && text.len && text.at[0] != '\0' && !vms_may_have_envelope(text) &&
                       !vms_may_start_with_seconds(text);
        index->ends[count] = (struct vms_line_end){.at = (uint32_t)(vms_span_end(text) - bytes.at),
                                                   .bare_len = is_bare ? (uint32_t)vms_trim_end(text).len : 0,
                                                   .is_plain = is_plain};
    }
    index->count = count;
    index->previewer = NULL;
}

static bool is_stranger(const struct vms_preview_plan *plan, struct vms_span text) {
    for (size_t i = 0; i < plan->recogniser_count; i++)
        if (plan->recognisers[i](text))
            return false;
    return plan->recogniser_count > 0;
}

/* What is left for a block's previews. */
struct space {
    char *at, *end;
};

static bool has_room(const struct space *space, size_t size) {
    return size <= (size_t)(space->end - space->at);
}

static void *keep(struct space *space, size_t size) {
    const size_t align = _Alignof(struct vms_opened_line);
    void *kept = space->at;
    space->at += (size + align - 1) / align * align;
    return kept;
}

/* NULL if there is no room, or if the line changes how later ones are read. */
static const struct vms_opened_line *open_line(const struct vms_preview_plan *plan,
                                               struct vms_unwrapper *unwrapper, struct vms_span line,
                                               struct space *space) {
    if (!has_room(space, sizeof(struct vms_opened_line)))
        return NULL;
    struct vms_opened_line *opened = keep(space, sizeof *opened);
    *opened = (struct vms_opened_line){.text = line};
    unwrapper->history = plan->history;
    opened->was_container = vms_unwrap(unwrapper, &opened->text, &opened->envelope);
    if (!vms_same_history(&unwrapper->history, &plan->history))
        return NULL;
    if ((uintptr_t)opened->text.at - (uintptr_t)line.at > line.len) { /* It lies in the unwrapper. */
        if (!has_room(space, opened->text.len))
            return NULL;
        char *copy = keep(space, opened->text.len);
        opened->text = vms_span_between(copy, vms_copy_span(copy, opened->text));
    }
    struct vms_span inside = opened->text;
    vms_cut(&inside, "\n");
    inside = vms_trim_end(inside);
    if (inside.len && is_stranger(plan, inside))
        opened->stranger = inside;
    return opened;
}

void vms_preview_lines(const struct vms_preview_plan *plan, struct vms_span bytes,
                       struct vms_line_index *index, char *room) {
    const struct vms_previewer *previewer = index->previewer = plan->previewer;
    struct space space = {room, room + VMS_PREVIEW_BYTES};
    struct vms_unwrapper unwrapper = {.names = plan->names};
    index->history = plan->history;
    for (size_t i = 0, start = 0; i < index->count; start = index->ends[i++].at + 1) {
        struct vms_line_end *line = &index->ends[i];
        struct vms_span text = {bytes.at + start, line->bare_len};
        if (text.len) {
            if (previewer && has_room(&space, previewer->size) && previewer->preview(text, space.at))
                line->preview = keep(&space, previewer->size);
            else if (is_stranger(plan, text))
                line->is_stranger = true;
        } else if (plan->names && line->is_plain && line->at > start && *text.at != '\0') {
            line->preview = open_line(plan, &unwrapper, (struct vms_span){text.at, line->at - start}, &space);
        }
    }
    vms_unwrapper_free(&unwrapper);
}
