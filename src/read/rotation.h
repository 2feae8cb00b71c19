/* rotation.h - puts the pieces of a rotated log in the order they were written.
 *
 * Names do not tell: logrotate counts down to the newest, Mono counts up, and the JVM goes round a ring.
 * Of the orders that those schemes allow, the one is taken in which the pieces' first events step back in
 * time least often; then the one that file times agree with; then the custom of the numbering.
 */
#ifndef VMS_READ_ROTATION_H
#define VMS_READ_ROTATION_H

#include "input/paths.h"
#include "read/load.h"

/* False when out of memory. */
bool vms_order_pieces(struct vms_file_set *set, const struct vms_load_options *options);

#endif
