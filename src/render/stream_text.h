/* stream_text.h - one stream's statistics as tables on a page. */
#ifndef VMS_RENDER_STREAM_TEXT_H
#define VMS_RENDER_STREAM_TEXT_H

#include "analyse/stats.h"
#include "render/page.h"

/* "JVM (G1), pid 4121": what it is, and which. */
const char *vms_describe_stream(struct vms_arena *arena, const struct vms_stream *stream);

/* "api.log  V8, pid 4121, 8 min 00 s, 236 collections" */
void vms_render_stream_heading(struct vms_page *page, const struct vms_stats *stats);

/* The first screen: pauses by kind, then the live heap, allocation and MMU. */
void vms_render_stream_overview(struct vms_page *page, const struct vms_stats *stats);

/* The rest: longest pauses, causes, worst windows, time beside pauses, heap, throughput. */
void vms_render_stream_details(struct vms_page *page, const struct vms_timeline *timeline,
                               const struct vms_stats *stats);

/* What the log cannot show among `gaps`, how to get it, and the reader's notes. */
void vms_render_stream_notes(struct vms_page *page, const struct vms_stream *stream, unsigned gaps);

/* The overview's first table alone: pauses by kind. */
void vms_render_stream_kinds(struct vms_page *page, const struct vms_stats *stats);

#endif
