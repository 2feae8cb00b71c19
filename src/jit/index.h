/* index.h - a map from bytes to a pointer, for joining records by address, id or origin. */
#ifndef VMS_JIT_INDEX_H
#define VMS_JIT_INDEX_H

#include "base/names.h"

/* Zero it to start. */
struct vms_jit_index {
    struct vms_names keys;
    VMS_ARRAY(void *) values; /* In order of arrival. */
};

/* An object's bytes as a key. It must have no padding. */
#define VMS_JIT_KEY(object) ((struct vms_span){(const char *)&(object), sizeof(object)})

/* The slot of a new key holds NULL, and moves when
 * another key is added. The key must not be empty. NULL, with arena->failed set, when out of memory. */
void **vms_jit_slot(struct vms_jit_index *index, struct vms_span key, struct vms_arena *arena);
/* The same, but a new key gets `size` zeroed bytes from the arena, and the value is returned. */
void *vms_jit_entry(struct vms_jit_index *index, struct vms_span key, struct vms_arena *arena, size_t size);
void *vms_jit_find(const struct vms_jit_index *index, struct vms_span key);
void vms_jit_index_free(struct vms_jit_index *index);

#endif
