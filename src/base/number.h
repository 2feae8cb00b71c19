/* number.h - integer times and sizes, and reading them from text without the locale or floating point. */
#ifndef VMS_BASE_NUMBER_H
#define VMS_BASE_NUMBER_H

#include "base/span.h"

#include <stdint.h>

/* A figure that the log does not give. For ratios, which are doubles, NAN plays this part. */
#define VMS_ABSENT INT64_MIN

#define VMS_US INT64_C(1000)
#define VMS_MS INT64_C(1000000)
#define VMS_SECOND INT64_C(1000000000)
#define VMS_MINUTE (60 * VMS_SECOND)
#define VMS_HOUR (60 * VMS_MINUTE)
#define VMS_DAY (24 * VMS_HOUR)
#define VMS_KB (INT64_C(1) << 10)
#define VMS_MB (INT64_C(1) << 20)
#define VMS_GB (INT64_C(1) << 30)

/* The largest value that vms_take_scaled gives: 9 years, or 256 PB. A few dozen add up without overflow. */
#define VMS_SCALED_MAX (INT64_C(1) << 58)

VMS_INLINE bool vms_known(int64_t value) {
    return value != VMS_ABSENT;
}

VMS_INLINE int64_t vms_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* An absent value loses to any other. */
VMS_INLINE int64_t vms_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

VMS_INLINE int64_t vms_or(int64_t value, int64_t otherwise) {
    return vms_known(value) ? value : otherwise;
}

/* a + b for non-negative values, where absent counts as nothing; stops at INT64_MAX. */
VMS_INLINE int64_t vms_add(int64_t a, int64_t b) {
    int64_t sum = (int64_t)((uint64_t)a + (uint64_t)b);
    if (__builtin_expect((a | b | sum) >= 0, 1))
        return sum;
    if (!vms_known(a) || !vms_known(b))
        return vms_max(a, b);
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

/* Decimal digits, with no sign. Fails past INT64_MAX. */
VMS_INLINE bool vms_take_int(struct vms_span *s, int64_t *value) {
    uint64_t sum = 0;
    size_t n = 0;
    for (; n < s->len && vms_is_digit(s->at[n]); n++)
        sum = sum * 10 + (uint64_t)(s->at[n] - '0');
    if (n == 0 || n > 19 || sum > INT64_MAX)
        return false;
    *value = (int64_t)sum;
    vms_skip(s, n);
    return true;
}

/* Hexadecimal digits in either case, with or without 0x. */
bool vms_take_hex(struct vms_span *s, uint64_t *value);

/* Eight bytes as a number whose lowest byte is the first. */
VMS_INLINE uint64_t vms_eight_bytes(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

#define VMS_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The top bit of each byte that lies outside `least` to `most`, which are ASCII. */
VMS_INLINE uint64_t vms_bytes_outside(uint64_t word, unsigned least, unsigned most) {
    uint64_t low = word & VMS_EACH_BYTE(0x7f);
    return (word | (low + VMS_EACH_BYTE(0x7f - most)) | ~(low + VMS_EACH_BYTE(0x80 - least))) &
           VMS_EACH_BYTE(0x80);
}

/* vms_take_scaled_with, a digit at a time. */
bool vms_take_scaled_slowly(struct vms_span *s, char mark, int64_t unit, int64_t *value);

/* "12.5" times `unit` (VMS_MS, VMS_MB...), rounded to the nearest integer. A `mark` between two digits is a
 * decimal mark too, as the point always is. No sign or exponent. Fails past VMS_SCALED_MAX.
 *
 * A number that ends within eight bytes is converted in one piece, in half the instructions of a loop. */
VMS_INLINE bool vms_take_scaled_with(struct vms_span *s, char mark, int64_t unit, int64_t *value) {
    uint64_t word = s->len >= 8 ? vms_eight_bytes(s->at) : 0, stops = vms_bytes_outside(word, '0', '9');
    unsigned whole = stops ? (unsigned)__builtin_ctzll(stops) / 8 : 0, len = whole, decimals = 0;
    if (whole && (s->at[whole] == '.' || s->at[whole] == mark)) {
        stops &= stops - 1;
        len = stops ? (unsigned)__builtin_ctzll(stops) / 8 : 0;
        decimals = len - whole - 1;
        uint64_t before_mark = (UINT64_C(1) << 8 * whole) - 1;
        word = (word & before_mark) | (word >> 8 & ~before_mark);
    }
    if (!len || decimals > 3 || unit > VMS_SECOND * 16) {
        struct vms_span rest = *s; /* Copies, so that the caller's can stay in registers. */
        int64_t read = 0;
        if (!vms_take_scaled_slowly(&rest, mark, unit, &read))
            return false;
        *s = rest;
        *value = read;
        return true;
    }
    uint64_t digits = (word & VMS_EACH_BYTE(0x0f)) << 8 * (8 - whole - decimals);
    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000ffff0000ffff);
    uint64_t scaled = (uint32_t)(digits * 10000 + (digits >> 32)) * (uint64_t)unit;
    *value = (int64_t)(decimals == 0   ? scaled
                       : decimals == 1 ? (scaled + 5) / 10
                       : decimals == 2 ? (scaled + 50) / 100
                                       : (scaled + 500) / 1000);
    vms_skip(s, decimals ? len : whole);
    return true;
}

VMS_INLINE bool vms_take_scaled(struct vms_span *s, int64_t unit, int64_t *value) {
    return vms_take_scaled_with(s, '.', unit, value);
}

/* `value` times `unit`, rounded; absent if that is negative, not a number, or past VMS_SCALED_MAX. */
int64_t vms_scale(double value, int64_t unit);

#endif
