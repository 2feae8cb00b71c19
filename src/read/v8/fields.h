/* fields.h - the fields of a --trace-gc-nvp record, in either spelling:
 *
 *   pause=0.7 mutator=9.3 gc=s heap.prologue=0.00 ...      (some versions omit a space between two)
 *   {"pause":0.809,"mutator":9.895,"gc":"s","heap.prologue":0,...}
 *
 * The JSON is one flat object of plain values, so one scanner serves both.
 */
#ifndef VMS_READ_V8_FIELDS_H
#define VMS_READ_V8_FIELDS_H

#include "base/number.h"

/* Takes everything up to a value: ` mutator=` or `,"mutator":`. */
bool vms_v8_take_key(struct vms_span *text, bool json, struct vms_span *key);

/* A word or a quoted string, which comes without its quotes. */
struct vms_span vms_v8_take_word_value(struct vms_span *text);

VMS_INLINE struct vms_span vms_v8_take_value(struct vms_span *text) {
    const char *at = text->at, *end = vms_span_end(*text);
    for (;;) {
        while (at < end && (unsigned char)(*at - '-') <= '9' - '-') /* - . / and digits */
            at++;
        if (at == text->at || end - at < 2 || *at != 'e' || (at[1] != '+' && at[1] != '-'))
            break;
        at += 2;
    }
    if (at == text->at || (at[-1] == '-' && at == text->at + 1)) /* Not a number, or -nan. */
        return vms_v8_take_word_value(text);
    struct vms_span value = vms_span_between(text->at, at);
    *text = vms_span_between(at + (at < end && *at == '%'), end);
    return value;
}

int64_t vms_v8_number_with_exponent(struct vms_span value, int64_t unit);

/* The value times `unit`; absent if it is negative or no number. */
VMS_INLINE int64_t vms_v8_number(struct vms_span value, int64_t unit) {
    struct vms_span rest = value;
    int64_t number;
    if (!vms_take_scaled(&rest, unit, &number))
        return VMS_ABSENT;
    return rest.len ? vms_v8_number_with_exponent(value, unit) : number;
}

#endif
