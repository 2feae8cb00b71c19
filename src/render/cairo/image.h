/* image.h - a chart as a PNG, SVG or PDF file. */
#ifndef VMS_RENDER_CAIRO_IMAGE_H
#define VMS_RENDER_CAIRO_IMAGE_H

#include "base/error.h"
#include "chart/chart.h"

#include <stdio.h>

enum vms_image_type {
    VMS_PNG,
    VMS_SVG,
    VMS_PDF,
};

enum {
    VMS_IMAGE_WIDTH = 1100 /* In points. More slices of x than this cannot be seen. */
};

/* False in a build without cairo, where writing always fails. */
bool vms_can_draw_images(void);

/* `caption` says whose chart it is. Write errors are left on the stream. */
bool vms_image_write(FILE *out, enum vms_image_type type, const struct vms_chart *chart, const char *caption,
                     struct vms_error *err);

#endif
