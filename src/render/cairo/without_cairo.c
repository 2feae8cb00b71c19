/* without_cairo.c - image.h for a build that has no cairo. */
#include "render/cairo/image.h"

bool vms_can_draw_images(void) {
    return false;
}

bool vms_image_write(FILE *out, enum vms_image_type type, const struct vms_chart *chart, const char *caption,
                     struct vms_error *err) {
    (void)out, (void)type, (void)chart, (void)caption;
    return vms_fail(err, VMS_ERR_USAGE, "this build has no cairo");
}
