#include "render/cairo/image.h"

#include "render/cairo/drawing.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

static const double pixels_per_point = 1.5;

bool vms_can_draw_images(void) {
    return true;
}

/* The caller finds a failure on the stream, where errno still gives its reason. */
static cairo_status_t write_bytes(void *out, const unsigned char *bytes, unsigned length) {
    fwrite(bytes, 1, length, out);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *make_surface(FILE *out, enum vms_image_type type, double height) {
    if (type == VMS_SVG)
        return cairo_svg_surface_create_for_stream(write_bytes, out, VMS_IMAGE_WIDTH, height);
    if (type == VMS_PDF)
        return cairo_pdf_surface_create_for_stream(write_bytes, out, VMS_IMAGE_WIDTH, height);
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)(VMS_IMAGE_WIDTH * pixels_per_point), (int)(height * pixels_per_point));
    cairo_surface_set_device_scale(surface, pixels_per_point, pixels_per_point);
    return surface;
}

bool vms_image_write(FILE *out, enum vms_image_type type, const struct vms_chart *chart, const char *caption,
                     struct vms_error *err) {
    double height = vms_drawing_height(chart);
    cairo_surface_t *surface = make_surface(out, type, height);
    cairo_t *cairo = cairo_create(surface);
    vms_draw_chart(cairo, chart, caption, VMS_IMAGE_WIDTH, height);
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    if (!status && type == VMS_PNG)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, out);
    cairo_surface_finish(surface);
    if (!status)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return !status || vms_fail(err, VMS_ERR_IO, "cannot draw the chart: %s", cairo_status_to_string(status));
}
