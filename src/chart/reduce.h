/* reduce.h - fills a chart from any number of rows, in bounded memory, without losing an extreme.
 *
 * Up to the limit every row is kept. Past it, x is cut into equal slices, and each slice keeps the rows where
 * a series or the stack of bars is highest, and where a line or dots are lowest. Dots also keep their first
 * row, so that the usual value shows between the extremes. Rows are never averaged: each is a real one.
 */
#ifndef VMS_CHART_REDUCE_H
#define VMS_CHART_REDUCE_H

#include "chart/chart.h"

enum {
    VMS_ROWS_PER_SLICE = 10 /* The limit is cut into slices of this many rows. */
};

/* Set `chart`, whose series and x axis must be final, and `row_limit`; zero the rest. */
struct vms_reducer {
    struct vms_chart *chart;
    size_t row_limit;

    VMS_ARRAY(struct vms_chart_row) pinned;
    struct vms_slice *slices;
    struct vms_chart_row *holders; /* The rows that hold each slice's records. */
    int64_t *slice_rows;
    size_t slice_count, records_per_slice;
    double slices_per_x;
};

/* Each row needs a source of its own. A pinned row is kept whatever its values. */
void vms_reducer_add(struct vms_reducer *reducer, const struct vms_chart_row *row, bool pinned);

/* Puts the kept rows in the chart and frees the reducer. */
void vms_reducer_finish(struct vms_reducer *reducer);

#endif
