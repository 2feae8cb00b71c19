#include "render/export/metrics.h"

#include "base/escape.h"
#include "base/units.h"

#include <stdlib.h>

/* A metric with all its series, which the format wants together. It is left out if it has none. */
struct family {
    const char *name, *type;
    int64_t unit;
    const char *help;
};

struct writer {
    FILE *out;
    const struct family *family, *announced;
    const struct vms_stream *stream;
};

static const struct family figures[VMS_FIGURE_COUNT] = {
    [VMS_FIGURE_COVERED_NS] = {"log_covered_seconds_total", "counter", VMS_SECOND,
                               "Time that the stream's log covers."},
    [VMS_FIGURE_GC_CPU_NS] = {"gc_cpu_seconds_total", "counter", VMS_SECOND,
                              "CPU time of collection cycles, less idle workers."},
    [VMS_FIGURE_ALLOCATED] = {"gc_allocated_bytes_total", "counter", 1,
                              "Bytes allocated between collections."},
    [VMS_FIGURE_RECLAIMED] = {"gc_reclaimed_bytes_total", "counter", 1, "Bytes that collections freed."},
    [VMS_FIGURE_PROMOTED] = {"gc_promoted_bytes_total", "counter", 1, "Bytes moved from young to old."},
    [VMS_FIGURE_OUT_OF_MEMORY] = {"gc_out_of_memory_total", "counter", 1,
                                  "Times that the runtime reported running out of memory."},
    [VMS_FIGURE_LONGEST_NS] = {"gc_longest_pause_seconds", "gauge", VMS_SECOND, "The longest pause so far."},
    [VMS_FIGURE_HEAP] = {"heap_used_bytes", "gauge", 1, "Heap in use after the latest collection."},
    [VMS_FIGURE_COMMITTED] = {"heap_committed_bytes", "gauge", 1,
                              "Heap held from the system after the latest collection."},
    [VMS_FIGURE_LIVE] = {"heap_live_bytes", "gauge", 1, "Live heap at the latest collection that showed it."},
};

static void put_label(FILE *out, const char *name, const char *value) {
    fprintf(out, "%s=\"", name);
    for (struct vms_span text = vms_span_of(value); text.len;) {
        const char *at = text.at;
        uint32_t code = vms_take_character(&text);
        if (code == '"' || code == '\\' || code == '\n')
            fprintf(out, "\\%c", code == '\n' ? 'n' : (int)code);
        else if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0xfffd)
            fputs("\xef\xbf\xbd", out);
        else
            fwrite(at, 1, (size_t)(text.at - at), out);
    }
    putc('"', out);
}

/* `labels` are the names and values of any more, and end with NULL. An absent value writes nothing. */
static void put_sample(struct writer *to, const char *suffix, const char *const *labels, int64_t value,
                       int64_t unit) {
    const struct family *family = to->family;
    if (!vms_known(value))
        return;
    if (to->announced != family)
        fprintf(to->out, "# HELP vmscope_%s %s\n# TYPE vmscope_%s %s\n", family->name, family->help,
                family->name, family->type);
    to->announced = family;
    fprintf(to->out, "vmscope_%s%s{", family->name, suffix);
    put_label(to->out, "runtime", to->stream->runtime->id);
    put_label(to->out, ",stream", to->stream->name);
    for (; labels && *labels; labels += 2)
        fprintf(to->out, ",%s=\"%s\"", labels[0], labels[1]);
    fprintf(to->out, "} %s\n", vms_format_exact(value, unit).text);
}

static void put_histograms(struct writer *to, const struct vms_counters *counters) {
    for (enum vms_kind kind = 0; kind < VMS_KIND_COUNT; kind++) {
        const struct vms_kind_counters *its = &counters->kinds[kind];
        const char *word = vms_kind_word(kind);
        int64_t so_far = 0;
        if (!its->pauses)
            continue;
        for (size_t i = 0; i <= VMS_BUCKET_COUNT; i++) {
            struct vms_words bound = i < VMS_BUCKET_COUNT
                                         ? vms_format_exact(vms_bucket_bounds_ns[i], VMS_SECOND)
                                         : (struct vms_words){"+Inf"};
            so_far = vms_add(so_far, its->buckets[i]);
            put_sample(to, "_bucket", (const char *[]){"kind", word, "le", bound.text, NULL}, so_far, 1);
        }
        put_sample(to, "_sum", (const char *[]){"kind", word, NULL}, its->pause_ns, VMS_SECOND);
        put_sample(to, "_count", (const char *[]){"kind", word, NULL}, its->pauses, 1);
    }
}

static void put_collections(struct writer *to, const struct vms_counters *counters) {
    for (enum vms_kind kind = 0; kind < VMS_KIND_COUNT; kind++)
        if (counters->kinds[kind].collections)
            put_sample(to, "", (const char *[]){"kind", vms_kind_word(kind), NULL},
                       counters->kinds[kind].collections, 1);
}

static void put_activities(struct writer *to, const struct vms_counters *counters) {
    for (size_t activity = 0; activity < VMS_ACTIVITY_COUNT; activity++)
        put_sample(to, "", (const char *[]){"activity", vms_row_words(vms_activities[activity]).key, NULL},
                   counters->activity_ns[activity], VMS_SECOND);
}

static void put_figure(struct writer *to, const struct vms_counters *counters) {
    put_sample(to, "", NULL, counters->figures[to->family - figures], to->family->unit);
}

static void put_limit(struct writer *to, const struct vms_counters *counters) {
    (void)counters;
    put_sample(to, "", NULL, to->stream->heap_limit_bytes, 1);
}

static void put_damage(struct writer *to, const struct vms_counters *counters) {
    (void)counters;
    put_sample(to, "", NULL, to->stream->damaged, 1);
}

static void put_family(FILE *out, const struct vms_metered *streams, size_t count,
                       const struct family *family,
                       void (*put)(struct writer *, const struct vms_counters *)) {
    struct writer to = {.out = out, .family = family};
    for (size_t i = 0; i < count && !ferror(out); i++) {
        to.stream = streams[i].stream;
        put(&to, &streams[i].counters);
    }
}

void vms_write_metrics(FILE *out, const struct vms_metered *streams, size_t count) {
    static const struct {
        struct family family;
        void (*put)(struct writer *, const struct vms_counters *);
    } others[] = {
        {{"gc_pause_seconds", "histogram", VMS_SECOND, "Pauses in which the collector stopped the program."},
         put_histograms},
        {{"gc_collections_total", "counter", 1, "Collection cycles."}, put_collections},
        {{"gc_other_seconds_total", "counter", VMS_SECOND, "Time in work and waits that are not pauses."},
         put_activities},
        {{"heap_limit_bytes", "gauge", 1, "The most that the heap may grow to."}, put_limit},
        {{"log_damaged_records_total", "counter", 1, "Records that could not be read."}, put_damage},
    };
    for (size_t i = 0; i < VMS_COUNT(others); i++)
        put_family(out, streams, count, &others[i].family, others[i].put);
    for (size_t i = 0; i < VMS_FIGURE_COUNT; i++)
        put_family(out, streams, count, &figures[i], put_figure);
}

bool vms_export_metrics(FILE *out, const struct vms_timeline *timeline) {
    size_t count = timeline->streams.count;
    struct vms_metered *streams = calloc(count + 1, sizeof *streams);
    if (!streams)
        return false;
    for (size_t i = 0; i < count; i++)
        streams[i] =
            (struct vms_metered){timeline->streams.items[i], vms_counters_of(timeline->streams.items[i])};
    vms_write_metrics(out, streams, count);
    free(streams);
    return true;
}
