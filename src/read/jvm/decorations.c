/* decorations.c - see decorations.h. */
#include "read/jvm/decorations.h"

#include "read/jvm/figures.h"

/* `timemillis` and `uptimemillis` look alike; no JVM has been up for the 31 years that this is. */
#define EPOCH_MILLIS_FROM INT64_C(1000000000000)

size_t vms_jvm_brackets_length(struct vms_span text) {
    struct vms_span rest = text;
    while (vms_peek(rest) == '[' && vms_take_through(&rest, "]", NULL)) {
    }
    return text.len - rest.len;
}

static void read_millis(int64_t millis, struct vms_jvm_decorations *decorations) {
    if (millis < VMS_SCALED_MAX / VMS_MS && !vms_known(decorations->uptime_ns))
        decorations->uptime_ns = millis * VMS_MS;
    else if (millis >= EPOCH_MILLIS_FROM && millis < INT64_MAX / VMS_MS && !decorations->wall.kind)
        decorations->wall = (struct vms_stamp){millis * VMS_MS, VMS_MS, VMS_STAMP_UTC};
}

/* `uptimenanos` refines a coarser uptime, and comes after `timenanos`, which is only better than nothing. */
static void read_nanos(int64_t nanos, bool *coarse, struct vms_jvm_decorations *decorations) {
    int64_t uptime = decorations->uptime_ns;
    if (*coarse && (nanos < uptime - 2 * VMS_MS || nanos > uptime + 2 * VMS_MS))
        return;
    decorations->uptime_ns = nanos % VMS_SCALED_MAX;
    *coarse = false;
}

static bool read_figure(struct vms_span field, bool *coarse, struct vms_jvm_decorations *decorations) {
    struct vms_span rest = field;
    int64_t number;
    if (vms_jvm_take_decimal(&rest, VMS_SECOND, &number) && vms_span_is(rest, "s")) {
        decorations->uptime_ns = number;
        *coarse = true;
        return true;
    }
    rest = field;
    if (!vms_take_int(&rest, &number))
        return false;
    if (rest.len == 0) {
        decorations->pid_may_be_tid = !vms_known(decorations->pid);
        decorations->pid = vms_or(decorations->pid, number);
    } else if (vms_span_is(rest, "ms")) {
        read_millis(number, decorations);
        *coarse = vms_known(decorations->uptime_ns);
    } else if (vms_span_is(rest, "ns")) {
        read_nanos(number, coarse, decorations);
    } else {
        return vms_take_stamp(&field, &decorations->wall) && field.len == 0;
    }
    return true;
}

static bool read_level(struct vms_span field, struct vms_jvm_decorations *decorations) {
    decorations->below_info = vms_span_is(field, "debug") || vms_span_is(field, "trace");
    return vms_span_is(field, "info") || decorations->below_info || vms_span_is(field, "warning") ||
           vms_span_is(field, "error");
}

static bool are_gc_tags(struct vms_span tags) {
    return (vms_take(&tags, "gc") || vms_take(&tags, "safepoint")) && (tags.len == 0 || tags.at[0] == ',');
}

bool vms_jvm_read_decorations(struct vms_span brackets, struct vms_jvm_decorations *decorations) {
    const struct vms_jvm_decorations none = {.uptime_ns = VMS_ABSENT, .pid = VMS_ABSENT};
    bool coarse = false, has_level = false, has_host = false;
    *decorations = none;
    while (vms_take(&brackets, "[")) {
        size_t length = 0;
        while (length < brackets.len && brackets.at[length] != ']')
            length++;
        struct vms_span field = vms_trim_end((struct vms_span){brackets.at, length});
        vms_skip(&brackets, length);
        vms_take(&brackets, "]");
        if (vms_is_digit(vms_peek(field)) && read_figure(field, &coarse, decorations))
            continue;
        if (has_level || are_gc_tags(field)) {
            decorations->tags = field;
        } else if (read_level(field, decorations)) {
            has_level = true;
        } else if (has_host) {
            *decorations = none;
            return false;
        } else {
            has_host = true;
        }
    }
    return true;
}

bool vms_jvm_has_gc_tags(const struct vms_jvm_decorations *decorations) {
    return are_gc_tags(decorations->tags);
}
