#include "render/stream_text.h"

#include "analyse/stops.h"
#include "render/process.h"

#include <math.h>
#include <stdio.h>

enum {
    LONGEST_SHOWN = 5,
    CAUSES_SHOWN = 8
};

static size_t rows_for(const struct vms_page *page, size_t usual) {
    return page->list_length ? page->list_length : usual;
}

static void put_duration(struct vms_table *table, int64_t ns) {
    vms_table_cell(table, vms_format_duration(ns).text);
}

static void put_size(struct vms_table *table, int64_t bytes) {
    vms_table_cell(table, vms_format_size(bytes).text);
}

static void put_count(struct vms_table *table, int64_t count) {
    vms_table_cell(table, vms_format_count(count).text);
}

/* A moment on the stream's clock, as a log would show it, and on the wall. Two cells. */
static void put_moment(struct vms_table *table, const struct vms_stream *stream, int64_t ns) {
    if (vms_known(ns))
        vms_table_cellf(table, VMS_PLAIN, "%.3f s", (double)vms_max(ns, 0) / VMS_SECOND);
    else
        vms_table_cell(table, "");
    struct vms_words wall = vms_format_stamp(vms_stream_wall_time(stream, ns));
    const char *time = strchr(wall.text, 'T');
    vms_table_cellf(table, VMS_PLAIN, "%.8s%s", time ? time + 1 : "", strchr(wall.text, 'Z') ? "Z" : "");
}

const char *vms_describe_stream(struct vms_arena *arena, const struct vms_stream *stream) {
    const char *text = stream->runtime->title;
    if (stream->collector)
        text = vms_arena_printf(arena, "%s (%s)", text, stream->collector);
    bool is_named =
        strcmp(stream->name, stream->log) != 0 && strcmp(stream->name, vms_base_name(stream->log)) != 0;
    struct vms_span name = vms_span_of(stream->name);
    if (vms_take(&name, stream->log))
        vms_skip_spaces(&name);
    return is_named ? vms_arena_printf(arena, "%s, %s", text, name.at) : text;
}

void vms_render_stream_heading(struct vms_page *page, const struct vms_stats *stats) {
    struct vms_arena arena = {0};
    const struct vms_stream *stream = stats->stream;
    vms_page_heading(page, "%s  %s, %s, %s collection%s", vms_base_name(stream->log),
                     vms_describe_stream(&arena, stream),
                     vms_known(stats->span_ns) ? vms_format_duration(stats->span_ns).text : "no clock",
                     vms_format_count(stats->collections).text, vms_plural(stats->collections));
    vms_arena_free(&arena);
}

static void put_kind(struct vms_table *table, const char *name, int64_t collections, bool with_collections,
                     const struct vms_distribution *pause) {
    vms_table_cell(table, name);
    put_count(table, with_collections ? collections : VMS_ABSENT);
    put_count(table, pause->count);
    const int64_t figures[] = {pause->total_ns, pause->mean_ns, pause->stddev_ns, pause->p50_ns,
                               pause->p90_ns,   pause->p99_ns,  pause->max_ns};
    for (size_t i = 0; i < VMS_COUNT(figures); i++)
        put_duration(table, figures[i]);
}

void vms_render_stream_kinds(struct vms_page *page, const struct vms_stats *stats) {
    bool counts_differ = false;
    for (int kind = 0; kind < VMS_KIND_COUNT; kind++)
        counts_differ |= stats->kinds[kind].collections != vms_or(stats->kinds[kind].pause.count, 0);
    struct vms_table table = {.layout = "lrrrRRrRrr"};
    vms_table_cells(&table, counts_differ ? "|cycles|pauses" : "||count");
    vms_table_cells(&table, "total|mean|stddev|p50|p90|p99|max");
    int shown = 0;
    for (enum vms_kind kind = 0; kind < VMS_KIND_COUNT; kind++) {
        const struct vms_kind_stats *figures = &stats->kinds[kind];
        if (figures->collections || figures->pause.count > 0) {
            put_kind(&table, vms_kind_word(kind), figures->collections, counts_differ, &figures->pause);
            shown++;
        }
    }
    if (shown > 1)
        put_kind(&table, "all", stats->collections, counts_differ, &stats->pause);
    vms_page_table(page, &table);
}

/* "20 ms", "1 s": windows are round. */
static struct vms_words window_words(int64_t ns) {
    struct vms_words words;
    bool in_seconds = ns >= VMS_SECOND;
    snprintf(words.text, sizeof words.text, "%lld %s", (long long)(ns / (in_seconds ? VMS_SECOND : VMS_MS)),
             in_seconds ? "s" : "ms");
    return words;
}

static void put_mmu_line(struct vms_table *table, const struct vms_stats *stats) {
    const char *line = "";
    for (size_t i = 0; i < stats->mmu_count && i < 4; i++)
        line = vms_arena_printf(&table->arena, "%s%s%s %s", line, i ? "   " : "",
                                window_words(stats->mmu[i].window_ns).text,
                                vms_format_share(stats->mmu[i].utilization).text);
    vms_table_cell(table, "MMU");
    vms_table_cell(table, line);
}

static void put_lost_line(struct vms_table *table, const char *label, const char *noun,
                          const struct vms_lost_time *lost) {
    const char *share = isfinite(lost->share) ? vms_arena_printf(&table->arena, "%s of the time; ",
                                                                 vms_format_share(lost->share).text)
                                              : "";
    const char *total = vms_known(lost->total_ns) ? vms_arena_printf(&table->arena, "%s in ",
                                                                     vms_format_duration(lost->total_ns).text)
                                                  : "";
    vms_table_cell(table, label);
    vms_table_cellf(table, VMS_PLAIN, "%s%s%s %s%s, longest %s", share, total,
                    vms_format_count(lost->count).text, noun, vms_plural(lost->count),
                    vms_format_duration(lost->max_ns).text);
}

static void put_cpu_line(struct vms_table *table, const struct vms_stats *stats) {
    const char *where = stats->gc_cpu_in_pauses ? ", in pauses" : "";
    if (isfinite(stats->gc_cpu_share)) {
        vms_table_cell(table, "GC CPU");
        vms_table_cellf(table, VMS_PLAIN, "%s of %lld processor%s%s",
                        vms_format_share(stats->gc_cpu_share).text, (long long)stats->stream->cpus,
                        vms_plural(stats->stream->cpus), where);
    } else if (stats->gc_cpu_in_pauses && stats->gc_cpu_ns > 0) {
        vms_table_cell(table, "GC CPU");
        vms_table_cellf(table, VMS_PLAIN, "%s%s", vms_format_duration(stats->gc_cpu_ns).text, where);
    }
}

void vms_render_stream_overview(struct vms_page *page, const struct vms_stats *stats) {
    vms_render_stream_kinds(page, stats);
    struct vms_table table = {.layout = "lL", .headless = true};
    const struct vms_range *live = &stats->sizes[VMS_LIVE];
    if (isfinite(stats->pause_share)) {
        vms_table_cell(&table, "paused");
        vms_table_cellf(&table, VMS_PLAIN, "%s of the time", vms_format_share(stats->pause_share).text);
    }
    if (stats->has_more_stops)
        put_lost_line(&table, "stopped", "stop", &stats->stops);
    if (stats->stalls.count)
        put_lost_line(&table, "stalled", "stall", &stats->stalls);
    put_cpu_line(&table, stats);
    if (stats->mmu_count)
        put_mmu_line(&table, stats);
    if (live->count)
        vms_table_cell(&table, "live heap");
    if (live->count == 1)
        put_size(&table, live->last);
    else if (live->count)
        vms_table_cellf(&table, VMS_PLAIN, "%s  %s → %s",
                        vms_sparkline(stats->live_steps, stats->live_step_count).text,
                        vms_format_size(live->first).text, vms_format_size(live->last).text);
    if (isfinite(stats->allocated.per_second)) {
        vms_table_cell(&table, "allocation");
        vms_table_cell(&table, vms_format_rate(stats->allocated.per_second).text);
    }
    vms_put_process_rows(&table, stats->stream);
    vms_page_table(page, &table);
}

static void put_what(struct vms_table *table, const struct vms_timeline *timeline, vms_name title,
                     vms_name cause) {
    vms_table_cellf(table, VMS_PLAIN, "%s%s%s", vms_name_text(timeline, title), title && cause ? ": " : "",
                    vms_name_text(timeline, cause));
}

/* The heading, and its table, unless that has nothing but its own headings. */
static void render_section(struct vms_page *page, const char *heading, struct vms_table *table) {
    if (table->cells.count > strlen(table->layout))
        vms_page_heading(page, "%s", heading);
    vms_page_table(page, table);
}

/* `length` heads the first column. A list of stops also says how much of each was what. */
static void render_longest(struct vms_page *page, const struct vms_timeline *timeline,
                           const struct vms_stats *stats, const char *length,
                           const struct vms_lost_time *lost) {
    const struct vms_stream *stream = stats->stream;
    bool in_parts = lost == &stats->stops && stats->has_more_stops;
    static const char *const layouts[2][2] = {{"rrRlL", "rrRML"}, {"rRRrRlL", "rRRrRML"}};
    struct vms_table table = {.layout = layouts[in_parts][timeline->spans_files]};
    vms_table_cell(&table, length);
    if (in_parts)
        vms_table_cells(&table, "stopping|pause");
    vms_table_cells(&table, "ended at|wall time|where|what");
    for (size_t i = 0; i < lost->longest_count && i < rows_for(page, LONGEST_SHOWN); i++) {
        const struct vms_event *event = lost->longest[i];
        put_duration(&table, vms_wait_ns(stream, event));
        vms_table_link(&table, event);
        if (in_parts) {
            put_duration(&table, vms_fact(stream, event, VMS_TIME_TO_STOP_NS));
            put_duration(&table, vms_is_pause(event) ? event->duration_ns : VMS_ABSENT);
        }
        put_moment(&table, stream, vms_end_ns(event));
        vms_table_cell(&table, vms_format_place(timeline, event->place).text);
        put_what(&table, timeline, event->title, event->cause);
    }
    render_section(page, vms_arena_printf(&table.arena, "Longest %ss", length), &table);
}

static void render_operations(struct vms_page *page, const struct vms_timeline *timeline,
                              const struct vms_stats *stats) {
    struct vms_table table = {.layout = "rrrL"};
    size_t shown = rows_for(page, CAUSES_SHOWN);
    vms_table_cells(&table, "count|total|max|operation");
    for (size_t i = 0; i < stats->operation_count && i < shown; i++) {
        const struct vms_cause_stats *operation = &stats->operations[i];
        put_count(&table, operation->pauses);
        put_duration(&table, operation->total_ns);
        put_duration(&table, operation->max_ns);
        put_what(&table, timeline, operation->title, operation->cause);
    }
    if (stats->operation_count > shown) {
        vms_table_cells(&table, "||");
        vms_table_cellf(&table, VMS_FAINT, "and %zu more, in --json", stats->operation_count - shown);
    }
    render_section(page, "Safepoints with no pause", &table);
}

static void render_causes(struct vms_page *page, const struct vms_timeline *timeline,
                          const struct vms_stats *stats) {
    struct vms_table table = {.layout = "rrrRlL"};
    bool counts_differ = false;
    for (size_t i = 0; i < stats->cause_count; i++)
        counts_differ |= stats->causes[i].collections != stats->causes[i].pauses;
    vms_table_cells(&table,
                    counts_differ ? "cycles|pauses|total|max|kind|what" : "|count|total|max|kind|what");
    size_t shown = rows_for(page, CAUSES_SHOWN);
    for (size_t i = 0; i < stats->cause_count && i < shown; i++) {
        const struct vms_cause_stats *cause = &stats->causes[i];
        put_count(&table, counts_differ && cause->collections ? cause->collections : VMS_ABSENT);
        put_count(&table, cause->pauses ? cause->pauses : VMS_ABSENT);
        put_duration(&table, cause->pauses ? cause->total_ns : VMS_ABSENT);
        put_duration(&table, cause->max_ns);
        vms_table_cell(&table, vms_kind_word(cause->kind));
        put_what(&table, timeline, cause->title, cause->cause);
    }
    if (stats->cause_count > shown) {
        vms_table_cells(&table, "||||");
        vms_table_cellf(&table, VMS_FAINT, "and %zu more, in --json", stats->cause_count - shown);
    }
    render_section(page, "Causes", &table);
}

static void render_windows(struct vms_page *page, const struct vms_stats *stats) {
    struct vms_table table = {.layout = "rrrr"};
    vms_table_cells(&table, "window|program ran|starting at|wall time");
    for (size_t i = 0; i < stats->mmu_count; i++) {
        vms_table_cell(&table, window_words(stats->mmu[i].window_ns).text);
        vms_table_cell(&table, vms_format_share(stats->mmu[i].utilization).text);
        put_moment(&table, stats->stream, stats->mmu[i].worst_start_ns);
    }
    render_section(page, "Worst windows (MMU)", &table);
}

static void render_rows(struct vms_page *page, const char *heading, const struct vms_stats *stats,
                        enum vms_row first, enum vms_row last) {
    struct vms_table table = {.layout = "lrrrRr"};
    vms_table_cells(&table, "|count|total|mean|stddev|max");
    for (enum vms_row row = first; row <= last; row++) {
        const struct vms_moments *time = &stats->rows[row];
        if (!time->count)
            continue;
        bool overlap = row == VMS_ROW_STALLS && vms_known(stats->stalls.total_ns) &&
                       stats->stalls.total_ns < time->total_ns;
        vms_table_cellf(&table, VMS_PLAIN, "%s%s", vms_row_words(row).label,
                        overlap ? ", summed over threads" : "");
        put_count(&table, time->count);
        put_duration(&table, time->total_ns);
        put_duration(&table, time->mean_ns);
        put_duration(&table, time->stddev_ns);
        put_duration(&table, time->max_ns);
        if (overlap) {
            vms_table_cells(&table, "the same, overlaps counted once|");
            put_duration(&table, stats->stalls.total_ns);
            vms_table_cells(&table, "||");
        }
    }
    render_section(page, heading, &table);
}

static void render_sizes(struct vms_page *page, const struct vms_stats *stats) {
    struct vms_table table = {.layout = "lrrrr"};
    vms_table_cells(&table, "|first|last|least|most");
    for (enum vms_fact fact = 0; fact < VMS_FACT_COUNT; fact++) {
        const struct vms_range *range = vms_range_of(stats, fact);
        const char *label =
            range && range->max > 0 ? vms_fact_info(stats->stream->runtime, fact)->label : NULL;
        if (!label)
            continue;
        vms_table_cell(&table, label);
        put_size(&table, range->first);
        put_size(&table, range->last);
        put_size(&table, range->min);
        put_size(&table, range->max);
    }
    if (vms_known(stats->stream->heap_limit_bytes)) {
        vms_table_cells(&table, "limit|||");
        put_size(&table, stats->stream->heap_limit_bytes);
    }
    render_section(page, "Heap", &table);
}

static void put_amount(struct vms_table *table, const char *label, struct vms_total_and_rate amount) {
    if (!vms_known(amount.bytes))
        return;
    vms_table_cell(table, label);
    put_size(table, amount.bytes);
    vms_table_cell(table, vms_format_rate(amount.per_second).text);
}

static void put_objects(struct vms_table *table, const char *label, int64_t count) {
    if (!vms_known(count))
        return;
    vms_table_cell(table, label);
    vms_table_cell(table, vms_format_count(count).text);
    vms_table_cell(table, "");
}

static void render_amounts(struct vms_page *page, const struct vms_stats *stats) {
    struct vms_table table = {.layout = "lrr"};
    vms_table_cells(&table, "|total|rate");
    put_amount(&table, "allocated", stats->allocated);
    put_amount(&table, "reclaimed", stats->reclaimed);
    put_amount(&table, "promoted", stats->promoted);
    put_objects(&table, "objects freed", stats->freed_objects);
    put_objects(&table, "most objects held", stats->most_held_objects);
    vms_page_table(page, &table);
}

static void render_spaces(struct vms_page *page, const struct vms_timeline *timeline,
                          const struct vms_stream *stream) {
    struct vms_table table = {.layout = "Lrrr"};
    vms_table_cells(&table, "|used|committed|most used");
    for (size_t i = 0; i < stream->spaces.count; i++) {
        const struct vms_space *space = &stream->spaces.items[i];
        if (space->peak_used_bytes <= 0)
            continue;
        vms_table_cell(&table, vms_name_text(timeline, space->name));
        put_size(&table, space->used_bytes);
        put_size(&table, space->committed_bytes);
        put_size(&table, space->peak_used_bytes);
    }
    render_section(page, "Spaces at the end of the log", &table);
}

static void render_throughput(struct vms_page *page, const struct vms_stats *stats) {
    struct vms_table table = {.layout = "lrrrrr"};
    vms_table_cells(&table, "|paused|heap before|rate|heap after|rate");
    for (enum vms_scope scope = 0; scope < VMS_SCOPE_COUNT; scope++) {
        const struct vms_throughput *sums = &stats->throughput[scope];
        if (!isfinite(sums->before_per_second))
            continue;
        vms_table_cell(&table, vms_scope_words(scope).label);
        put_duration(&table, sums->pause_ns);
        put_size(&table, sums->before_bytes);
        vms_table_cell(&table, vms_format_rate(sums->before_per_second).text);
        put_size(&table, sums->after_bytes);
        vms_table_cell(&table, vms_format_rate(sums->after_per_second).text);
    }
    render_section(page, "Collection throughput (summed heap sizes over pause time)", &table);
}

void vms_render_stream_details(struct vms_page *page, const struct vms_timeline *timeline,
                               const struct vms_stats *stats) {
    render_longest(page, timeline, stats, stats->has_more_stops ? "stop" : "pause", &stats->stops);
    render_longest(page, timeline, stats, "stall", &stats->stalls);
    render_causes(page, timeline, stats);
    render_operations(page, timeline, stats);
    render_windows(page, stats);
    render_rows(page, "Inside pauses", stats, VMS_ROW_SCAVENGE, VMS_ROW_EXTERNAL);
    render_rows(page, "Outside pauses", stats, VMS_ROW_STEPS, VMS_ROW_MUTATOR);
    render_sizes(page, stats);
    render_amounts(page, stats);
    render_spaces(page, timeline, stats->stream);
    render_throughput(page, stats);
}

void vms_render_stream_notes(struct vms_page *page, const struct vms_stream *stream, unsigned gaps) {
    gaps &= stream->gaps;
    if (gaps || stream->notes.count || stream->damaged || stream->clock == VMS_ARRIVAL_CLOCK)
        vms_page_gap(page);
    const char *last_remedy = "";
    for (unsigned left = gaps; left; left &= left - 1) {
        enum vms_gap gap = (enum vms_gap)(left & -left);
        const char *remedy = vms_remedy_for(stream->runtime, gap);
        vms_page_paragraph(page, VMS_FAINT, "  ", "%s %s", vms_gap_sentence(gap),
                           strcmp(remedy, last_remedy) != 0 ? remedy : "");
        last_remedy = remedy;
    }
    if (stream->clock == VMS_ARRIVAL_CLOCK)
        vms_page_paragraph(page, VMS_FAINT, "  ", "Times are when the lines arrived, good to about %s.",
                           vms_format_duration(stream->clock_resolution_ns).text);
    for (size_t i = 0; i < stream->notes.count; i++)
        vms_page_paragraph(page, VMS_FAINT, "  ", "%s", stream->notes.items[i]);
    if (stream->damaged)
        vms_page_paragraph(page, VMS_CAUTION, "  ", "%s damaged record%s not in these figures.",
                           vms_format_count(stream->damaged).text, stream->damaged == 1 ? " is" : "s are");
}
