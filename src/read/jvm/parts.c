#include "read/jvm/parts.h"

#include "read/jvm/decorations.h"

enum {
    LONGEST_BRACKETS = 400, /* Every decorator at once takes about 170. */
    GENERATION_LENGTH = sizeof "y: " - 1,
};

static size_t brackets_length(struct vms_span text) {
    struct vms_span rest = text;
    while (vms_peek(rest) == '[' && vms_take_through(&rest, "]", NULL)) {
    }
    return text.len - rest.len;
}

VMS_INLINE struct vms_jvm_parts split_from_start(struct vms_span text) {
    struct vms_jvm_parts parts = {.brackets = {text.at, brackets_length(text)}, .message.id = VMS_ABSENT};
    vms_skip(&text, parts.brackets.len);
    vms_take(&text, " ");
    parts.message.text = text;
    int64_t id;
    if (vms_take(&text, "GC(") && vms_take_int(&text, &id) && vms_take(&text, ")")) {
        vms_take(&text, " ");
        parts.message.id = id;
        vms_jvm_set_message(&parts.message, text);
    }
    return parts;
}

/* The start of the decorations that end at `end`; or `end`, if there are none. */
static const char *back_over_decorations(const char *line, const char *end) {
    const char *start = end;
    struct vms_jvm_decorations decorations;
    while (start > line && start[-1] == ']') {
        const char *open = vms_find_last_char(vms_span_between(line, start), '[');
        if (!open || end - open > LONGEST_BRACKETS ||
            !vms_jvm_read_decorations(vms_span_between(open, end), &decorations))
            break;
        start = open;
    }
    return start;
}

static bool split_at_id(struct vms_span text, struct vms_jvm_parts *parts) {
    const char *id = vms_find(text, "GC(");
    if (!id)
        return false;
    const char *end = id > text.at && id[-1] == ' ' ? id - 1 : id;
    *parts = split_from_start(vms_span_between(back_over_decorations(text.at, end), vms_span_end(text)));
    return vms_known(parts->message.id) &&
           (parts->brackets.len || vms_starts_with(parts->message.text, "Pause ") ||
            vms_jvm_zgc.claims(parts->message.text));
}

static bool split_at_tags(struct vms_span text, struct vms_jvm_parts *parts) {
    const char *tags = vms_find(text, "][gc");
    tags = tags ? tags : vms_find(text, "][safepoint");
    if (!tags)
        return false;
    *parts = split_from_start(vms_span_between(back_over_decorations(text.at, tags + 1), vms_span_end(text)));
    return true;
}

/* The JVM's line that follows other output; or else `whole`. */
static struct vms_jvm_parts split_glued(struct vms_jvm_parts whole) {
    struct vms_jvm_parts glued;
    return split_at_id(whole.message.text, &glued) || split_at_tags(whole.message.text, &glued) ? glued
                                                                                                : whole;
}

struct vms_jvm_parts vms_jvm_split(struct vms_span text) {
    vms_skip_spaces(&text);
    struct vms_jvm_parts parts = split_from_start(text);
    return vms_known(parts.message.id) ? parts : split_glued(parts);
}

void vms_jvm_remember_layout(struct vms_jvm_layout *layout, const struct vms_jvm_parts *parts) {
    const char *message = parts->message.text.at - (parts->message.generation ? GENERATION_LENGTH : 0);
    size_t length = (size_t)(message - vms_span_end(parts->brackets)) + 1;
    layout->brackets_length = 0;
    if (parts->brackets.len && length >= sizeof layout->head && length <= 2 * sizeof layout->head &&
        message[-1] == ' ')
        *layout = (struct vms_jvm_layout){
            .brackets_length = parts->brackets.len,
            .message_at = (size_t)(message - parts->brackets.at),
            .id = parts->message.id,
            .head = vms_eight_bytes(message - length),
            .tail = vms_eight_bytes(message - sizeof layout->tail),
        };
}
