/* figures.c - see figures.h. */
#include "read/jvm/figures.h"

static int64_t unit_of(char letter) {
    switch (letter) {
    case 'B':
        return 1;
    case 'K':
        return VMS_KB;
    case 'M':
        return VMS_MB;
    case 'G':
        return VMS_GB;
    default:
        return 0;
    }
}

bool vms_jvm_take_size(struct vms_span *s, int64_t *bytes) {
    struct vms_span rest = *s;
    int64_t whole;
    if (!vms_take_int(&rest, &whole))
        return false;
    int64_t unit = unit_of(vms_peek(rest));
    if (unit) {
        if (__builtin_mul_overflow(whole, unit, &whole) || whole >= VMS_SCALED_MAX)
            return false;
    } else {
        /* The unit follows the fraction, so the number is read again once it is known. */
        if (!(vms_take(&rest, ".") || vms_take(&rest, ",")) || !vms_take_int(&rest, &whole))
            return false;
        struct vms_span number = *s;
        unit = unit_of(vms_peek(rest));
        if (!unit || !vms_jvm_take_decimal(&number, unit, &whole))
            return false;
    }
    vms_skip(&rest, 1);
    *bytes = whole;
    *s = rest;
    return true;
}

/* What may follow a size: "(19648K)", or ZGC's "(22%)", which is no capacity. */
static bool take_capacity(struct vms_span *s, int64_t *bytes) {
    int64_t percent;
    *bytes = VMS_ABSENT;
    if (!vms_take(s, "("))
        return true;
    if (vms_jvm_take_size(s, bytes))
        return vms_take(s, ")");
    return vms_take_int(s, &percent) && vms_take(s, "%)");
}

bool vms_jvm_take_change(struct vms_span *s, struct vms_jvm_change *change) {
    struct vms_span rest = *s;
    struct vms_jvm_change read;
    if (!vms_jvm_take_size(&rest, &read.before) || !take_capacity(&rest, &read.capacity) ||
        !vms_take(&rest, "->") || !vms_jvm_take_size(&rest, &read.after) ||
        !take_capacity(&rest, &read.capacity))
        return false;
    *change = read;
    *s = rest;
    return true;
}

static struct vms_span last_word(struct vms_span text) {
    size_t start = text.len;
    while (start && text.at[start - 1] != ' ')
        start--;
    return (struct vms_span){text.at + start, text.len - start};
}

static void cut_at(struct vms_span *text, const char *end) {
    *text = vms_trim_end(vms_span_between(text->at, end));
}

bool vms_jvm_cut_duration(struct vms_span *text, int64_t *ns) {
    if (!vms_ends_with(*text, "s"))
        return false;
    struct vms_span word = last_word(*text), rest = word;
    int64_t read;
    if (vms_ends_with(word, "ms") ? !vms_jvm_take_decimal(&rest, VMS_MS, &read) || rest.len != 2
                                  : !vms_jvm_take_decimal(&rest, VMS_SECOND, &read) || rest.len != 1)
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
