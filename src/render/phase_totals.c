/* phase_totals.c - whole-run phase totals, in the form that scripts around parse-gc-phase-timings expect. */
#include "render/phase_totals.h"

#include "analyse/phase_totals.h"
#include "base/escape.h"

#include <math.h>

enum {
    INDENT_COLUMNS = 5
};

static const struct {
    enum vms_kind kind;
    const char *word;
} sets[] = {{VMS_KIND_COUNT, "All"}, {VMS_YOUNG, "Eden"}, {VMS_FULL, "Full"}};

static void print_figure(FILE *out, const char *label, double value) {
    if (isnan(value))
        fprintf(out, "%snan", label);
    else
        fprintf(out, "%s%.2f", label, value);
}

static double milliseconds(int64_t ns) {
    return vms_known(ns) ? (double)ns / VMS_MS : NAN;
}

static void print_row(FILE *out, const struct vms_timeline *timeline, const struct vms_phase_total_row *row,
                      const char *set) {
    fprintf(out, "%*s", row->depth * INDENT_COLUMNS, "");
    vms_write_text(out, vms_name_text(timeline, row->total->name));
    fprintf(out, " - %s", set);
    print_figure(out, " total: ", milliseconds(row->total->total_ns));
    print_figure(out, ", avg: ", milliseconds(row->total->mean_ns));
    print_figure(out, " - ", row->share * 100);
    fputs("%\n", out);
}

bool vms_render_phase_totals(FILE *out, const struct vms_timeline *timeline,
                             const struct vms_stream *stream) {
    struct vms_arena arena = {0};
    bool ok = true;
    for (size_t set = 0; ok && set < VMS_COUNT(sets); set++) {
        struct vms_phase_total_rows rows;
        ok = vms_phase_total_rows_of(stream, sets[set].kind, &arena, &rows);
        for (size_t i = 0; i < rows.count; i++)
            print_row(out, timeline, &rows.items[i], sets[set].word);
        fputc('\n', out);
    }
    vms_arena_free(&arena);
    return ok;
}
