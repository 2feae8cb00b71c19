#include "input/index.h"

#include "base/limits.h"
#include "input/envelope.h"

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
        bool is_bare = is_plain && text.len && text.at[0] != '\0' && !vms_may_have_envelope(text);
        index->ends[count] = (struct vms_line_end){.at = (uint32_t)(vms_span_end(text) - bytes.at),
                                                   .bare_len = is_bare ? (uint32_t)vms_trim_end(text).len : 0,
                                                   .is_plain = is_plain};
    }
    index->count = count;
    index->previewer = NULL;
    index->preview_count = 0;
}

static bool is_stranger(const struct vms_preview_plan *plan, struct vms_span text) {
    for (size_t i = 0; i < plan->recogniser_count; i++)
        if (plan->recognisers[i](text))
            return false;
    return true;
}

void vms_preview_lines(const struct vms_preview_plan *plan, struct vms_span bytes,
                       struct vms_line_index *index, char *space) {
    const struct vms_previewer *previewer = plan->previewer;
    size_t previewed = previewer ? (size_t)vms_min(index->count, VMS_PREVIEW_BYTES / previewer->size) : 0;
    size_t count = plan->recogniser_count ? index->count : previewed;
    for (size_t i = 0, start = 0; i < count; start = index->ends[i++].at + 1) {
        struct vms_span text = {bytes.at + start, index->ends[i].bare_len};
        if (text.len && i < previewed)
            previewer->preview(text, space + i * previewer->size);
        if (text.len && plan->recogniser_count)
            index->ends[i].is_stranger = is_stranger(plan, text);
    }
    index->previewer = previewer;
    index->previews = space;
    index->preview_count = previewed;
}
