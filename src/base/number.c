#include "base/number.h"

#include <math.h>

static int hex_digit(char c) {
    if (vms_is_digit(c))
        return c - '0';
    unsigned letter = (unsigned char)((c | 0x20) - 'a');
    return letter < 6 ? (int)letter + 10 : -1;
}

bool vms_take_hex(struct vms_span *s, uint64_t *value) {
    struct vms_span rest = *s;
    vms_take(&rest, "0x");
    uint64_t sum = 0;
    size_t n = 0;
    for (int digit; n < rest.len && (digit = hex_digit(rest.at[n])) >= 0; n++)
        sum = sum << 4 | (uint64_t)digit;
    if (n == 0 || n > 16)
        return false;
    vms_skip(&rest, n);
    *value = sum;
    *s = rest;
    return true;
}

bool vms_take_scaled_slowly(struct vms_span *s, char mark, int64_t unit, int64_t *value) {
    struct vms_span rest = *s;
    int64_t whole, result;
    if (!vms_take_int(&rest, &whole) || __builtin_mul_overflow(whole, unit, &result) ||
        result > VMS_SCALED_MAX - unit)
        return false;
    if (rest.len > 1 && (rest.at[0] == '.' || rest.at[0] == mark) && vms_is_digit(rest.at[1])) {
        /* Digits past those that fit are far below the unit's resolution. */
        uint64_t scaled = 0, scale = 1, reach = (uint64_t)unit;
        for (vms_skip(&rest, 1); vms_is_digit(vms_peek(rest)); vms_skip(&rest, 1)) {
            if (reach <= UINT64_MAX / 20) {
                scaled = scaled * 10 + (uint64_t)(rest.at[0] - '0') * (uint64_t)unit;
                scale *= 10;
                reach *= 10;
            }
        }
        result += (int64_t)((scaled + scale / 2) / scale);
    }
    *value = result;
    *s = rest;
    return true;
}

int64_t vms_scale(double value, int64_t unit) {
    double scaled = value * (double)unit;
    return scaled >= 0 && scaled < (double)VMS_SCALED_MAX ? llround(scaled) : VMS_ABSENT;
}
