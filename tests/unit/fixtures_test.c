/* fixtures_test.c - what must hold for every log that a truth.tsv lists, whatever its runtime. */
#include "support.h"

#include "../fuzz/previewed.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

struct totals {
    int64_t collections, pauses, total_ns, max_ns, damaged;
};

struct sample {
    char path[256], format[32], expected[4][32];
    struct vms_buffer bytes; /* Empty for a folder. */
    struct totals totals;
    bool is_text;
};

static VMS_ARRAY(struct sample) samples;

static struct totals totals_of(struct vms_models *models) {
    const struct vms_timeline *timeline = &models->timeline;
    struct vms_analysis analysis;
    struct vms_error err;
    assert_true(vms_analyse(timeline, &analysis, &err));
    /* The analysis's own sums leave out a partial log that stands beside a whole one. */
    struct totals totals = {0, VMS_ABSENT, VMS_ABSENT, analysis.pause_max_ns, timeline->damaged};
    for (const struct vms_stats *stats = analysis.stats; stats < analysis.stats + analysis.stream_count;
         stats++) {
        totals.collections += stats->collections;
        totals.pauses = vms_add(totals.pauses, stats->pause.count);
        totals.total_ns = vms_add(totals.total_ns, stats->pause.total_ns);
    }
    vms_analysis_free(&analysis);
    vms_models_free(models);
    return totals;
}

static struct totals read_bytes(struct vms_span bytes) {
    struct vms_models models = {0};
    struct vms_error err;
    if (!vms_load_memory("log", bytes, &(struct vms_load_options){.all_phases = true}, &models, &err))
        fail_msg("%s", err.message);
    return totals_of(&models);
}

static void assert_same(const struct sample *sample, const char *how, struct totals got) {
    if (memcmp(&got, &sample->totals, sizeof got) != 0)
        fail_msg("%s, %s: %lld collections, %lld pauses of %lld ns and %lld damaged, not %lld, %lld, %lld "
                 "and %lld",
                 sample->path, how, (long long)got.collections, (long long)got.pauses,
                 (long long)got.total_ns, (long long)got.damaged, (long long)sample->totals.collections,
                 (long long)sample->totals.pauses, (long long)sample->totals.total_ns,
                 (long long)sample->totals.damaged);
}

static void add_sample(struct vms_span folder, const char *row) {
    struct sample sample = {0};
    char file[128], full[1024];
    assert_int_equal(sscanf(row, "%127s %31s %31s %31s %31s %31s", file, sample.format, sample.expected[0],
                            sample.expected[1], sample.expected[2], sample.expected[3]),
                     6);
    snprintf(sample.path, sizeof sample.path, "%.*s%s", VMS_SPAN_ARGS(folder), file);
    snprintf(full, sizeof full, "%s/%s", FIXTURES, sample.path);
    struct vms_models models = {0};
    struct vms_error err;
    if (!vms_load((const char *[]){full}, 1, &(struct vms_load_options){0}, &models, &err))
        fail_msg("%s", err.message);
    if (models.timeline.files.count == 1 && strcmp(models.timeline.files.items[0].path, full) == 0) {
        sample.bytes = read_fixture(sample.path);
        sample.is_text = !models.timeline.files.items[0].binary;
    }
    sample.totals = totals_of(&models);
    assert_true(VMS_PUSH(samples, sample));
}

static int read_truths(void **state) {
    (void)state;
    glob_t tables;
    assert_int_equal(glob(FIXTURES "/*/truth.tsv", 0, NULL, &tables), 0);
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        const char *path = tables.gl_pathv[i] + strlen(FIXTURES "/");
        struct vms_buffer table = read_fixture(path);
        struct vms_span rest = vms_buffer_span(&table), row;
        for (vms_take_through(&rest, "\n", NULL); vms_take_through(&rest, "\n", &row);)
            add_sample(vms_span_between(path, vms_base_name(path)), row.at);
        free(table.items);
    }
    globfree(&tables);
    return 0;
}

static int free_samples(void **state) {
    (void)state;
    for (size_t i = 0; i < samples.count; i++)
        free(samples.items[i].bytes.items);
    free(samples.items);
    return 0;
}

#define EACH_SAMPLE(name)                                                                                    \
    for (const struct sample *(name) = samples.items; (name) < samples.items + samples.count; (name)++)

/* `expected` is a number, "low..high", or "-" for unknown. */
static void assert_figure(const struct sample *sample, const char *expected, int64_t got, int64_t unit) {
    struct vms_span text = vms_span_of(expected);
    int64_t low, high, slack = unit == 1 ? 0 : 11 * VMS_US;
    if (!vms_take_scaled(&text, unit, &low))
        return;
    if (!vms_take(&text, "..") || !vms_take_scaled(&text, unit, &high))
        high = low;
    if (got < low - slack || got > high + slack)
        fail_msg("%s: %s should be %s", sample->path, vms_format_exact(got, unit).text, expected);
}

static void totals_are_the_true_ones(void **state) {
    (void)state;
    assert_true(samples.count > 50);
    EACH_SAMPLE(sample) {
        assert_figure(sample, sample->expected[0], sample->totals.collections, 1);
        assert_figure(sample, sample->expected[1], sample->totals.pauses, 1);
        assert_figure(sample, sample->expected[2], sample->totals.total_ns, VMS_MS);
        assert_figure(sample, sample->expected[3], sample->totals.max_ns, VMS_MS);
    }
}

static struct totals read_in_pieces(struct vms_span bytes, uint64_t *seed, uint64_t largest, bool as_files) {
    struct vms_models models = {0};
    struct vms_load_options options = {0};
    struct vms_error err;
    struct vms_log *log = vms_log_open("log", &options, &models, &err);
    assert_true(vms_log_begin_file(log, "log"));
    while (bytes.len) {
        size_t len = (size_t)vms_min((int64_t)bytes.len, 1 + (int64_t)random_below(seed, largest));
        while (as_files && len < bytes.len && bytes.at[len - 1] != '\n')
            len++;
        assert_true(vms_log_feed(log, (struct vms_span){bytes.at, len}, NULL));
        vms_skip(&bytes, len);
        if (as_files)
            assert_true(vms_log_end_file(log) && vms_log_begin_file(log, "log"));
    }
    assert_true(vms_log_end_file(log) && vms_log_close(log) && vms_models_settle(&models, &err));
    return totals_of(&models);
}

static void reads_and_files_may_end_anywhere(void **state) {
    (void)state;
    uint64_t seed = 1;
    EACH_SAMPLE(sample) {
        struct vms_span bytes = vms_buffer_span(&sample->bytes);
        for (uint64_t largest = 3; bytes.len && largest < 100000; largest *= 30)
            assert_same(sample, "in odd reads", read_in_pieces(bytes, &seed, largest, false));
        if (sample->is_text)
            assert_same(sample, "as a rotated set", read_in_pieces(bytes, &seed, 3000, true));
    }
}

/* What goes before and after each line, and each piece of one but the last. */
static const struct envelope {
    const char *name, *before, *after, *before_piece, *after_piece;
    bool is_json;
} envelopes[] = {
    {"CRLF", "", "\r\n", NULL, NULL, false},
    {"blank lines", "", "  \n\n", NULL, NULL, false},
    {"compose", "\033[36mweb-1  |\033[0m ", "\n", NULL, NULL, false},
    {"pm2", "0|api      | 2026-03-03T10:00:00: ", "\n", NULL, NULL, false},
    {"journald", "Mar  3 10:00:00 web1 app[699]: ", "\n", NULL, NULL, false},
    {"kubectl", "[pod/api-0/app] 2026-03-03T10:00:00.015417250Z ", "\n", NULL, NULL, false},
    {"an indent", "    ", "\n", NULL, NULL, false},
    {"an unknown prefix", "#12 [INFO] ", "\n", NULL, NULL, false},
    {"a quote", "> ", "\n", NULL, NULL, false},
    {"CRI", "2026-03-03T10:00:00.015Z stdout F ", "\n", "2026-03-03T10:00:00.015Z stdout P ", "\n", false},
    {"docker", "{\"log\":\"", "\\n\",\"stream\":\"stdout\",\"time\":\"2026-03-03T10:00:00.01Z\"}\n",
     "{\"log\":\"", "\",\"stream\":\"stdout\",\"time\":\"2026-03-03T10:00:00.01Z\"}\n", true},
};

static void put_wrapped(FILE *out, const char *before, struct vms_span text, const char *after,
                        bool is_json) {
    fputs(before, out);
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.at[i];
        if (is_json && (c < ' ' || c > '~' || strchr("\"\\>", c)))
            fprintf(out, "\\u%04x", c);
        else
            putc(c, out);
    }
    fputs(after, out);
}

/* Free its `items`. */
static struct vms_buffer wrap(struct vms_span rest, const struct envelope *envelope, uint64_t *seed) {
    char *text;
    size_t len;
    FILE *out = open_memstream(&text, &len);
    for (struct vms_span line; rest.len;) {
        if (!vms_take_through(&rest, "\n", &line)) {
            line = rest;
            rest.len = 0;
        }
        while (envelope->before_piece && line.len > 1 && random_below(seed, 3) == 0) {
            struct vms_span piece = {line.at, 1 + random_below(seed, line.len - 1)};
            put_wrapped(out, envelope->before_piece, piece, envelope->after_piece, envelope->is_json);
            vms_skip(&line, piece.len);
        }
        put_wrapped(out, envelope->before, line, envelope->after, envelope->is_json);
    }
    fclose(out);
    return (struct vms_buffer){text, len, len};
}

static struct totals read_wrapped(struct vms_span bytes, const struct envelope *envelope, uint64_t *seed) {
    struct vms_buffer wrapped = wrap(bytes, envelope, seed);
    struct totals totals = read_bytes(vms_buffer_span(&wrapped));
    free(wrapped.items);
    return totals;
}

static void envelopes_change_nothing(void **state) {
    (void)state;
    uint64_t seed = 2;
    EACH_SAMPLE(sample) {
        /* SpiderMonkey's short form is three bare numbers, which nothing marks out behind an unknown prefix.
         */
        bool is_bare_numbers = strstr(sample->path, "2013-short");
        for (size_t i = 0; sample->is_text && i < VMS_COUNT(envelopes); i++)
            if (!is_bare_numbers || envelopes[i].before[0] != '#')
                assert_same(sample, envelopes[i].name,
                            read_wrapped(vms_buffer_span(&sample->bytes), &envelopes[i], &seed));
    }
}

static void work_done_ahead_changes_nothing(void **state) {
    (void)state;
    uint64_t seed = 3;
    struct work_ahead work = {0};
    EACH_SAMPLE(sample) {
        if (!sample->is_text)
            continue;
        struct vms_span bytes = vms_buffer_span(&sample->bytes);
        const struct envelope *envelope = &envelopes[(size_t)(sample - samples.items) % VMS_COUNT(envelopes)];
        struct vms_buffer wrapped = wrap(bytes, envelope, &seed);
        if (!previews_change_nothing(bytes, 300 + random_below(&seed, 2000), &work))
            fail_msg("%s reads differently with previews", sample->path);
        if (!previews_change_nothing(vms_buffer_span(&wrapped), 300 + random_below(&seed, 2000), &work))
            fail_msg("%s, in %s, reads differently with previews", sample->path, envelope->name);
        free(wrapped.items);
    }
    assert_true(work.parsed > 1000 && work.opened > 1000 && work.strangers > 1000);
}

static void a_new_year_is_not_lost_to_work_done_ahead(void **state) {
    (void)state;
    char *text;
    size_t len;
    FILE *out = open_memstream(&text, &len);
    static const struct {
        const char *date;
        int lines;
    } days[] = {{"Dec 31", 40}, {"Jan  1", 40}, {"Feb 29", 1}, {"Mar  1", 40}, {"Dec 31", 1}, {"Jan  1", 40}};
    for (size_t i = 0; i < VMS_COUNT(days); i++)
        for (int second = 0; second < days[i].lines; second++)
            fprintf(out,
                    "%s 10:00:%02d web1 app[7]: [GC (Allocation Failure)  9K->1K(64K), 0.0010000 secs]\n",
                    days[i].date, second);
    fclose(out);
    struct work_ahead work = {0};
    for (size_t step = 500; step < 1000; step += 50)
        assert_true(previews_change_nothing((struct vms_span){text, len}, step, &work));
    assert_true(work.opened > 100);
    free(text);
}

static void runtimes_share_a_file(void **state) {
    (void)state;
    struct vms_buffer all = {0};
    struct sample together = {.path = "one log of each format"};
    EACH_SAMPLE(sample) {
        bool is_first = sample->is_text && vms_known(sample->totals.pauses) && !sample->totals.damaged;
        for (const struct sample *other = samples.items; other < sample; other++)
            is_first &= strncmp(other->path, sample->path, 3) != 0 || !other->is_text;
        if (!is_first)
            continue;
        assert_true(vms_buffer_add(&all, vms_buffer_span(&sample->bytes)) &&
                    vms_buffer_add(&all, vms_span_of("\n")));
        together.totals.collections += sample->totals.collections;
        together.totals.pauses += sample->totals.pauses;
        together.totals.total_ns += sample->totals.total_ns;
        together.totals.max_ns = vms_max(together.totals.max_ns, sample->totals.max_ns);
    }
    assert_true(together.totals.pauses > 100);
    assert_same(&together, "joined", read_bytes(vms_buffer_span(&all)));
    free(all.items);
}

static bool is_smallest_of_its_format(const struct sample *sample) {
    EACH_SAMPLE(other) {
        if (strcmp(other->format, sample->format) == 0 && other->bytes.count && other->totals.pauses > 0 &&
            (other->bytes.count < sample->bytes.count ||
             (other->bytes.count == sample->bytes.count && other < sample)))
            return false;
    }
    return sample->bytes.count && sample->totals.pauses > 0;
}

static void a_cut_invents_no_pause(void **state) {
    (void)state;
    EACH_SAMPLE(sample) {
        for (size_t len = 0; is_smallest_of_its_format(sample) && len < sample->bytes.count; len++) {
            struct totals cut = read_bytes((struct vms_span){sample->bytes.items, len});
            if (cut.pauses > sample->totals.pauses || cut.total_ns > sample->totals.total_ns ||
                cut.max_ns > vms_or(sample->totals.max_ns, INT64_MAX))
                fail_msg("%s cut at byte %zu has more pauses, or longer ones, than the whole", sample->path,
                         len);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totals_are_the_true_ones),
        cmocka_unit_test(reads_and_files_may_end_anywhere),
        cmocka_unit_test(envelopes_change_nothing),
        cmocka_unit_test(runtimes_share_a_file),
        cmocka_unit_test(a_cut_invents_no_pause),
        cmocka_unit_test(work_done_ahead_changes_nothing),
        cmocka_unit_test(a_new_year_is_not_lost_to_work_done_ahead),
    };
    return cmocka_run_group_tests(tests, read_truths, free_samples);
}
