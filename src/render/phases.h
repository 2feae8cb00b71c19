/* phases.h - phase trees, for people and for programs. Both fail only when out of memory. */
#ifndef VMS_RENDER_PHASES_H
#define VMS_RENDER_PHASES_H

#include "analyse/phases.h"
#include "render/page.h"

/* Unless `every_phase`, those under a thousandth of their tree are left out. */
bool vms_render_phases(struct vms_page *page, const struct vms_timeline *timeline, bool every_phase);
bool vms_render_phases_json(FILE *out, const struct vms_timeline *timeline);

#endif
