#include "read/jvm/figures.h"

VMS_INLINE int64_t unit_of(char letter) {
    return letter == 'K' ? VMS_KB : letter == 'M' ? VMS_MB : letter == 'G' ? VMS_GB : letter == 'B';
}

/* The unit follows the fraction, so the number is read again once it is known. */
static bool take_fractional_size(struct vms_span *s, struct vms_span fraction, int64_t *bytes) {
    int64_t digits;
    if (!(vms_take(&fraction, ".") || vms_take(&fraction, ",")) || !vms_take_int(&fraction, &digits))
        return false;
    int64_t unit = unit_of(vms_peek(fraction));
    if (!unit || !vms_take_scaled_with(s, ',', unit, bytes))
        return false;
    vms_skip(s, 1);
    return true;
}

VMS_INLINE bool take_size(struct vms_span *s, int64_t *bytes) {
    struct vms_span rest = *s;
    int64_t whole;
    if (!vms_take_int(&rest, &whole))
        return false;
    int64_t unit = unit_of(vms_peek(rest));
    if (!unit) {
        struct vms_span number = *s;
        if (!take_fractional_size(&number, rest, &whole))
            return false;
        *s = number;
    } else if (__builtin_mul_overflow(whole, unit, &whole) || whole >= VMS_SCALED_MAX) {
        return false;
    } else {
        *s = (struct vms_span){rest.at + 1, rest.len - 1};
    }
    *bytes = whole;
    return true;
}

bool vms_jvm_take_size(struct vms_span *s, int64_t *bytes) {
    return take_size(s, bytes);
}

/* What may follow a size: "(19648K)", or ZGC's "(22%)", which is no capacity. */
VMS_INLINE bool take_capacity(struct vms_span *s, int64_t *bytes) {
    int64_t percent;
    *bytes = VMS_ABSENT;
    if (!vms_take(s, "("))
        return true;
    if (take_size(s, bytes))
        return vms_take(s, ")");
    return vms_take_int(s, &percent) && vms_take(s, "%)");
}

bool vms_jvm_take_change(struct vms_span *s, struct vms_jvm_change *change) {
    struct vms_span rest = *s;
    struct vms_jvm_change read;
    if (!take_size(&rest, &read.before) || !take_capacity(&rest, &read.capacity) || !vms_take(&rest, "->") ||
        !take_size(&rest, &read.after) || !take_capacity(&rest, &read.capacity))
        return false;
    *change = read;
    *s = rest;
    return true;
}

static struct vms_span last_word(struct vms_span text) {
    const char *space = vms_find_last_char(text, ' ');
    return space ? vms_span_between(space + 1, vms_span_end(text)) : text;
}

static void cut_at(struct vms_span *text, const char *end) {
    *text = vms_trim_end(vms_span_between(text->at, end));
}

bool vms_jvm_cut_duration(struct vms_span *text, int64_t *ns) {
    if (!vms_ends_with(*text, "s"))
        return false;
    struct vms_span word = last_word(*text), rest = word;
    int64_t read;
    if (vms_ends_with(word, "ms") ? !vms_take_time(&rest, VMS_MS, &read) || rest.len != 2
                                  : !vms_take_time(&rest, VMS_SECOND, &read) || rest.len != 1)
        return false;
    *ns = read;
    cut_at(text, word.at);
    return true;
}

bool vms_jvm_cut_change(struct vms_span *text, struct vms_jvm_change *change) {
    struct vms_span word = last_word(*text), rest = word;
    struct vms_jvm_change read;
    if (!vms_jvm_take_change(&rest, &read) || rest.len)
        return false;
    *change = read;
    cut_at(text, word.at);
    return true;
}

bool vms_jvm_cut_note(struct vms_span *text, struct vms_span *note) {
    if (!vms_ends_with(*text, ")"))
        return false;
    size_t depth = 0;
    for (size_t at = text->len; at--;) {
        depth += text->at[at] == ')';
        if (text->at[at] == '(' && --depth == 0) {
            *note = (struct vms_span){text->at + at + 1, text->len - at - 2};
            cut_at(text, text->at + at);
            return true;
        }
    }
    return false;
}

bool vms_jvm_read_cpu_times(struct vms_span text, struct vms_jvm_cpu_times *times) {
    return (vms_take(&text, "User=") || vms_take(&text, "user=")) &&
           vms_take_time(&text, VMS_SECOND, &times->user_ns) &&
           (vms_take(&text, "s Sys=") || vms_take(&text, " sys=")) &&
           vms_take_time(&text, VMS_SECOND, &times->system_ns) &&
           (vms_take(&text, "s Real=") || vms_take(&text, ", real=")) &&
           vms_take_time(&text, VMS_SECOND, &times->real_ns) &&
           (vms_take(&text, "s") || vms_take(&text, " secs"));
}
