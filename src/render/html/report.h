/* report.h - an analysis as one HTML page. web/report/report.d.ts gives the form of its data. */
#ifndef VMS_RENDER_HTML_REPORT_H
#define VMS_RENDER_HTML_REPORT_H

#include "analyse/analysis.h"

#include <stdio.h>

/* The analysis must have a stream. A NULL title names the page after the logs.
 * False when out of memory; write errors are left on the stream. */
bool vms_render_report(FILE *out, const struct vms_analysis *analysis, const char *title);

#endif
