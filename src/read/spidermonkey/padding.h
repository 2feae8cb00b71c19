/* padding.h - looks at eight bytes at a time. Half of what the engine prints is spaces, in runs of every
 * length, and a loop over them is what the processor mispredicts most. */
#ifndef VMS_READ_SPIDERMONKEY_PADDING_H
#define VMS_READ_SPIDERMONKEY_PADDING_H

#include "base/span.h"

#include <endian.h>
#include <stdint.h>

#define VMS_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* The first byte is the lowest. */
VMS_INLINE uint64_t vms_moz_word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* The same as vms_skip_spaces. */
VMS_INLINE void vms_moz_skip_padding(struct vms_span *text) {
    for (; text->len >= 8; vms_skip(text, 8)) {
        uint64_t ink = vms_moz_word_at(text->at) ^ VMS_EACH_BYTE(' ');
        if (ink) {
            vms_skip(text, (size_t)__builtin_ctzll(ink) / 8);
            return;
        }
    }
    vms_skip_spaces(text);
}

#endif
