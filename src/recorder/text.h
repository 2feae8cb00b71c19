/* text.h - writing numbers and names without stdio, which locks, allocates and follows the locale. */
#ifndef VMS_RECORDER_TEXT_H
#define VMS_RECORDER_TEXT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct text {
    char *bytes;
    size_t used, capacity;
    size_t lost; /* What did not fit. */
    /* Makes room in a full buffer. NULL to cut the text short. */
    void (*drain)(struct text *text);
};

void vms_rec_put_in_pieces(struct text *text, const char *bytes, size_t count);

static inline void put_bytes(struct text *text, const char *bytes, size_t count) {
    if (count < text->capacity - text->used) {
        memcpy(text->bytes + text->used, bytes, count);
        text->used += count;
    } else {
        vms_rec_put_in_pieces(text, bytes, count);
    }
}

static inline void put(struct text *text, const char *words) {
    put_bytes(text, words, strlen(words));
}

void vms_rec_put_number(struct text *text, uint64_t number);

/* 12345 with 3 decimals is "12.345". */
void vms_rec_put_fixed(struct text *text, uint64_t number, int decimals);

/* What printf's "%.*f" gives in the C locale, for 1 to 3 decimals and a value from 0 to 2^52. */
void vms_rec_put_rounded(struct text *text, double value, int decimals);

/* A name on one line of plain text: control characters and bytes that are not UTF-8 become \xNN. */
void vms_rec_put_plain(struct text *text, const char *name);

/* A JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD. */
void vms_rec_put_quoted(struct text *text, const char *name);

/* Copies as many whole characters as fit, and a NUL. */
void vms_rec_copy_name(char *to, size_t size, const char *name);

#endif
