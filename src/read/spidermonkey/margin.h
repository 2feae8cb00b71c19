/* margin.h - what an unknown shipper puts before every line of a block: "[INFO] ", "#12 45.67 ", "gc.log:7:".
 *
 * A block's inner lines have no mark to search for, and their indentation matters. So the margin is learnt
 * from a line that does have one, and is matched by shape: its numbers may differ from line to line.
 */
#ifndef VMS_READ_SPIDERMONKEY_MARGIN_H
#define VMS_READ_SPIDERMONKEY_MARGIN_H

#include "base/span.h"

/* Zero it to start. */
struct vms_moz_margin {
    size_t len;
    char text[256];
};

/* `before` came before the mark. It may end with program output that had no newline. */
void vms_moz_learn_margin(struct vms_moz_margin *margin, struct vms_span before);

/* The line, less as much of the margin as it begins with. No word is cut in two. */
struct vms_span vms_moz_past_margin(const struct vms_moz_margin *margin, struct vms_span line);

#endif
