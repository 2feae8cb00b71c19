/* scan.h - the one home for looking at many bytes at once.
 *
 * Each says how many more instructions a whole summary of one of the benchmark's logs takes without it:
 * docs/performance.md has the method. tests/unit/scan_test.c holds each against the plain way.
 */
#ifndef VMS_BASE_SCAN_H
#define VMS_BASE_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* With a literal argument these inline to a few word comparisons. */
#define VMS_INLINE static inline __attribute__((always_inline))

typedef unsigned char vms_sixteen_bytes __attribute__((vector_size(16)));

/* Eight bytes as a number whose lowest byte is the first. */
VMS_INLINE uint64_t vms_eight_bytes(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

#define VMS_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The top bit of each byte that is not a digit. */
VMS_INLINE uint64_t vms_non_digits(uint64_t word) {
    uint64_t low = word & VMS_EACH_BYTE(0x7f);
    return (word | (low + VMS_EACH_BYTE(0x7f - '9')) | ~(low + VMS_EACH_BYTE(0x80 - '0'))) &
           VMS_EACH_BYTE(0x80);
}

/* For the few dozen bytes of a key or title. Calling memcmp takes 7% more on Mono's text log. */
VMS_INLINE bool vms_same_bytes(const char *a, const char *b, size_t len) {
    if (len < 4)
        return !len || (a[0] == b[0] && a[len / 2] == b[len / 2] && a[len - 1] == b[len - 1]);
    if (len < 8)
        return memcmp(a, b, 4) == 0 && memcmp(a + len - 4, b + len - 4, 4) == 0;
    for (size_t at = 0; at + 8 < len; at += 8)
        if (memcmp(a + at, b + at, 8) != 0)
            return false;
    return memcmp(a + len - 8, b + len - 8, 8) == 0;
}

/* A bit for each byte of a comparison's result, the first byte's lowest. */
VMS_INLINE unsigned vms_bits_of(vms_sixteen_bytes outcome) {
#ifdef __SSE2__
    typedef char signed_bytes __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_pmovmskb128((signed_bytes)outcome);
#else
    const uint64_t gather = UINT64_C(0x0102040810204080);
    uint64_t first = vms_eight_bytes((const char *)&outcome) & VMS_EACH_BYTE(1);
    uint64_t second = vms_eight_bytes((const char *)&outcome + 8) & VMS_EACH_BYTE(1);
    return (unsigned)(first * gather >> 56 | second * gather >> 56 << 8);
#endif
}

/* Where `sought`, which is not empty, first occurs; or NULL. It tests two of its letters at 16 places at
 * once. memmem builds a table on each call, and takes at least 34% more on JavaScriptCore's log amid other
 * output. */
VMS_INLINE const char *vms_find_bytes(const char *text, size_t text_len, const char *sought, size_t len) {
    if (text_len < len)
        return NULL;
    const size_t last = text_len - len, other = len < 4 ? len - 1 : 3;
    if (text_len < 16 + other) {
        for (size_t at = 0; at <= last; at++)
            if (text[at] == sought[0] && vms_same_bytes(text + at, sought, len))
                return text + at;
        return NULL;
    }
    for (size_t next = 0; next <= last; next += 16) {
        /* The last 16 places overlap those before. */
        size_t at = next < text_len - 16 - other ? next : text_len - 16 - other;
        vms_sixteen_bytes a, b;
        memcpy(&a, text + at, 16);
        memcpy(&b, text + at + other, 16);
        a = (vms_sixteen_bytes)((a == (unsigned char)sought[0]) & (b == (unsigned char)sought[other]));
        for (unsigned hits = vms_bits_of(a); hits; hits &= hits - 1) {
            size_t hit = at + (size_t)__builtin_ctz(hits);
            if (hit <= last && vms_same_bytes(text + hit, sought, len))
                return text + hit;
        }
    }
    return NULL;
}

/* How many bytes at the start of `text` each lie between their byte of `least` and that plus their `range`. A
 * byte at a time takes 113% more on V8's name-value records. */
VMS_INLINE size_t vms_length_within(const char *text, const char *least, const char *range, size_t len) {
    size_t at = 0;
    for (vms_sixteen_bytes x, low, above; at + 16 <= len; at += 16) {
        memcpy(&x, text + at, 16);
        memcpy(&low, least + at, 16);
        memcpy(&above, range + at, 16);
        unsigned outside = vms_bits_of((vms_sixteen_bytes)(x - low <= above)) ^ 0xffff;
        if (outside)
            return at + (size_t)__builtin_ctz(outside);
    }
    while (at < len && (unsigned char)(text[at] - least[at]) <= range[at])
        at++;
    return at;
}

/* How many spaces `text` starts with. A byte at a time takes 4% more on SpiderMonkey's timer: just short of
 * the bar, but that log has the least to spare. */
VMS_INLINE size_t vms_leading_spaces(const char *text, size_t len) {
    size_t at = 0;
    for (; at + 8 <= len; at += 8) {
        uint64_t others = vms_eight_bytes(text + at) ^ VMS_EACH_BYTE(' ');
        if (others)
            return at + (size_t)__builtin_ctzll(others) / 8;
    }
    while (at < len && text[at] == ' ')
        at++;
    return at;
}

/* The top bit of each of the eight bytes from `at` that follows a space and is not one; all are ' ' to '?'.
 */
VMS_INLINE uint64_t vms_word_starts(const char *at) {
    uint64_t here = (vms_eight_bytes(at) & VMS_EACH_BYTE(0x1f)) + VMS_EACH_BYTE(0x7f);
    uint64_t before = (vms_eight_bytes(at - 1) & VMS_EACH_BYTE(0x1f)) + VMS_EACH_BYTE(0x7f);
    return here & ~before & VMS_EACH_BYTE(0x80);
}

/* How many words follow a space in `text`; SIZE_MAX if a letter comes after its first byte. A byte at a time
 * takes 29% more on SpiderMonkey's nursery rows. */
static inline size_t vms_count_numbers(const char *text, size_t len) {
    size_t count = 0, i = 1;
    uint64_t seen = 0;
    for (; i + 8 <= len; i += 8) {
        seen |= vms_eight_bytes(text + i);
        count += (size_t)__builtin_popcountll(vms_word_starts(text + i));
    }
    if (i < len && len > 8) {
        /* The last eight bytes, less those that were counted. */
        seen |= vms_eight_bytes(text + len - 8);
        count += (size_t)__builtin_popcountll(vms_word_starts(text + len - 8) >> 8 * (8 - (len - i)));
        i = len;
    }
    for (; i < len; i++) {
        seen |= (unsigned char)text[i];
        count += text[i] != ' ' && text[i - 1] == ' ';
    }
    return seen & VMS_EACH_BYTE(0xc0) ? SIZE_MAX : count;
}

#endif
