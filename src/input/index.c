#include "input/index.h"

#include "base/limits.h"

_Static_assert(VMS_MAX_LINE_BYTES < 1 << 30, "a line's length must fit its field");

enum {
    STEP_BYTES = 64
};

static const char NO_BREAK_START = '\xc2'; /* Of a no-break space in UTF-8. */

/* Those that keep a line from being plain. */
VMS_INLINE bool is_odd(char byte) {
    return byte == '\r' || byte == '\x1b' || byte == NO_BREAK_START;
}

/* `odd` is the line's first such byte, or NULL. */
VMS_INLINE struct vms_line_end end_of(struct vms_span text, const char *odd, size_t at) {
    bool is_plain = !odd || (*odd == '\r' && odd + 1 == vms_span_end(text));
    bool is_bare = is_plain && text.len && text.at[0] != '\0' && !vms_may_have_envelope(text) &&
                   !vms_may_start_with_seconds(text);
    return (struct vms_line_end){
        .at = (uint32_t)at, .bare_len = is_bare ? (uint32_t)vms_trim_end(text).len : 0, .is_plain = is_plain};
}

static uint64_t unusual_among_last(const char *at, size_t len) {
    char padded[STEP_BYTES];
    memset(padded, ' ', sizeof padded);
    memcpy(padded, at, len);
    return vms_control_bytes(padded, NO_BREAK_START);
}

static size_t find_ends(struct vms_span bytes, struct vms_line_end *ends) {
    const char *start = bytes.at, *odd = NULL;
    size_t count = 0;
    for (size_t done = 0; done < bytes.len; done += STEP_BYTES) {
        uint64_t unusual = bytes.len - done >= STEP_BYTES
                               ? vms_control_bytes(bytes.at + done, NO_BREAK_START)
                               : unusual_among_last(bytes.at + done, bytes.len - done);
        for (; unusual; unusual &= unusual - 1) {
            size_t at = done + (unsigned)__builtin_ctzll(unusual);
            if (bytes.at[at] != '\n') {
                if (!odd && is_odd(bytes.at[at]))
                    odd = bytes.at + at;
                continue;
            }
            ends[count] = end_of(vms_span_between(start, bytes.at + at), odd, at);
            if (++count == VMS_INDEXED_LINES)
                return count;
            start = bytes.at + at + 1;
            odd = NULL;
        }
    }
    return count;
}

void vms_index_lines(struct vms_span bytes, struct vms_line_index *index) {
    bytes.len = (size_t)vms_min((int64_t)bytes.len, VMS_MAX_LINE_BYTES);
    index->count = find_ends(bytes, index->ends);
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
