/* padding.h - looks at eight bytes at a time. Half of what the engine prints is spaces, in runs of every
 * length, and a loop over them is what the processor mispredicts most. */
#ifndef VMS_READ_SPIDERMONKEY_PADDING_H
#define VMS_READ_SPIDERMONKEY_PADDING_H

#include "base/number.h"

/* The same as vms_skip_spaces. */
VMS_INLINE void vms_moz_skip_padding(struct vms_span *text) {
    for (; text->len >= 8; vms_skip(text, 8)) {
        uint64_t ink = vms_eight_bytes(text->at) ^ VMS_EACH_BYTE(' ');
        if (ink) {
            vms_skip(text, (size_t)__builtin_ctzll(ink) / 8);
            return;
        }
    }
    vms_skip_spaces(text);
}

#endif
