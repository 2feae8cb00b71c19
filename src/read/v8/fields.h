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

/* vms_v8_take_value, a byte at a time. */
struct vms_span vms_v8_take_value_slowly(struct vms_span *text);

/* A number, a word, or a string, which comes without its quotes. */
VMS_INLINE struct vms_span vms_v8_take_value(struct vms_span *text) {
    /* Most are short numbers, followed by the next field's space or comma. */
    for (size_t len = 0; len + 8 <= text->len && vms_is_digit(text->at[0]); len += 8) {
        uint64_t stops = vms_bytes_outside(vms_eight_bytes(text->at + len), '.', '9');
        if (!stops)
            continue;
        struct vms_span value = {text->at, len + (size_t)__builtin_ctzll(stops) / 8};
        if (text->at[value.len] != ' ' && text->at[value.len] != ',')
            break;
        vms_skip(text, value.len);
        return value;
    }
    struct vms_span rest = *text, value = vms_v8_take_value_slowly(&rest);
    *text = rest;
    return value;
}

int64_t vms_v8_number_with_exponent(struct vms_span value, int64_t unit);

/* The value times `unit`; absent if it is negative or no number. `line_end` is how far the text goes on. */
VMS_INLINE int64_t vms_v8_number(struct vms_span value, const char *line_end, int64_t unit) {
    struct vms_span rest = vms_span_between(value.at, line_end);
    int64_t number;
    if (!vms_take_scaled(&rest, unit, &number))
        return VMS_ABSENT;
    return rest.at < vms_span_end(value) ? vms_v8_number_with_exponent(value, unit) : number;
}

#endif
