#include "read/jvm/phase_lines.h"

#include "read/jvm/decorations.h"
#include "read/jvm/figures.h"

enum {
    MOST_LINES = 2048,
    MOST_LINE_BYTES = 370, /* A row of workers' times under every decorator. */
};

struct vms_jvm_phase_line {
    int64_t id;
    uint16_t brackets_length, message_at, length;
    char text[MOST_LINE_BYTES];
};

void vms_jvm_keep_phase_line(vms_jvm_phase_lines *kept, struct vms_sink *out, struct vms_span brackets,
                             const struct vms_jvm_message *message) {
    struct vms_span whole = vms_span_between(brackets.at, vms_span_end(message->text));
    /* Under gc*=trace most lines are tables of figures, which must not crowd the phases out. */
    if (kept->count == MOST_LINES || whole.len > MOST_LINE_BYTES ||
        (kept->count > MOST_LINES / 4 && !vms_find(brackets, "phases")))
        return;
    if (!VMS_RESERVE(*kept, 1)) {
        vms_sink_out_of_memory(out);
        return;
    }
    struct vms_jvm_phase_line *line = &kept->items[kept->count++];
    line->id = message->id;
    line->brackets_length = (uint16_t)brackets.len;
    line->message_at = (uint16_t)(message->text.at - whole.at);
    line->length = (uint16_t)whole.len;
    memmove(line->text, whole.at, whole.len); /* gcc would turn a bounded memcpy into a slow `rep movs`. */
}

/* Timers have start lines only under gc+phases+start, so the best-known nesting is spelled out. */
static enum vms_jvm_rank rank_of(struct vms_span name, bool below_info) {
    if (vms_starts_with(name, "Phase ") && name.len > 7 && name.at[7] == ':')
        return VMS_JVM_OUTER;
    if (vms_span_is(name, "ClassLoaderData") || vms_span_is(name, "Trigger cleanups"))
        return VMS_JVM_INNERMOST;
    return below_info ? VMS_JVM_INNER : VMS_JVM_OUTER;
}

static void read_line(struct vms_jvm_phases *phases, struct vms_sink *out, struct vms_span brackets,
                      struct vms_span text) {
    struct vms_jvm_decorations decorations;
    vms_jvm_read_decorations(brackets, &decorations);
    bool tagged = decorations.tags.len > 0;
    if (tagged && !vms_starts_with(decorations.tags, "gc,phases"))
        return;
    size_t length = text.len;
    vms_skip_spaces(&text);
    size_t indent = length - text.len;
    int64_t ns;
    if (vms_ends_with(text, "ms") && vms_jvm_cut_duration(&text, &ns)) {
        if (!tagged && vms_find_char(text, ','))
            return; /* A sentence of figures, such as "old: 0 regions, target pause time: 200.00ms". */
        if (vms_cut(&text, ":"))
            vms_jvm_add_row(phases, out, indent, text, ns);
        else
            vms_jvm_add_timer(phases, out, rank_of(text, decorations.below_info), text, ns);
    } else if (indent) {
        vms_jvm_add_worker_row(phases, out, indent, text);
    } else if (!tagged || vms_find(decorations.tags, ",start")) {
        vms_jvm_add_timer(phases, out, VMS_JVM_OUTER, text, VMS_ABSENT);
    }
}

void vms_jvm_read_phase_lines(const vms_jvm_phase_lines *kept, struct vms_sink *out, int64_t id,
                              struct vms_jvm_phases *phases) {
    for (size_t i = 0; i < kept->count; i++) {
        const struct vms_jvm_phase_line *line = &kept->items[i];
        const char *at = line->text;
        if (line->id == id)
            read_line(phases, out, (struct vms_span){at, line->brackets_length},
                      vms_span_between(at + line->message_at, at + line->length));
    }
}
