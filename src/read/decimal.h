/* decimal.h - a decimal time as runtimes print it, which is most of what their logs hold. */
#ifndef VMS_READ_DECIMAL_H
#define VMS_READ_DECIMAL_H

#include "base/number.h"

/* Gives what vms_take_scaled_with does with a comma, which an embedder's locale can make the decimal mark.
 * `unit` is VMS_MS or VMS_SECOND, so that decimals down to a nanosecond need no division or rounding. */
VMS_INLINE bool vms_take_time(struct vms_span *s, int64_t unit, int64_t *ns) {
    struct vms_span rest = *s;
    int64_t sum, step = unit;
    if (!vms_take_int(&rest, &sum) || sum >= VMS_SCALED_MAX / unit)
        return false;
    sum *= unit;
    if (rest.len > 1 && (rest.at[0] == '.' || rest.at[0] == ',') && vms_is_digit(rest.at[1])) {
        size_t n = 1, last = unit == VMS_MS ? 6 : 9;
#pragma GCC unroll 9
        for (; n <= last; n++) {
            if (n == rest.len || !vms_is_digit(rest.at[n]))
                break;
            step /= 10;
            sum += (rest.at[n] - '0') * step;
        }
        vms_skip(&rest, n);
        if (step == 1 && vms_is_digit(vms_peek(rest))) {
            struct vms_span again = *s; /* Copies, so that the caller's can stay in registers. */
            int64_t rounded = 0;
            vms_take_scaled_slowly(&again, ',', unit, &rounded);
            rest = again;
            sum = rounded;
        }
    }
    *s = rest;
    *ns = sum;
    return true;
}

#endif
