/* load_test.c - one load fills the models that are wanted, and they share one table of code. */
#include "read/load.h"
#include "read/sources.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

#define SCAVENGE "[1:0x1] 5 ms: Scavenge 4.0 (5.0) -> 3.0 (6.0) MB, 1.00 / 0.00 ms allocation failure;\n"

/* The last record is damaged. */
static const char mixed[] =
    "script-source,1,/app/f.js,function f() {\\n  g()\\n}\n" SCAVENGE
    "code-deopt,1,256,0x100,-1,20,deopt-eager,</app/f.js:2:3>,wrong map\n" SCAVENGE "code-deopt,2\n";

static void load(struct vms_models *models, const char *text, unsigned wanted, unsigned noticed) {
    struct vms_error err;
    struct vms_load_options options = {.wanted = wanted, .noticed = noticed};
    assert_true(vms_load_memory("log", vms_span_of(text), &options, models, &err));
}

static void one_file_feeds_each_model_that_is_wanted(void **state) {
    (void)state;
    const unsigned both = VMS_TIMELINE | VMS_JIT_PROFILE;
    for (unsigned wanted = 1; wanted <= both; wanted++) {
        struct vms_models models = {0};
        load(&models, mixed, wanted, both);
        const struct vms_timeline *timeline = &models.timeline;
        assert_int_equal(models.seen, wanted | VMS_JIT_PROFILE);
        assert_int_equal(timeline->streams.count ? timeline->streams.items[0]->events.count : 0,
                         wanted & VMS_TIMELINE ? 2 : 0);
        assert_int_equal(timeline->damaged + timeline->warning_count, 0);
        assert_int_equal(models.jit.deopt_count, wanted & VMS_JIT_PROFILE ? 1 : 0);
        assert_int_equal(models.jit.warning_count, models.jit.deopt_count);
        vms_models_free(&models);
    }
}

static void a_profile_that_is_not_wanted_is_seen_and_not_read(void **state) {
    (void)state;
    for (unsigned wanted = VMS_TIMELINE; wanted <= VMS_JIT_PROFILE; wanted++) {
        struct vms_models models = {0};
        load(&models, "{\"bytecodes\":[?", wanted, 0);
        assert_int_equal(models.seen, VMS_JIT_PROFILE);
        assert_int_equal(models.jit.fault.status, wanted == VMS_JIT_PROFILE ? VMS_ERR_FORMAT : VMS_OK);
        vms_models_free(&models);
    }
}

static void json_lines_that_speak_of_bytecodes_are_no_profile(void **state) {
    (void)state;
    struct vms_models models = {0};
    load(&models, "{\"level\":30,\"bytecodes\":7}\n" SCAVENGE, VMS_TIMELINE, VMS_JIT_PROFILE);
    assert_int_equal(models.seen, VMS_TIMELINE);
    vms_models_free(&models);
}

static void code_is_held_once_and_any_place_finds_its_source(void **state) {
    (void)state;
    struct vms_models models = {0};
    struct vms_code *code = &models.code;
    load(&models, mixed, VMS_JIT_PROFILE, 0);
    struct vms_code_stack origin = models.jit.compilations.items[0]->exits->origin;
    const char *script = vms_code_script(code, vms_span_of("file:///app/%66.js"));
    assert_ptr_equal(vms_code_place(code, script, 2, 3), origin.frames[0].place);
    struct vms_code_frame frame = origin.frames[0];
    assert_ptr_equal(vms_code_stack(code, (struct vms_code_stack){&frame, 1}).frames, origin.frames);

    const struct vms_code_place *line = vms_code_place(code, script, 2, VMS_ABSENT);
    struct vms_code_function f = {.name = vms_code_word(code, vms_span_of("f")), .place = line},
                             elsewhere = {.name = f.name, .place = frame.place};
    assert_ptr_equal(vms_code_function(code, f), vms_code_function(code, f));
    assert_ptr_not_equal(vms_code_function(code, f), vms_code_function(code, elsewhere));
    vms_code_want_source(code, line);
    assert_true(vms_find_sources(code, (struct vms_sources){0}));
    assert_string_equal(line->text, "/app/f.js:2");
    assert_true(vms_span_is(line->source, "  g()\n}"));
    vms_models_free(&models);
}

/* Each of these readers goes on through a batch of lines by itself, until it leaves one. */
static void runtimes_that_take_turns_lose_no_line(void **state) {
    (void)state;
    enum {
        LINES = 3000,
        RUNTIMES = 3
    };
    static int writers[LINES + 1];
    size_t len, counts[RUNTIMES + 1] = {0};
    char *text;
    FILE *out = open_memstream(&text, &len);
    uint64_t seed = 1;
    for (int line = 1; line <= LINES; line++) {
        int writer = writers[line] =
            random_below(&seed, 3) ? writers[line - 1] : (int)random_below(&seed, RUNTIMES + 1);
        size_t id = counts[writer]++;
        if (writer == 0)
            fprintf(out,
                    "[%d.000s] GC(%zu) Pause Young (Normal) (G1 Evacuation Pause) 24M->3M(64M) 1.000ms\n",
                    line, id);
        else if (writer == 1)
            fprintf(out, "[1:0x1] %d000 ms: Scavenge 4.0 (8.0) -> 3.0 (8.0) MB, 2.00 / 0.00 ms  task;\n",
                    line);
        else if (writer == 2)
            fprintf(out, "pause-time 0 0 0 30000 %d0000000\n", line);
        else
            fputs(id % 2 ? "other output\n" : "\n", out);
    }
    fclose(out);
    struct loaded *log = load_text(text);
    assert_int_equal(log->timeline.streams.count, RUNTIMES);
    for (size_t i = 0; i < RUNTIMES; i++) {
        const struct vms_stream *stream = stream_at(log, i);
        int64_t writer = stream->events.items[0].duration_ns / VMS_MS - 1;
        assert_int_equal(stream->events.count, counts[writer]);
        VMS_EACH_EVENT (event, stream) {
            assert_int_equal(writers[event->place.position], writer);
            assert_int_equal(vms_end_ns(event) / VMS_SECOND, event->place.position);
        }
    }
    unload(log);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_file_feeds_each_model_that_is_wanted),
        cmocka_unit_test(a_profile_that_is_not_wanted_is_seen_and_not_read),
        cmocka_unit_test(json_lines_that_speak_of_bytecodes_are_no_profile),
        cmocka_unit_test(code_is_held_once_and_any_place_finds_its_source),
        cmocka_unit_test(runtimes_that_take_turns_lose_no_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
