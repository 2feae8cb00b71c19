/* Files, the variable, buffers, failures and fork. Each test runs in an empty folder. */
#include "rig.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int enter_scratch(void **state) {
    static char folder[64];
    *state = memcpy(folder, "/tmp/vmscope-test-XXXXXX", sizeof "/tmp/vmscope-test-XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

/* How many files there were. */
static size_t remove_files(void) {
    glob_t found = {0};
    glob("*", 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static int leave_scratch(void **state) {
    if (chdir(*state))
        return -1;
    remove_files();
    return rmdir(*state);
}

/* Valid until the next call. */
static const char *contents(const char *path) {
    static char text[8192];
    int fd = open(path, O_RDONLY);
    ssize_t count = read(fd, text, sizeof text - 1);
    assert_true(count >= 0);
    text[count] = '\0';
    close(fd);
    return text;
}

static struct vms_recorder *start_with_variable(struct rig *rig, const char *value, unsigned options) {
    struct vms_rec_config config = rig_config(rig);
    config.variable = "MOZ_GCTIMER";
    config.path_form = VMS_REC_TEXT;
    config.options = options;
    setenv("MOZ_GCTIMER", value, true);
    return rig_start(rig, &config);
}

static void collect_once(const char *value) {
    struct rig rig = {0};
    start_with_variable(&rig, value, 0);
    run_slice(&rig, 2 * VMS_MS, VMS_REC_DONE);
    assert_int_equal(rig.errors.count, 0);
    rig_free(&rig);
}

static void the_variable_names_a_form_and_a_file(void **state) {
    (void)state;
    collect_once("none");
    collect_once("");
    collect_once("quiet:");
    collect_once("quiet:none");
    collect_once("quiet:lines:none");
    collect_once("quiet:nowhere/gc.log");
    assert_int_equal(remove_files(), 0);
    collect_once("gc.log");
    collect_once("short:gc.log");
    assert_holds(contents("gc.log"), "GC(T+0.000s) Total Time: 2.0ms");
    assert_holds(contents("gc.log"), "TOTALS\n\n\n-------\n2.000000 0.000000 0.000000\n");
    collect_once("json:100%%.json");
    assert_holds(contents("100%.json"), "{\"timestamp\": 2000, \"total_time\": 2.0, ");
    collect_once("quiet:lines:gc.jsonl");
    assert_holds(contents("gc.jsonl"), "\"type\":\"end\"");
}

static void a_standard_stream_gets_the_short_line(void **state) {
    (void)state;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        fflush(NULL);
        int saved = dup(fd), file = creat("caught", 0600);
        dup2(file, fd);
        collect_once(fd == STDOUT_FILENO ? "stdout" : "stderr");
        dup2(saved, fd);
        close(saved);
        close(file);
        assert_string_equal(contents("caught"), "2.000000 0.000000 0.000000\n");
    }
}

static void a_path_that_cannot_be_opened_is_reported_once(void **state) {
    (void)state;
    for (int lazy = 0; lazy <= 1; lazy++) {
        struct rig rig = {0};
        struct vms_recorder *rec = start_with_variable(&rig, "nowhere/gc.log", lazy ? VMS_REC_LAZY_FILES : 0);
        errno = EDOM;
        run_slice(&rig, 1, VMS_REC_DONE);
        run_slice(&rig, 1, VMS_REC_DONE);
        assert_int_equal(errno, EDOM);
        assert_int_equal(vms_rec_get(rec, VMS_REC_LIFETIME, VMS_REC_CYCLES), 2);
        assert_true(vms_ends_with(vms_buffer_span(&rig.errors), "/nowhere/gc.log: no such folder\n"));
        assert_ptr_equal(strchr(string_of(&rig.errors), '\n'), rig.errors.items + rig.errors.count - 1);
        rig_free(&rig);
    }
}

static int refuse_a_two(void *buffer, const char *bytes, size_t count) {
    return *bytes == '2' ? ENOSPC : add_to_buffer(buffer, bytes, count);
}

static void a_failed_write_loses_only_its_own_records(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_buffer written = {0};
    vms_rec_add_writer(rig_start(&rig, NULL), VMS_REC_SHORT, refuse_a_two, &written);
    for (int i = 1; i <= 3; i++)
        run_slice(&rig, i * VMS_MS, VMS_REC_DONE);
    assert_string_equal(string_of(&written), "1.000000 0.000000 0.000000\n3.000000 0.000000 0.000000\n");
    assert_holds(string_of(&rig.errors), "no space left");
    assert_int_equal(vms_rec_misuses(rig.rec, VMS_REC_OUTPUT_FAILED), 1);
    rig_free(&rig);
    free(written.items);
}

static void a_lazy_file_waits_and_is_not_held(void **state) {
    (void)state;
    struct rig rig = {0};
    start_with_variable(&rig, "gc.log", VMS_REC_LAZY_FILES);
    rig_stop(&rig);
    assert_int_equal(remove_files(), 0);

    int lowest_fd = dup(0);
    close(lowest_fd);
    start_with_variable(&rig, "gc.log", VMS_REC_LAZY_FILES);
    assert_int_equal(mkdir("elsewhere", 0700) || chdir("elsewhere"), 0);
    run_slice(&rig, 1, VMS_REC_DONE);
    assert_int_equal(fcntl(lowest_fd, F_GETFD), -1);
    assert_holds(contents("../gc.log"), "GC(T+");
    rig_free(&rig);
}

static int check_whole_lines(void *writes, const char *bytes, size_t count) {
    assert_int_equal(bytes[count - 1], '\n');
    ++*(int *)writes;
    return 0;
}

static void short_slices_share_a_write_and_long_ones_do_not_wait(void **state) {
    (void)state;
    struct rig rig = {0};
    int writes = 0;
    vms_rec_add_writer(rig_start(&rig, NULL), VMS_REC_LINES, check_whole_lines, &writes);
    for (int i = 0; i < 1000; i++)
        run_slice(&rig, 1, VMS_REC_MORE);
    assert_in_range(writes, 2, 20);
    run_slice(&rig, VMS_MS, VMS_REC_MORE);
    assert_holds(string_of(&rig.lines), "\"slice\":1000");
    rig_free(&rig);
}

static void a_buffer_is_filled_as_by_snprintf(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    char whole[4096], cut[4096];
    assert_int_equal(vms_rec_format(rec, VMS_REC_JSON, whole, sizeof whole), 0);
    for (int i = 0; i < 8; i++)
        run_slice(&rig, VMS_MS, i == 7 ? VMS_REC_DONE : VMS_REC_MORE);
    size_t length = vms_rec_format(rec, VMS_REC_JSON, whole, sizeof whole);
    assert_int_equal(length, strlen(whole));
    assert_int_equal(vms_rec_format(rec, VMS_REC_JSON, NULL, 0), length);
    for (size_t size = 1; size <= length + 1; size += 7) {
        memset(cut, '#', sizeof cut);
        assert_int_equal(vms_rec_format(rec, VMS_REC_JSON, cut, size), length);
        assert_true(strlen(cut) == size - 1 && cut[size] == '#' && memcmp(cut, whole, size - 1) == 0);
    }

    FILE *stream = fopen("printed", "w");
    assert_int_equal(vms_rec_print(rec, VMS_REC_JSON, stream), 0);
    fclose(stream);
    assert_string_equal(contents("printed"), whole);
    rig_free(&rig);
}

static const char *contents_for(pid_t pid) {
    char path[32];
    snprintf(path, sizeof path, "gc.%d", (int)pid);
    return contents(path);
}

static void a_child_has_its_own_file_and_totals(void **state) {
    (void)state;
    struct rig rig = {0};
    start_with_variable(&rig, "lines:gc.%p", 0);
    run_slice(&rig, 111, VMS_REC_MORE);
    pid_t children[2];
    for (int collects = 0; collects <= 1; collects++) {
        if ((children[collects] = fork()) == 0) {
            for (int i = 0; i < 2 * collects; i++)
                run_slice(&rig, 2000, VMS_REC_DONE);
            rig_stop(&rig);
            _exit(0);
        }
        assert_int_equal(waitpid(children[collects], NULL, 0), children[collects]);
    }
    run_slice(&rig, 222, VMS_REC_DONE);
    rig_free(&rig);
    assert_holds(contents_for(getpid()), "\"cycles\":1,\"nurseries\":0,\"pauses\":2,\"pause_total_ns\":333");
    /* The cycle that was in progress is the parent's to count, and so is its first slice. */
    assert_holds(contents_for(children[1]),
                 "\"cycles\":1,\"nurseries\":0,\"pauses\":2,\"pause_total_ns\":4000");
    assert_null(strstr(contents_for(children[1]), "\"duration_ns\":111"));
    assert_null(strstr(contents_for(children[1]), "\"type\":\"cycle\""));
    assert_int_equal(remove_files(), 2);
}

static int lowest_free_descriptor(void) {
    int fd = dup(STDERR_FILENO);
    close(fd);
    return fd;
}

/* If the log was removed first, the program's file may get its inode as well as its descriptor. */
static void a_descriptor_that_the_program_took_over_is_left_alone(void **state) {
    (void)state;
    for (int way = 0; way < 4; way++) {
        bool removes_log = way & 1, collects = way & 2;
        struct rig rig = {0};
        int fd = lowest_free_descriptor();
        start_with_variable(&rig, "short:log", 0);
        assert_int_equal(removes_log ? unlink("log") : 0, 0);
        assert_int_equal(close(fd), 0);
        assert_int_equal(open("own", O_WRONLY | O_CREAT | O_APPEND, 0666), fd);
        if (collects)
            run_slice(&rig, 2 * VMS_MS, VMS_REC_DONE);
        assert_int_equal(rig.errors.count, 0);
        rig_free(&rig);
        assert_int_equal(write(fd, "mine", 4), 4);
        close(fd);
        assert_string_equal(contents("own"), "mine");
        if (collects)
            assert_holds(contents("log"), "2.000000");
        remove_files();
    }
}

static void a_file_never_takes_a_standard_streams_number(void **state) {
    (void)state;
    struct rig rig = {0};
    int input = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    start_with_variable(&rig, "short:log", 0);
    assert_int_equal(lowest_free_descriptor(), STDIN_FILENO);
    rig_free(&rig);
    dup2(input, STDIN_FILENO);
    close(input);
}

static void a_quiet_failure_leaves_a_mark(void **state) {
    (void)state;
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free_descriptor(), limit.rlim_max});
    collect_once("quiet:log");
    setrlimit(RLIMIT_NOFILE, &limit);
    assert_string_equal(contents("log.lost"), "");
}

static void a_limit_on_file_size_does_not_kill(void **state) {
    (void)state;
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, limit.rlim_max});
    collect_once("quiet:log");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_string_equal(contents("log"), "");
    assert_string_equal(contents("log.lost"), "");
}

/* For what could kill or hang. Gives the child's status as waitpid does. */
static int in_a_child(bool (*succeeds)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGPIPE, SIG_DFL);
        signal(SIGXFSZ, SIG_DFL);
        alarm(30);
        _exit(!succeeds());
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static bool collect_with_the_default_report(const char *where) {
    struct rig rig = {0};
    struct vms_rec_config config = rig_config(&rig);
    config.on_error = NULL;
    vms_rec_add_output(rig_start(&rig, &config), VMS_REC_SHORT, where);
    run_slice(&rig, 1, VMS_REC_DONE);
    return vms_rec_misuses(rig.rec, VMS_REC_OUTPUT_FAILED) == 1;
}

static bool report_past_the_limit(void) {
    dup2(creat("errors", 0600), STDERR_FILENO);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
    return collect_with_the_default_report("log");
}

static bool write_to_a_closed_pipe(void) {
    int ends[2];
    sigset_t blocked;
    return pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDERR_FILENO) >= 0 &&
           collect_with_the_default_report("stderr") && sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 &&
           !sigismember(&blocked, SIGPIPE);
}

static bool keep_the_programs_own_signal(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGPIPE);
    write_to_a_closed_pipe();
    return sigpending(&set) == 0 && sigismember(&set, SIGPIPE);
}

static void neither_a_write_nor_its_report_raises_a_signal(void **state) {
    (void)state;
    assert_int_equal(in_a_child(report_past_the_limit), 0);
    assert_int_equal(in_a_child(write_to_a_closed_pipe), 0);
    assert_int_equal(in_a_child(keep_the_programs_own_signal), 0);
}

static bool outlast_a_pipes_reader(void) {
    struct rig rig = {0};
    char bytes[4096];
    mkfifo("pipe", 0600);
    start_with_variable(&rig, "lines:pipe", VMS_REC_LAZY_FILES);
    run_slice(&rig, 1, VMS_REC_DONE);
    bool told = strstr(string_of(&rig.errors), "pipe: nothing is reading it");

    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    run_slice(&rig, 1, VMS_REC_DONE);
    bool got_records = read(reader, bytes, sizeof bytes) > 0;
    bool is_still_open = read(reader, bytes, sizeof bytes) < 0 && errno == EAGAIN;
    while (vms_rec_misuses(rig.rec, VMS_REC_OUTPUT_FAILED) < 100)
        run_slice(&rig, 1, VMS_REC_DONE);
    close(reader);
    run_slice(&rig, 1, VMS_REC_DONE);
    return told && got_records && is_still_open;
}

static void a_named_pipe_is_held_open_and_never_hangs(void **state) {
    (void)state;
    assert_int_equal(in_a_child(outlast_a_pipes_reader), 0);
}

static int refuse_all(void *context, const char *bytes, size_t count) {
    (void)context, (void)bytes, (void)count;
    return ENOSPC;
}

static void use_the_recorder(void *context, const char *message) {
    struct rig *rig = context;
    add_to_buffer(&rig->errors, message, strlen(message));
    vms_rec_flush(rig->rec);
    run_slice(rig, 7, VMS_REC_DONE);
    assert_int_equal(vms_rec_add_output(rig->rec, VMS_REC_LINES, ""), EINVAL);
}

/* The write fails as a cycle ends, as the buffer fills in mid-line, or as the recorder is destroyed. */
static void on_error_may_call_the_recorder(void **state) {
    (void)state;
    static const struct {
        int slices;
        enum vms_rec_outcome outcome;
        int pauses_logged;
    } ways[] = {{3, VMS_REC_DONE, 4}, {1000, VMS_REC_MORE, 1001}, {3, VMS_REC_MORE, 3}};
    for (size_t way = 0; way < VMS_COUNT(ways); way++) {
        struct rig rig = {0};
        struct vms_rec_config config = rig_config(&rig);
        config.on_error = use_the_recorder;
        config.options = VMS_REC_LAZY_FILES;
        vms_rec_add_writer(rig_start(&rig, &config), VMS_REC_LINES, refuse_all, NULL);
        for (int i = 0; i < ways[way].slices; i++)
            run_slice(&rig, 1, ways[way].outcome);
        rig_stop(&rig);
        assert_holds(string_of(&rig.errors), "cannot write to its output: no space left");

        struct loaded *log = load_bytes(vms_buffer_span(&rig.lines));
        int pauses = 0;
        VMS_EACH_EVENT (event, stream_at(log, 0)) {
            pauses += vms_is_pause(event);
        }
        assert_int_equal(pauses, ways[way].pauses_logged);
        assert_int_equal(log->timeline.warnings.count, 0);
        unload(log);
        rig_free(&rig);
    }
}

static void an_output_added_late_claims_only_its_own_time(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_buffer late = {0};
    struct vms_recorder *rec = rig_start(&rig, NULL);
    run_slice(&rig, 5, VMS_REC_MORE);
    rig.now_ns = VMS_HOUR;
    vms_rec_add_writer(rec, VMS_REC_LINES, add_to_buffer, &late);
    run_slice(&rig, 10, VMS_REC_DONE);
    run_slice(&rig, 10, VMS_REC_DONE);
    rig_stop(&rig);
    assert_holds(string_of(&late), "\"time_ns\":3600000000000,\"clock\"");
    assert_holds(string_of(&late), "\"slice\":1,\"last\":true,\"page_faults\"");
    assert_null(strstr(string_of(&late), "\"start_ns\":0,"));
    assert_holds(string_of(&late), "\"type\":\"collection\"");
    assert_holds(string_of(&rig.lines), "\"type\":\"cycle\"");
    rig_free(&rig);
    free(late.items);
}

/* With many slices to a write, the buffer fills and the write fails in mid-line. */
static void the_start_and_notes_outlive_failed_writes(void **state) {
    (void)state;
    for (int slices = 1; slices <= 1000; slices *= 1000) {
        struct rig rig = {0};
        vms_rec_note(start_with_variable(&rig, "lines:later/log", VMS_REC_LAZY_FILES), "Mind the gap.");
        for (int i = 1; i <= slices; i++)
            run_slice(&rig, 900, i == slices ? VMS_REC_DONE : VMS_REC_MORE);
        assert_int_equal(mkdir("later", 0700), 0);
        run_slice(&rig, 1, VMS_REC_DONE);
        rig_free(&rig);

        struct loaded *log = load_text(contents("later/log"));
        const struct vms_stream *stream = stream_at(log, 0);
        assert_int_equal(log->timeline.streams.count, 1);
        assert_string_equal(stream->collector, "Rig");
        assert_string_equal(stream->notes.items[0], "Mind the gap.");
        assert_int_equal(stream->covered_from_ns, slices * 900);
        assert_true(warned(log, "follows record 0"));
        unload(log);
        assert_int_equal(unlink("later/log") || rmdir("later"), 0);
    }
}

static void a_flush_writes_waiting_notes(void **state) {
    (void)state;
    struct rig rig = {0};
    vms_rec_note(rig_start(&rig, NULL), "Hello.");
    vms_rec_flush(rig.rec);
    assert_holds(string_of(&rig.lines), "\"note\":\"Hello.\"");
    rig_free(&rig);
}

static void a_child_that_flushes_is_timed_and_counted_from_the_fork(void **state) {
    (void)state;
    struct rig rig = {0};
    struct vms_recorder *rec = start_with_variable(&rig, "lines:gc.%p", 0);
    rig.now_ns = 500;
    pid_t child = fork();
    if (child == 0) {
        vms_rec_flush(rec);
        vms_rec_count(rec, BARRIERS, 7);
        rig.now_ns += VMS_SECOND;
        run_slice(&rig, 1, VMS_REC_DONE);
        rig_stop(&rig);
        _exit(0);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    rig_free(&rig);
    assert_holds(contents_for(child), "\"time_ns\":500,\"clock\"");
    assert_holds(contents_for(child), "\"barriers\":7");
}

static void a_child_forked_inside_a_pause_writes_as_itself(void **state) {
    (void)state;
    for (int ends_slice = 0; ends_slice <= 1; ends_slice++) {
        struct rig rig = {0};
        struct vms_recorder *rec = start_with_variable(&rig, "lines:log", 0);
        rig.now_ns = 100;
        vms_rec_begin_slice(rec, FULL);
        pid_t child = fork();
        if (child == 0) {
            run_phase(&rig, MARK, 500);
            if (ends_slice)
                vms_rec_end_slice(rec, VMS_REC_DONE);
            rig_stop(&rig);
            _exit(0);
        }
        assert_int_equal(waitpid(child, NULL, 0), child);
        rig.now_ns += 2;
        vms_rec_end_slice(rec, VMS_REC_DONE);
        rig_free(&rig);

        struct loaded *log = load_text(contents("log"));
        assert_int_equal(log->timeline.warnings.count, 0);
        assert_int_equal(event_at(stream_at(log, 0), VMS_PAUSE, 0)->duration_ns, 2);
        assert_int_equal(stream_at(log, 1)->pid, child);
        assert_int_equal(stream_at(log, 1)->covered_from_ns, 100);
        assert_int_equal(event_at(stream_at(log, 1), VMS_PAUSE, 0)->duration_ns, 500);
        unload(log);
        remove_files();
    }
}

static void ending_early_is_logged_even_before_the_first_pause(void **state) {
    (void)state;
    for (int pauses = 0; pauses <= 1; pauses++) {
        struct rig rig = {0};
        start_with_variable(&rig, "lines:log", VMS_REC_LAZY_FILES);
        if (pauses)
            run_slice(&rig, 1, VMS_REC_DONE);
        vms_rec_destroy_early(rig.rec, "It lost its hook.");
        rig.rec = NULL;
        rig_free(&rig);
        struct loaded *log = load_text(contents("log"));
        assert_true(warned(log, "collections may be missing. It lost its hook."));
        assert_int_equal(log->timeline.warnings.count, 1);
        assert_int_equal(log->timeline.damaged, 1);
        unload(log);
        remove_files();
    }
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_variable_names_a_form_and_a_file),
        IN_SCRATCH(a_standard_stream_gets_the_short_line),
        IN_SCRATCH(a_path_that_cannot_be_opened_is_reported_once),
        IN_SCRATCH(a_failed_write_loses_only_its_own_records),
        IN_SCRATCH(a_lazy_file_waits_and_is_not_held),
        IN_SCRATCH(short_slices_share_a_write_and_long_ones_do_not_wait),
        IN_SCRATCH(a_buffer_is_filled_as_by_snprintf),
        IN_SCRATCH(a_child_has_its_own_file_and_totals),
        IN_SCRATCH(a_descriptor_that_the_program_took_over_is_left_alone),
        IN_SCRATCH(a_file_never_takes_a_standard_streams_number),
        IN_SCRATCH(a_quiet_failure_leaves_a_mark),
        IN_SCRATCH(a_limit_on_file_size_does_not_kill),
        IN_SCRATCH(neither_a_write_nor_its_report_raises_a_signal),
        IN_SCRATCH(a_named_pipe_is_held_open_and_never_hangs),
        IN_SCRATCH(on_error_may_call_the_recorder),
        IN_SCRATCH(an_output_added_late_claims_only_its_own_time),
        IN_SCRATCH(the_start_and_notes_outlive_failed_writes),
        IN_SCRATCH(a_flush_writes_waiting_notes),
        IN_SCRATCH(a_child_that_flushes_is_timed_and_counted_from_the_fork),
        IN_SCRATCH(a_child_forked_inside_a_pause_writes_as_itself),
        IN_SCRATCH(ending_early_is_logged_even_before_the_first_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
