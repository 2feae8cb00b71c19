/* rows.h - a row for each pause, as CSV or JSON Lines. docs/export.md describes the columns.
 *
 * Both return false when out of memory, and leave write errors on `out`.
 */
#ifndef VMS_RENDER_EXPORT_ROWS_H
#define VMS_RENDER_EXPORT_ROWS_H

#include "timeline/timeline.h"

#include <stdio.h>

bool vms_export_csv(FILE *out, const struct vms_timeline *timeline);
bool vms_export_jsonl(FILE *out, const struct vms_timeline *timeline);

#endif
