/* parts.c - each pause, stacked by phase. */
#include "chart/walk.h"

static const struct vms_fact_series part_series[] = {
    {VMS_SCAVENGE_NS, {.name = "scavenge", .mark = VMS_MARK_BARS, .colour = VMS_BLUE}},
    {VMS_MARK_NS, {.name = "mark", .mark = VMS_MARK_BARS, .colour = VMS_ORANGE}},
    {VMS_SWEEP_NS, {.name = "sweep", .mark = VMS_MARK_BARS, .colour = VMS_GREEN}},
    {VMS_COMPACT_NS, {.name = "compact", .mark = VMS_MARK_BARS, .colour = VMS_PURPLE}},
    {VMS_EXTERNAL_NS, {.name = "external", .mark = VMS_MARK_BARS, .colour = VMS_RED}},
};

static const enum vms_colour phase_colours[] = {VMS_BLUE,   VMS_ORANGE, VMS_GREEN,
                                                VMS_PURPLE, VMS_RED,    VMS_YELLOW};

/* How a pause is cut up: into the parts that runtimes share, or else into its own costliest outer phases. */
struct cut {
    size_t part_count; /* Then come "other" and the steps. */
    uint32_t phases[VMS_COUNT(phase_colours)];
    bool by_phase, with_steps;
};

VMS_INLINE void put_phases(const struct vms_walk *walk, const struct cut *cut, double *y) {
    size_t count;
    const struct vms_sample *samples = vms_event_phases(walk->stream, walk->event, &count);
    for (size_t i = 0; i < count; i++)
        for (size_t part = 0; part < cut->part_count; part++)
            if (samples[i].phase == cut->phases[part])
                y[part] = (isnan(y[part]) ? 0 : y[part]) + (double)samples[i].ns;
}

VMS_INLINE bool parts_row(const struct vms_walk *walk, double *y) {
    const struct cut *cut = walk->context;
    bool stepped = cut->with_steps &&
                   vms_put(&y[cut->part_count + 1], vms_fact(walk->stream, walk->event, VMS_STEPS_NS));
    if (!vms_is_single_pause(walk->stream, walk->event))
        return stepped;
    if (cut->by_phase)
        put_phases(walk, cut, y);
    else
        vms_put_facts(walk, part_series, VMS_COUNT(part_series), y);
    double whole = (double)walk->event->duration_ns, parts = 0;
    for (size_t i = 0; i < cut->part_count; i++)
        parts += isnan(y[i]) ? 0 : y[i];
    y[cut->part_count] = whole > parts ? whole - parts : 0;
    return true;
}

/* Finds the costliest outer phases of pauses, and gives their total. */
static int64_t choose_phases(const struct vms_stream *stream, struct vms_arena *arena, struct cut *cut) {
    int64_t *totals = VMS_NEW(arena, int64_t, stream->phases.count + 1), chosen_ns = 0;
    for (size_t i = 0; totals && stream->phases.count && i < stream->events.count; i++) {
        const struct vms_event *event = &stream->events.items[i];
        size_t count;
        const struct vms_sample *samples = vms_event_phases(stream, event, &count);
        for (size_t at = 0; at < count && vms_is_single_pause(stream, event); at++) {
            const struct vms_phase *phase = vms_stream_phase(stream, samples[at].phase);
            if (!phase->parent && phase->site == VMS_IN_EVENT)
                totals[samples[at].phase] = vms_add(totals[samples[at].phase], samples[at].ns);
        }
    }
    while (totals && cut->part_count < VMS_COUNT(cut->phases)) {
        uint32_t costliest = 0;
        for (uint32_t phase = 1; phase <= stream->phases.count; phase++)
            costliest = totals[phase] > totals[costliest] ? phase : costliest;
        if (!costliest)
            break;
        cut->phases[cut->part_count++] = costliest;
        chosen_ns = vms_add(chosen_ns, totals[costliest]);
        totals[costliest] = 0;
    }
    return chosen_ns;
}

static void make(const struct vms_subject *subject, struct vms_chart *chart, bool with_steps) {
    const struct vms_stream *stream = subject->stream;
    int64_t parts_ns = 0; /* External time alone, which short logs give, explains nothing. */
    for (enum vms_row row = VMS_ROW_SCAVENGE; row <= VMS_ROW_COMPACT; row++)
        parts_ns = vms_add(parts_ns, subject->stats->rows[row].total_ns);
    struct cut cut = {.with_steps = with_steps};
    cut.by_phase = parts_ns < subject->stats->pause.total_ns / 2 &&
                   choose_phases(stream, &chart->arena, &cut) > parts_ns;
    if (cut.by_phase) {
        for (size_t i = 0; i < cut.part_count; i++)
            vms_chart_add_series(
                chart, vms_name_text(subject->timeline, vms_stream_phase(stream, cut.phases[i])->name),
                VMS_MARK_BARS, phase_colours[i]);
    } else if (parts_ns > 0) {
        cut.part_count = VMS_COUNT(part_series);
        vms_add_fact_series(subject, chart, part_series, cut.part_count);
    } else {
        return;
    }
    vms_chart_add_series(chart, "other", VMS_MARK_BARS, VMS_GREY);
    vms_chart_add_series(chart, "incremental steps", VMS_MARK_BARS, VMS_SKY);
    chart->y = vms_duration_axis("time");
    vms_walk_events(subject, chart, parts_row, VMS_WITHOUT_FLOW, &cut);
}

void vms_chart_phases(const struct vms_subject *subject, struct vms_chart *chart) {
    chart->note = "A bar is one pause.";
    make(subject, chart, false);
}

void vms_chart_phases_and_steps(const struct vms_subject *subject, struct vms_chart *chart) {
    chart->note = "Steps ran before their pause, and are no part of it.";
    if (subject->stats->rows[VMS_ROW_STEPS].total_ns > 0)
        make(subject, chart, true);
}
