/* compare.h - a comparison, for people and for programs. */
#ifndef VMS_RENDER_COMPARE_COMPARE_H
#define VMS_RENDER_COMPARE_COMPARE_H

#include "analyse/compare.h"
#include "chart/overlay.h"
#include "render/page.h"

void vms_render_comparison(struct vms_page *page, const struct vms_comparison *comparison);
void vms_render_comparison_json(FILE *out, const struct vms_comparison *comparison);

/* One offline page. False when out of memory. */
bool vms_render_comparison_html(FILE *out, const struct vms_comparison *comparison,
                                const struct vms_overlay *overlay);

#endif
