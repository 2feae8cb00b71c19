/* span.h - text as a pointer and a length, and a cursor over it.
 *
 * A span may hold NUL or bad UTF-8. The vms_take functions treat a span as a cursor: on a match they move
 * it past what they took and return true; otherwise they leave it alone.
 */
#ifndef VMS_BASE_SPAN_H
#define VMS_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define VMS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define VMS_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
/* With a literal argument these inline to a few word comparisons. */
#define VMS_INLINE static inline __attribute__((always_inline))

struct vms_span {
    const char *at;
    size_t len;
};

/* For "%.*s". */
#define VMS_SPAN_ARGS(span) (int)(span).len, (span).at

VMS_INLINE struct vms_span vms_span_of(const char *text) {
    return (struct vms_span){text, strlen(text)};
}

VMS_INLINE struct vms_span vms_span_between(const char *from, const char *to) {
    return (struct vms_span){from, (size_t)(to - from)};
}

VMS_INLINE const char *vms_span_end(struct vms_span s) {
    return s.at + s.len;
}

/* For the few dozen bytes of a key or title, where calling memcmp costs more than comparing. */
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

VMS_INLINE bool vms_span_equal(struct vms_span a, struct vms_span b) {
    return a.len == b.len && vms_same_bytes(a.at, b.at, a.len);
}

VMS_INLINE bool vms_span_is(struct vms_span s, const char *text) {
    return s.len == strlen(text) && vms_same_bytes(s.at, text, strlen(text));
}

VMS_INLINE bool vms_starts_with(struct vms_span s, const char *text) {
    return s.len >= strlen(text) && vms_same_bytes(s.at, text, strlen(text));
}

VMS_INLINE bool vms_ends_with(struct vms_span s, const char *text) {
    return s.len >= strlen(text) && vms_same_bytes(s.at + s.len - strlen(text), text, strlen(text));
}

/* Where `text`, which is not empty, first occurs; or NULL. memmem builds a table on each call, which costs
 * more than searching a line; this tests the first and last letters at 16 places at once. */
VMS_INLINE const char *vms_find(struct vms_span s, const char *text) {
    typedef char bytes16 __attribute__((vector_size(16)));
    size_t len = strlen(text), at = 0;
    for (bytes16 first, last; len + 15 <= s.len && at + len <= s.len; at += 16) {
        unsigned long long hits[2];
        if (at + len + 15 > s.len) /* The last 16 places overlap those before. */
            at = s.len - len - 15;
        memcpy(&first, s.at + at, 16);
        memcpy(&last, s.at + at + len - 1, 16);
        first = (bytes16)((first == text[0]) & (last == text[len - 1]));
        memcpy(hits, &first, 16);
        for (size_t i = 0; (hits[0] | hits[1]) && i < 16; i++)
            if (first[i] && memcmp(s.at + at + i, text, len) == 0)
                return s.at + at + i;
    }
    for (; at + len <= s.len; at++)
        if (s.at[at] == text[0] && memcmp(s.at + at, text, len) == 0)
            return s.at + at;
    return NULL;
}

VMS_INLINE const char *vms_find_char(struct vms_span s, char c) {
    return s.len ? (const char *)memchr(s.at, c, s.len) : NULL;
}

VMS_INLINE bool vms_is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

VMS_INLINE bool vms_is_letter(char c) {
    return (unsigned char)((c | 0x20) - 'a') < 26;
}

VMS_INLINE bool vms_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

/* The first byte, or NUL at the end. */
VMS_INLINE char vms_peek(struct vms_span s) {
    return s.len ? s.at[0] : '\0';
}

/* `count` must not pass the end. */
VMS_INLINE void vms_skip(struct vms_span *s, size_t count) {
    s->at += count;
    s->len -= count;
}

VMS_INLINE void vms_skip_spaces(struct vms_span *s) {
    while (s->len && s->at[0] == ' ')
        vms_skip(s, 1);
}

VMS_INLINE bool vms_take(struct vms_span *s, const char *text) {
    if (!vms_starts_with(*s, text))
        return false;
    vms_skip(s, strlen(text));
    return true;
}

/* Moves past the first occurrence of `text`; `before` (may be NULL) gets what came first. */
VMS_INLINE bool vms_take_through(struct vms_span *s, const char *text, struct vms_span *before) {
    const char *found = strlen(text) == 1 ? vms_find_char(*s, text[0]) : vms_find(*s, text);
    if (!found)
        return false;
    if (before)
        *before = vms_span_between(s->at, found);
    *s = vms_span_between(found + strlen(text), vms_span_end(*s));
    return true;
}

/* Skips spaces, then takes a run of anything else. False at the end. */
VMS_INLINE bool vms_take_word(struct vms_span *s, struct vms_span *word) {
    vms_skip_spaces(s);
    size_t len = 0;
    while (len < s->len && s->at[len] != ' ')
        len++;
    *word = (struct vms_span){s->at, len};
    vms_skip(s, len);
    return len > 0;
}

VMS_INLINE struct vms_span vms_trim_end(struct vms_span s) {
    while (s.len && vms_is_blank(s.at[s.len - 1]))
        s.len--;
    return s;
}

VMS_INLINE struct vms_span vms_trim(struct vms_span s) {
    while (s.len && vms_is_blank(s.at[0]))
        vms_skip(&s, 1);
    return vms_trim_end(s);
}

/* The last part of a path. */
VMS_INLINE const char *vms_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
