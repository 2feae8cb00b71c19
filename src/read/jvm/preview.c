#include "read/jvm/preview.h"

enum form {
    STEP,
    METASPACE,
    CPU_TIMES,
};

struct preview {
    enum form form;
    struct vms_span brackets;
    const char *message;
    union {
        struct vms_jvm_step_figures step;
        struct vms_jvm_change metaspace;
        struct vms_jvm_cpu_times cpu_times;
    };
};

static void read_step(struct vms_span brackets, struct vms_span text, struct vms_jvm_step_figures *step) {
    step->name = text;
    step->duration_ns = VMS_ABSENT;
    if (!vms_jvm_cut_duration(&step->name, &step->duration_ns) && vms_starts_with(text, "Pause "))
        return;
    step->heap = VMS_JVM_NO_CHANGE;
    vms_jvm_cut_change(&step->name, &step->heap);
    vms_jvm_read_decorations(brackets, &step->decorations);
}

static bool read_metaspace(struct vms_span text, struct vms_jvm_change *metaspace) {
    return vms_take(&text, "Metaspace: ") && vms_jvm_take_change(&text, metaspace);
}

/* Most lines are passed over by how they end: "704K)", "Real=0.06s" or "61.426ms", and not a phase's "0.1ms".
 */
VMS_INLINE bool may_have_figures(struct vms_span text) {
    if (vms_cut(&text, "ms"))
        return text.len > 3 && text.at[text.len - 4] == '.';
    return vms_ends_with(text, "K)") || vms_ends_with(text, "s");
}

/* Out of line, so that passing a line over costs little. */
__attribute__((noinline)) static bool read_figures(struct vms_span text, struct preview *preview) {
    const char *start = text.at, *id = vms_find(text, "] GC(");
    if (!id)
        return false;
    struct vms_jvm_message message;
    text = vms_span_between(id + strlen("] GC("), vms_span_end(text));
    vms_take_digits(&text);
    vms_take(&text, ") ");
    vms_jvm_set_message(&message, text);
    preview->brackets = vms_span_between(start, id + 1);
    preview->message = message.text.at;
    if (vms_starts_with(message.text, "Pause ")) {
        preview->form = STEP;
        read_step(preview->brackets, message.text, &preview->step);
        return true;
    }
    if (vms_starts_with(message.text, "User=")) {
        preview->form = CPU_TIMES;
        return vms_jvm_read_cpu_times(message.text, &preview->cpu_times);
    }
    preview->form = METASPACE;
    return read_metaspace(message.text, &preview->metaspace);
}

static bool preview_line(struct vms_span text, void *result) {
    return may_have_figures(text) && read_figures(text, result);
}

const struct vms_previewer vms_jvm_previewer = {sizeof(struct preview), preview_line};

VMS_INLINE const struct preview *preview_of(const struct vms_line *line, const struct vms_jvm_parts *parts,
                                            enum form form) {
    const struct preview *preview = line->preview;
    return preview && line->previewer == &vms_jvm_previewer && preview->form == form &&
                   preview->message == parts->message.text.at && preview->brackets.at == parts->brackets.at &&
                   preview->brackets.len == parts->brackets.len
               ? preview
               : NULL;
}

const struct vms_jvm_step_figures *vms_jvm_step_figures_of(const struct vms_line *line,
                                                           const struct vms_jvm_parts *parts,
                                                           struct vms_jvm_step_figures *own) {
    const struct preview *preview = preview_of(line, parts, STEP);
    if (preview)
        return &preview->step;
    read_step(parts->brackets, parts->message.text, own);
    return own;
}

bool vms_jvm_metaspace_of(const struct vms_line *line, const struct vms_jvm_parts *parts,
                          struct vms_jvm_change *metaspace) {
    const struct preview *preview = preview_of(line, parts, METASPACE);
    if (preview)
        *metaspace = preview->metaspace;
    return preview || read_metaspace(parts->message.text, metaspace);
}

bool vms_jvm_cpu_times_of(const struct vms_line *line, const struct vms_jvm_parts *parts,
                          struct vms_jvm_cpu_times *times) {
    const struct preview *preview = preview_of(line, parts, CPU_TIMES);
    if (preview)
        *times = preview->cpu_times;
    return preview || vms_jvm_read_cpu_times(parts->message.text, times);
}
