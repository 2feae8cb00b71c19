/* figures.h - sizes and durations as HotSpot prints them, in every version and locale. */
#ifndef VMS_READ_JVM_FIGURES_H
#define VMS_READ_JVM_FIGURES_H

#include "base/number.h"

/* Bytes around a collection. Any may be absent. */
struct vms_jvm_change {
    int64_t before, after, capacity;
};

#define VMS_JVM_NO_CHANGE ((struct vms_jvm_change){VMS_ABSENT, VMS_ABSENT, VMS_ABSENT})

/* "67.949" or, under a German locale, "67,949". Unified logging prints at most three decimals, which need no
 * division; a pause has a dozen such figures. */
VMS_INLINE bool vms_jvm_take_decimal(struct vms_span *s, int64_t unit, int64_t *value) {
    struct vms_span rest = *s;
    int64_t whole;
    if (unit % 1000 == 0 && vms_take_int(&rest, &whole) && whole < VMS_SCALED_MAX / unit && rest.len > 2 &&
        (rest.at[0] == '.' || rest.at[0] == ',') && vms_is_digit(rest.at[1])) {
        int64_t thousandths = (rest.at[1] - '0') * 100;
        size_t length = 2;
        if (vms_is_digit(rest.at[length]))
            thousandths += (rest.at[length++] - '0') * 10;
        if (length == 3 && rest.len > 3 && vms_is_digit(rest.at[length]))
            thousandths += rest.at[length++] - '0';
        if (length == rest.len || !vms_is_digit(rest.at[length])) {
            *value = whole * unit + thousandths * (unit / 1000);
            *s = (struct vms_span){rest.at + length, rest.len - length};
            return true;
        }
    }
    return vms_take_scaled_with(s, ',', unit, value);
}

/* "17472K", "24043.5K", "0.0B", "12G". */
bool vms_jvm_take_size(struct vms_span *s, int64_t *bytes);

/* "17472K->2175K(19648K)", "511K(704K)->511K(704K)", "14M(22%)->48M(75%)" or "0.0B->3072.0K". */
bool vms_jvm_take_change(struct vms_span *s, struct vms_jvm_change *change);

/* Cuts a last word such as "61.426ms" or "0.336s" off the text. */
bool vms_jvm_cut_duration(struct vms_span *text, int64_t *ns);

/* Cuts a last word such as "6M->6M(64M)" off the text. */
bool vms_jvm_cut_change(struct vms_span *text, struct vms_jvm_change *change);

/* Cuts a last "(System.gc())" off the text, and gives what the outer parentheses held. */
bool vms_jvm_cut_note(struct vms_span *text, struct vms_span *note);

#endif
