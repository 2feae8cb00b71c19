#include "jit/index.h"

#include <stdlib.h>

void **vms_jit_slot(struct vms_jit_index *index, struct vms_span key, struct vms_arena *arena) {
    uint32_t number = VMS_RESERVE(index->values, 1) ? vms_names_add(&index->keys, key) : 0;
    if (!number) {
        arena->failed = true;
        return NULL;
    }
    if (number > index->values.count)
        index->values.items[index->values.count++] = NULL;
    return &index->values.items[number - 1];
}

void *vms_jit_entry(struct vms_jit_index *index, struct vms_span key, struct vms_arena *arena, size_t size) {
    void **slot = vms_jit_slot(index, key, arena);
    if (slot && !*slot)
        *slot = vms_arena_alloc(arena, 1, size);
    return slot ? *slot : NULL;
}

void *vms_jit_find(const struct vms_jit_index *index, struct vms_span key) {
    uint32_t number = vms_names_find(&index->keys, key);
    return number ? index->values.items[number - 1] : NULL;
}

void vms_jit_index_free(struct vms_jit_index *index) {
    vms_names_free(&index->keys);
    free(index->values.items);
    *index = (struct vms_jit_index){0};
}
