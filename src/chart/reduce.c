#include "chart/reduce.h"

#include <math.h>
#include <stdlib.h>

/* A slice has one record for the stack of bars, then these for each series. */
enum {
    HIGHEST,
    LOWEST,
    FIRST,
    RECORDS_PER_SERIES,
    STACK_RECORDS = 1
};

struct vms_slice {
    double highest[VMS_MAX_SERIES], lowest[VMS_MAX_SERIES], tallest_stack;
    uint64_t held; /* One bit for each record that a row holds. */
};

static void hold(struct vms_reducer *reducer, size_t slice, size_t record, const struct vms_chart_row *row) {
    reducer->holders[slice * reducer->records_per_slice + record] = *row;
    reducer->slices[slice].held |= UINT64_C(1) << record;
}

static void note_extreme(struct vms_reducer *reducer, size_t at, size_t series,
                         const struct vms_chart_row *row) {
    struct vms_slice *slice = &reducer->slices[at];
    enum vms_mark mark = reducer->chart->series[series].mark;
    size_t records = STACK_RECORDS + series * RECORDS_PER_SERIES;
    double y = row->y[series];
    if ((mark == VMS_MARK_DOTS || mark == VMS_MARK_CROSSES) && isinf(slice->highest[series]))
        hold(reducer, at, records + FIRST, row);
    if (y > slice->highest[series]) {
        slice->highest[series] = y;
        hold(reducer, at, records + HIGHEST, row);
    }
    if (y < slice->lowest[series]) {
        slice->lowest[series] = y;
        if (mark != VMS_MARK_BARS && mark != VMS_MARK_SPANS)
            hold(reducer, at, records + LOWEST, row);
    }
}

static void offer(struct vms_reducer *reducer, const struct vms_chart_row *row) {
    const struct vms_chart *chart = reducer->chart;
    double place = (row->x - chart->x.min) * reducer->slices_per_x;
    size_t last = reducer->slice_count - 1;
    size_t at = place <= 0 ? 0 : place >= (double)last ? last : (size_t)place;
    struct vms_slice *slice = &reducer->slices[at];
    reducer->slice_rows[at]++;
    double stack = 0;
    for (size_t i = 0; i < chart->series_count; i++) {
        double y = row->y[i];
        if (isnan(y))
            continue;
        if (y > slice->highest[i] || y < slice->lowest[i])
            note_extreme(reducer, at, i, row);
        if (chart->series[i].mark == VMS_MARK_BARS)
            stack += y;
    }
    if (stack > slice->tallest_stack) {
        slice->tallest_stack = stack;
        hold(reducer, at, 0, row);
    }
}

static bool start_slicing(struct vms_reducer *reducer) {
    struct vms_chart *chart = reducer->chart;
    size_t count = reducer->row_limit / VMS_ROWS_PER_SLICE + (reducer->row_limit < VMS_ROWS_PER_SLICE);
    reducer->records_per_slice = STACK_RECORDS + chart->series_count * RECORDS_PER_SERIES;
    reducer->slices = calloc(count, sizeof *reducer->slices);
    reducer->holders = calloc(count, reducer->records_per_slice * sizeof *reducer->holders);
    reducer->slice_rows = VMS_NEW(&chart->arena, int64_t, count);
    if (!reducer->slices || !reducer->holders || !reducer->slice_rows)
        return false;
    reducer->slice_count = count;
    reducer->slices_per_x = chart->x.max > chart->x.min ? (double)count / (chart->x.max - chart->x.min) : 0;
    for (size_t at = 0; at < count; at++) {
        for (size_t i = 0; i < chart->series_count; i++) {
            reducer->slices[at].highest[i] = -INFINITY;
            reducer->slices[at].lowest[i] = INFINITY;
        }
    }
    for (size_t i = 0; i < chart->rows.count; i++)
        offer(reducer, &chart->rows.items[i]);
    chart->rows.count = 0;
    return true;
}

void vms_reducer_add(struct vms_reducer *reducer, const struct vms_chart_row *row, bool pinned) {
    struct vms_chart *chart = reducer->chart;
    if (chart->arena.failed)
        return;
    if (pinned && !VMS_PUSH(reducer->pinned, *row))
        chart->arena.failed = true;
    if (!reducer->slice_count && chart->rows.count < reducer->row_limit)
        vms_chart_add_row(chart, row);
    else if (reducer->slice_count || start_slicing(reducer))
        offer(reducer, row);
    else
        chart->arena.failed = true;
}

/* Adds the row unless it is among those from `from` on. */
static void add_once(struct vms_chart *chart, size_t from, const struct vms_chart_row *row) {
    for (size_t i = from; i < chart->rows.count; i++)
        if (chart->rows.items[i].source == row->source)
            return;
    vms_chart_add_row(chart, row);
}

static void add_holders(const struct vms_reducer *reducer) {
    struct vms_chart *chart = reducer->chart;
    for (size_t at = 0; at < reducer->slice_count; at++) {
        size_t from = chart->rows.count;
        for (size_t record = 0; record < reducer->records_per_slice; record++)
            if (reducer->slices[at].held >> record & 1)
                add_once(chart, from, &reducer->holders[at * reducer->records_per_slice + record]);
        chart->full_row_count += reducer->slice_rows[at];
    }
    for (size_t i = 0; i < reducer->pinned.count; i++)
        add_once(chart, 0, &reducer->pinned.items[i]);
    chart->slice_rows = reducer->slice_rows;
    chart->slice_count = reducer->slice_count;
}

void vms_reducer_finish(struct vms_reducer *reducer) {
    if (reducer->slice_count)
        add_holders(reducer);
    free(reducer->pinned.items);
    free(reducer->slices);
    free(reducer->holders);
}
