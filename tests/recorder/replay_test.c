/* The scripts in fixtures/recorder/2013, against what SpiderMonkey's module of 2013 made of them. */
#include "rig.h"

#include "base/json.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PHASES = 41
};

static const char reason_names[] =
    "API MAYBEGC LAST_CONTEXT DESTROY_CONTEXT LAST_DITCH TOO_MUCH_MALLOC ALLOC_TRIGGER DEBUG_GC "
    "DEBUG_MODE_GC "
    "TRANSPLANT RESET DOM_WINDOW_UTILS COMPONENT_UTILS MEM_PRESSURE CC_WAITING CC_FORCED LOAD_END "
    "POST_COMPARTMENT PAGE_HIDE NSJSCONTEXT_DESTROY SET_NEW_DOCUMENT SET_DOC_SHELL DOM_UTILS DOM_IPC "
    "DOM_WORKER "
    "INTER_SLICE_GC REFRESH_FRAME";

struct replay {
    struct rig rig; /* First: callbacks are given the rig. */
    struct vms_names phase_ids, reason_ids, phase_names;
    struct vms_rec_phase phases[PHASES];
    struct vms_rec_reason reasons[32];
    int64_t scc_began;
    struct vms_buffer text, short_lines, message, json, telemetry, callbacks;
};

static int index_of(const struct vms_names *ids, struct vms_span id) {
    return (int)vms_names_find(ids, id) - 1;
}

static unsigned role_of(struct vms_span id) {
    return vms_span_is(id, "MARK")              ? VMS_REC_MARK
           : vms_span_is(id, "SWEEP")           ? VMS_REC_SWEEP
           : vms_span_is(id, "MARK_ROOTS")      ? VMS_REC_ROOTS
           : vms_span_is(id, "SWEEP_MARK_GRAY") ? VMS_REC_GRAY
                                                : 0;
}

static void read_tables(struct replay *replay) {
    struct vms_buffer table = read_fixture("recorder/2013/phases.tsv");
    struct vms_span rest = vms_buffer_span(&table), word;
    for (int i = 0; i < PHASES; i++) {
        struct vms_span id = {0}, parent = {0}, name = {0};
        assert_true(vms_take_through(&rest, "\n", NULL) && vms_take_through(&rest, "\t", NULL) &&
                    vms_take_through(&rest, "\t", &id) && vms_take_through(&rest, "\t", &parent) &&
                    vms_take_through(&rest, "\t", &name));
        vms_names_add(&replay->phase_ids, id);
        replay->phases[i] = (struct vms_rec_phase){
            vms_names_text(&replay->phase_names, vms_names_add(&replay->phase_names, name)).at,
            index_of(&replay->phase_ids, parent), role_of(id)};
    }
    free(table.items);
    for (rest = vms_span_of(reason_names); vms_take_word(&rest, &word);) {
        uint32_t number = vms_names_add(&replay->reason_ids, word);
        replay->reasons[number - 1].name = vms_names_text(&replay->reason_ids, number).at;
    }
}

static void add_line(struct vms_buffer *buffer, const char *line) {
    add_to_buffer(buffer, line, strlen(line));
    add_to_buffer(buffer, "\n", 1);
}

static void on_slice(void *context, struct vms_recorder *rec, enum vms_rec_event event, bool partial) {
    static const char *const events[] = {"CYCLE_BEGIN", "SLICE_BEGIN", "SLICE_END", "CYCLE_END"};
    struct replay *replay = context;
    char line[32768];
    snprintf(line, sizeof line, "%" PRId64 " %s partial=%d", replay->rig.now_ns / VMS_US, events[event],
             partial);
    add_line(&replay->callbacks, line);
    if (event != VMS_REC_CYCLE_END)
        return;
    vms_rec_format(rec, VMS_REC_MESSAGE, line, sizeof line);
    add_line(&replay->message, line);
    vms_rec_format_json(rec, replay->rig.now_ns / VMS_US, line, sizeof line);
    add_line(&replay->json, line);
}

static void on_telemetry(void *context, enum vms_rec_metric metric, uint32_t value) {
    struct replay *replay = context;
    char line[100];
    snprintf(line, sizeof line, "%" PRId64 " %d %s %" PRIu32, replay->rig.now_ns / VMS_US, (int)metric,
             vms_rec_metric_name(metric), value);
    add_line(&replay->telemetry, line);
}

static void start(struct replay *replay) {
    struct vms_rec_config config = rig_config(&replay->rig);
    config.phases = replay->phases;
    config.phase_count = PHASES;
    config.reasons = replay->reasons;
    config.reason_count = replay->reason_ids.texts.count;
    config.on_slice = on_slice;
    config.on_telemetry = on_telemetry;
    struct vms_recorder *rec = rig_start(&replay->rig, &config);
    vms_rec_add_writer(rec, VMS_REC_TEXT, add_to_buffer, &replay->text);
    vms_rec_add_writer(rec, VMS_REC_SHORT, add_to_buffer, &replay->short_lines);
}

static int64_t take_number(struct vms_span *line) {
    int64_t number = 0;
    assert_true(vms_take_int(line, &number));
    vms_skip_spaces(line);
    return number;
}

/* `line` must be followed by NUL. */
static void perform(struct replay *replay, struct vms_span line) {
    struct vms_recorder *rec = replay->rig.rec;
    replay->rig.now_ns = take_number(&line) * VMS_US;
    if (vms_take(&line, "init")) {
        start(replay);
    } else if (vms_take(&line, "destroy")) {
        rig_stop(&replay->rig);
    } else if (vms_take(&line, "heap_bytes ")) {
        replay->rig.heap_bytes = take_number(&line);
    } else if (vms_take(&line, "page_faults ")) {
        replay->rig.page_faults = take_number(&line);
    } else if (vms_take(&line, "incremental_enabled ")) {
        vms_rec_set_incremental(rec, take_number(&line));
    } else if (vms_take(&line, "begin_slice ")) {
        int64_t collected = take_number(&line), zones = take_number(&line);
        vms_rec_set_zones(rec, collected, zones, VMS_REC_ABSENT, take_number(&line));
        vms_rec_begin_slice(rec, index_of(&replay->reason_ids, line));
    } else if (vms_take(&line, "end_slice ")) {
        vms_rec_end_slice(rec, vms_span_is(line, "done") ? VMS_REC_DONE : VMS_REC_MORE);
    } else if (vms_take(&line, "begin_phase ")) {
        vms_rec_begin_phase(rec, index_of(&replay->phase_ids, line));
    } else if (vms_take(&line, "end_phase ")) {
        vms_rec_end_phase(rec, index_of(&replay->phase_ids, line));
    } else if (vms_take(&line, "reset ")) {
        vms_rec_reset(rec, line.at);
    } else if (vms_take(&line, "nonincremental ")) {
        vms_rec_nonincremental(rec, line.at);
    } else if (vms_take(&line, "count ")) {
        vms_rec_count(rec, vms_span_is(line, "NEW_CHUNK") ? VMS_REC_CHUNKS_ADDED : VMS_REC_CHUNKS_REMOVED, 1);
    } else if (vms_take(&line, "begin_scc")) {
        replay->scc_began = vms_rec_begin_scc(rec);
    } else {
        assert_true(vms_take(&line, "end_scc "));
        vms_rec_end_scc(rec, take_number(&line), replay->scc_began);
    }
}

static struct vms_buffer read_part(const char *name, const char *ending) {
    char path[100];
    snprintf(path, sizeof path, "recorder/2013/%s.%s", name, ending);
    return read_fixture(path);
}

static void play(struct replay *replay, const char *name) {
    *replay = (struct replay){0};
    read_tables(replay);
    struct vms_buffer script = read_part(name, "script");
    string_of(&script);
    for (char *line = strtok(script.items, "\n"); line; line = strtok(NULL, "\n"))
        if (*line != '#')
            perform(replay, vms_span_of(line));
    free(script.items);
}

static void free_replay(struct replay *replay) {
    rig_free(&replay->rig);
    vms_names_free(&replay->phase_ids);
    vms_names_free(&replay->phase_names);
    vms_names_free(&replay->reason_ids);
    struct vms_buffer *buffers[] = {&replay->text, &replay->short_lines, &replay->message,
                                    &replay->json, &replay->telemetry,   &replay->callbacks};
    for (size_t i = 0; i < VMS_COUNT(buffers); i++)
        free(buffers[i]->items);
}

/* The old module printed an MMU of exactly 58% as 57. Each of these ends in the digit to put right. */
static void correct_mmu(char *golden) {
    static const char *const faults[] = {"ms): 57", "ms\": 57", "GC_MMU_50 57"};
    for (size_t i = 0; i < VMS_COUNT(faults); i++)
        for (char *at = golden; (at = strstr(at, faults[i]));)
            at[strlen(faults[i]) - 1] = '8';
}

static void assert_golden(struct vms_buffer *got, const char *name, const char *ending) {
    struct vms_buffer golden = read_part(name, ending);
    string_of(&golden);
    correct_mmu(golden.items);
    assert_string_equal(string_of(got), golden.items);
    free(golden.items);
}

static void matches_byte_for_byte(void **state) {
    const char *name = *state;
    struct replay replay;
    play(&replay, name);
    assert_golden(&replay.text, name, "text");
    assert_golden(&replay.short_lines, name, "short");
    assert_golden(&replay.message, name, "message");
    assert_golden(&replay.json, name, "json");
    assert_golden(&replay.telemetry, name, "telemetry");
    assert_golden(&replay.callbacks, name, "callbacks");
    assert_null(strstr(string_of(&replay.rig.lines), "misuses"));
    free_replay(&replay);
}

static void a_nested_collection_is_part_of_the_outer(void **state) {
    (void)state;
    struct replay replay;
    play(&replay, "nested");
    assert_golden(&replay.callbacks, "nested", "callbacks");
    assert_string_equal(string_of(&replay.short_lines),
                        "13.300000 8.000000 4.000000\n5.000000 1.000000 4.000000\n");
    assert_holds(string_of(&replay.text), "TOTALS\nMark: 9.0ms, Sweep: 8.0ms, End Callback: 1.2ms\n");
    assert_holds(string_of(&replay.rig.lines), "\"misuses\":{\"nested\":1}");
    free_replay(&replay);
}

static void bad_input_still_gives_json(void **state) {
    (void)state;
    struct replay replay;
    play(&replay, "bad-input");
    assert_string_equal(string_of(&replay.short_lines),
                        "2.000000 2.000000 0.000000\n0.000000 0.000000 0.000000\n");

    struct vms_json_parser *parser = vms_json_parser_new();
    struct vms_span rest = vms_buffer_span(&replay.json), first = {0};
    struct vms_json cycle;
    assert_true(vms_take_through(&rest, "\n", &first));
    assert_null(vms_json_parse(parser, first, &cycle));
    assert_string_equal(vms_json_text(vms_json_member(cycle, "nonincremental_reason")).at,
                        "say \"no\" \\ here");
    assert_null(vms_json_parse(parser, rest, &cycle));
    assert_int_equal(vms_json_int(vms_json_member(cycle, "mmu_20ms")), 100);
    vms_json_parser_free(parser);
    free_replay(&replay);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(matches_byte_for_byte, "one-slice"),
        cmocka_unit_test_prestate(matches_byte_for_byte, "many-slices"),
        cmocka_unit_test_prestate(matches_byte_for_byte, "reset-scc-chunks"),
        cmocka_unit_test(a_nested_collection_is_part_of_the_outer),
        cmocka_unit_test(bad_input_still_gives_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
