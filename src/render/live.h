/* live.h - the state of a log that is being followed: as a screen, or as one line. */
#ifndef VMS_RENDER_LIVE_H
#define VMS_RENDER_LIVE_H

#include "analyse/analysis.h"
#include "render/page.h"

struct vms_live {
    const char *log, *time_of_day;
    int64_t window_ns;
    int64_t collections, new_collections; /* Since the start, and since it was last shown. */
    const struct vms_analysis *analysis;  /* Of the window. */
};

void vms_render_live_screen(struct vms_page *page, const struct vms_live *live);
void vms_render_live_line(FILE *out, const struct vms_live *live);

#endif
