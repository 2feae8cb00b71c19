#include "base/memory.h"

#include "base/system.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

bool vms_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t wanted = *capacity < 4 ? 4 : *capacity * 2, bytes;
    if (wanted < needed)
        wanted = needed;
    if (__builtin_mul_overflow(wanted, item_size, &bytes))
        return false;
    bytes = vms_system_fit_large_pages(bytes);
    void *old;
    memcpy(&old, items, sizeof old);
    void *grown = realloc(old, bytes);
    if (!grown)
        return false;
    vms_system_prefer_large_pages(grown, bytes);
    memcpy(items, &grown, sizeof grown);
    *capacity = bytes / item_size;
    return true;
}

bool vms_buffer_add(struct vms_buffer *buffer, struct vms_span bytes) {
    if (!VMS_RESERVE(*buffer, bytes.len))
        return false;
    if (bytes.len)
        memcpy(buffer->items + buffer->count, bytes.at, bytes.len);
    buffer->count += bytes.len;
    return true;
}

void vms_buffer_drop_front(struct vms_buffer *buffer, size_t count) {
    if (count == 0)
        return;
    buffer->count -= count;
    memmove(buffer->items, buffer->items + count, buffer->count);
}

struct vms_arena_block {
    struct vms_arena_block *next;
    size_t used, size;
    _Alignas(max_align_t) char bytes[];
};

enum {
    FIRST_BLOCK = 1024,
    LARGEST_BLOCK = 256 * 1024
};

static struct vms_arena_block *add_block(struct vms_arena *arena, size_t needed) {
    size_t size = arena->blocks ? arena->blocks->size * 2 : FIRST_BLOCK;
    size = size > LARGEST_BLOCK ? LARGEST_BLOCK : size;
    size = size < needed ? needed : size;
    struct vms_arena_block *block = calloc(1, sizeof *block + size);
    if (block) {
        block->size = size;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    return block;
}

void *vms_arena_alloc(struct vms_arena *arena, size_t count, size_t item_size) {
    const size_t align = _Alignof(max_align_t);
    size_t bytes;
    struct vms_arena_block *block = NULL;
    if (!__builtin_mul_overflow(count, item_size, &bytes) && bytes < SIZE_MAX / 2) {
        bytes = (bytes + align - 1) / align * align;
        block = arena->blocks;
        if (!block || block->size - block->used < bytes)
            block = add_block(arena, bytes);
    }
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

const char *vms_arena_copy(struct vms_arena *arena, struct vms_span text) {
    char *copy = text.len ? vms_arena_alloc(arena, text.len + 1, 1) : NULL;
    return copy ? memcpy(copy, text.at, text.len) : "";
}

const char *vms_arena_vprintf(struct vms_arena *arena, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    int len = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = len > 0 ? vms_arena_alloc(arena, (size_t)len + 1, 1) : NULL;
    if (!text)
        return "";
    vsnprintf(text, (size_t)len + 1, format, values);
    return text;
}

const char *vms_arena_printf(struct vms_arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = vms_arena_vprintf(arena, format, values);
    va_end(values);
    return text;
}

void vms_arena_adopt(struct vms_arena *arena, struct vms_arena *from) {
    /* They go behind the block that is being filled. */
    struct vms_arena_block **place = arena->blocks ? &arena->blocks->next : &arena->blocks,
                           **end = &from->blocks;
    while (*end)
        end = &(*end)->next;
    *end = *place;
    *place = from->blocks;
    arena->failed |= from->failed;
    *from = (struct vms_arena){0};
}

void vms_arena_free(struct vms_arena *arena) {
    while (arena->blocks) {
        struct vms_arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->failed = false;
}
