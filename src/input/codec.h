/* codec.h - the decodings that a source may need: gzip, zstd and UTF-16. */
#ifndef VMS_INPUT_CODEC_H
#define VMS_INPUT_CODEC_H

#include "base/span.h"

enum {
    VMS_MAGIC_BYTES = 4
};

struct vms_codec {
    const char *name;
    /* `head` holds VMS_MAGIC_BYTES, or the whole of a shorter file. */
    bool (*recognises)(struct vms_span head);
    void *(*open)(void); /* NULL when out of memory. */
    /* Takes from `in` and puts *count bytes in `out`; neither may move if it needs more input.
     * False if the input is corrupt, with *count still set. */
    bool (*decode)(void *state, struct vms_span *in, char *out, size_t size, size_t *count);
    /* Whether the input may end here. */
    bool (*is_whole)(const void *state);
    void (*close)(void *state);
};

/* Each list ends with NULL. */
extern const struct vms_codec *const vms_compressions[];
extern const struct vms_codec *const vms_encodings[];

#endif
