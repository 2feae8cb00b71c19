/* memory.h - growing arrays, growing byte buffers, and an arena for things that die together. */
#ifndef VMS_BASE_MEMORY_H
#define VMS_BASE_MEMORY_H

#include "base/span.h"

#include <stdarg.h>

/* A growing array: zero it to start, free(items) to end. */
#define VMS_ARRAY(type)                                                                                      \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        size_t count, capacity;                                                                              \
    }

/* Makes room for `more` further items. False when out of memory, with the array intact. */
#define VMS_RESERVE(array, more)                                                                             \
    (((array).items && (array).capacity - (array).count >= (size_t)(more)) ||                                \
     vms_grow(&(array).items, &(array).capacity, (array).count + (more),                                     \
              sizeof(__typeof__(*(array).items))))

/* Appends one item. False when out of memory. */
#define VMS_PUSH(array, ...) (VMS_RESERVE(array, 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Takes one of the `count` items out of any array, keeping the order of the rest, and lowers `count`. */
#define VMS_REMOVE(items, count, index)                                                                      \
    memmove((items) + (index), (items) + (index) + 1, (--(count) - (index)) * sizeof *(items))

/* `items` is the address of the array's pointer. */
bool vms_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

struct vms_buffer {
    char *items;
    size_t count, capacity;
};

bool vms_buffer_add(struct vms_buffer *buffer, struct vms_span bytes);
void vms_buffer_drop_front(struct vms_buffer *buffer, size_t count);

static inline struct vms_span vms_buffer_span(const struct vms_buffer *buffer) {
    return (struct vms_span){buffer->items ? buffer->items : "", buffer->count};
}

/* Zero it to start. A failed allocation sets `failed`, so that a caller can check once at the end. */
struct vms_arena {
    struct vms_arena_block *blocks;
    bool failed;
};

/* Zeroed memory, or NULL. */
void *vms_arena_alloc(struct vms_arena *arena, size_t count, size_t item_size);
#define VMS_NEW(arena, type, count) ((type *)vms_arena_alloc(arena, count, sizeof(type)))

/* These give "" when out of memory, never NULL. */
const char *vms_arena_copy(struct vms_arena *arena, struct vms_span text);
const char *vms_arena_printf(struct vms_arena *arena, const char *format, ...) VMS_PRINTF(2, 3);
const char *vms_arena_vprintf(struct vms_arena *arena, const char *format, va_list values) VMS_PRINTF(2, 0);

static inline const char *vms_arena_copy_or_null(struct vms_arena *arena, const char *text_or_null) {
    return text_or_null ? vms_arena_copy(arena, vms_span_of(text_or_null)) : NULL;
}

/* Makes all that `from` holds, and its failure, `arena`'s. Nothing moves, and `from` is left empty. */
void vms_arena_adopt(struct vms_arena *arena, struct vms_arena *from);

void vms_arena_free(struct vms_arena *arena);

#endif
