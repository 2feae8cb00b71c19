/* What `run` works out about a process: its name and limit, its cgroup's files, and its samples. */
#include "support.h"

#include "capture/identify.h"
#include "capture/linux/cgroup.h"
#include "capture/sighting.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/vmscope-test-XXXXXX";
static struct vms_arena arena;

static void put_file(const char *path, const char *text) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        mkdir(vms_arena_copy(&arena, vms_span_between(path, slash)), 0700);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    (void)file, (void)kind, (void)walk;
    return remove(path);
}

static int remove_folder(void **state) {
    (void)state;
    vms_arena_free(&arena);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* The command's words are separated by spaces. */
static struct vms_identity identify(const char *log, const char *command, const char *variable) {
    char *words[20] = {0}, *environment[] = {(char *)variable, NULL};
    struct vms_span rest = vms_span_of(command), word;
    for (size_t i = 0; vms_take_word(&rest, &word); i++)
        words[i] = (char *)vms_arena_copy(&arena, word);
    struct vms_identity identity;
    assert_non_null(vms_identify_host(words[0], vms_span_of(log), &identity));
    vms_identify_program(&(struct vms_started_with){words[0], words, environment}, &identity);
    return identity;
}

static void the_program_is_named_and_no_other_argument(void **state) {
    (void)state;
    static const char *const files[] = {"app.js", "setup.js", "secret.txt",
                                        "node_modules/a/node_modules/@b/c/bin/cli.js"};
    for (size_t i = 0; i < VMS_COUNT(files); i++)
        put_file(files[i], "");
    assert_int_equal(symlink(files[3], "tool"), 0);
    static const char *const cases[][3] = {
        {"", "node app.js secret.txt", "app.js"},
        {"", "/opt/node-22 --expose-gc app secret.txt", "app.js"},
        {"", "node -r setup.js --env-file secret.txt -- app.js", "app.js"},
        {"", "node tool", "@b/c/cli.js"},
        {"", "node -e secret() secret.txt", "node -e"},
        {"", "node --eval=secret()", "node --eval"},
        {"", "node --unheard-of secret secret.txt", ""},
        {"", "node - secret.txt", ""},
        {"", "node -r", ""},
        {"", "deno run -A -c secret.txt app.js", "app.js"},
        {"", "deno eval secret.txt", "deno eval"},
        {"", "deno run https://user:secret@example.com/a.js", ""},
        {"", "bun.exe run app.js", "app.js"},
        {"", "ruby3.1 -I secret.txt app.js", "app.js"},
        {"", "java -Dkey=secret -cp secret.txt Main secret", "Main"},
        {"", "java -jar /srv/shop.jar secret", "shop.jar"},
        {"", "java -p mods -m shop/org.shop.Main secret", "org.shop.Main"},
        {"", "java --module=shop/org.shop.Main secret", "org.shop.Main"},
        {"", "java @options org.shop.Main", "org.shop.Main"},
        {"", "java @options secret", ""},
        {"jvm", "/usr/bin/javac Secret.java", "javac"},
        {"go", "/srv/api secret", "api"},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct vms_identity identity = identify(cases[i][0], cases[i][1], NULL);
        assert_string_equal(identity.program, cases[i][2]);
    }
    struct vms_identity identity;
    assert_null(vms_identify_host("/usr/bin/node_exporter", vms_span_of(""), &identity));
}

static void the_last_limit_that_the_host_reads_counts(void **state) {
    (void)state;
    /* "usual" stands for the host's default, and "" for a limit that is not known. */
    static const char *const cases[][4] = {
        {"", "node app.js --max-old-space-size=1", NULL, "usual"},
        {"", "node app.js", "NODE_OPTIONS=--max_old_space_size=200 --expose-gc", "200"},
        {"", "node --max-old-space-size=300 app.js", "NODE_OPTIONS=--max-old-space-size=200", "300"},
        {"", "node -e 1 --max-old-space-size=300", NULL, "300"},
        {"", "node --max-heap-size=300 app.js", NULL, ""},
        {"", "deno run --v8-flags=--expose-gc,--max-old-space-size=64,--jitless app.js", NULL, "64"},
        {"", "java -Xmx1g -XX:MaxHeapSize=2g Main -Xmx3g", "JAVA_TOOL_OPTIONS=-Xmx4g", "2g"},
        {"", "java -Xmx1g Main", "_JAVA_OPTIONS=-Xmx4g", "4g"},
        {"", "mono app.js", "MONO_GC_PARAMS=nursery-size=1m,max-heap-size=64m", "64m"},
        {"go", "api", "GOMEMLIMIT=100MiB", "100MiB"},
        {"v8", "editor", "NODE_OPTIONS=--max-old-space-size=200", ""},
    };
    for (size_t i = 0; i < VMS_COUNT(cases); i++) {
        struct vms_identity identity = identify(cases[i][0], cases[i][1], cases[i][2]);
        assert_string_equal(identity.has_usual_limit ? "usual" : identity.limit, cases[i][3]);
    }
}

static struct vms_cgroup find(const char *membership, const char *mounts) {
    struct vms_cgroup cgroup;
    vms_cgroup_find(&cgroup, vms_span_of(membership), vms_span_of(mounts), &arena);
    return cgroup;
}

static void version_2_has_the_tightest_limits_above_it(void **state) {
    (void)state;
    put_file("v2/pod/memory.max", "536870912\n");
    put_file("v2/pod/cpu.max", "50000 100000\n");
    put_file("v2/pod/cpu.stat", "usage_usec 9\nnr_throttled 3\nthrottled_usec 1500\n");
    put_file("v2/pod/app/memory.max", "max\n");
    put_file("v2/pod/app/cpu.max", "200000 100000\n");
    put_file("v2/pod/app/cpu.stat", "throttled_usec 0\n");
    const char *mounts =
        "25 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 25 0:26 / v2 rw shared:4 - cgroup2 cgroup2 rw\n";
    struct vms_cgroup cgroup = find("0::/pod/app\n", mounts);
    assert_int_equal(cgroup.memory_limit_bytes, 512 * VMS_MB);
    assert_true(cgroup.cpu_limit == 0.5);
    assert_int_equal(cgroup.throttled_ns, 1500 * VMS_US);

    cgroup = find("0::/\n", mounts);
    assert_false(vms_known(cgroup.memory_limit_bytes) || vms_known(cgroup.throttled_ns));
    assert_true(isnan(cgroup.cpu_limit));
}

static void the_room_for_a_dump_is_the_least_that_any_limit_leaves(void **state) {
    (void)state;
    struct vms_span mounts = vms_span_of("30 25 0:26 / room rw - cgroup2 cgroup2 rw\n");
    put_file("room/pod/memory.max", "1000\n");
    put_file("room/pod/memory.current", "900\n");
    put_file("room/pod/memory.stat", "active_file 7\ninactive_file 200\n");
    put_file("room/pod/app/memory.max", "800\n");
    put_file("room/pod/app/memory.current", "100\n");
    assert_int_equal(vms_cgroup_memory_room(vms_span_of("0::/pod/app\n"), mounts, &arena), 300);
    put_file("room/pod/app/memory.current", "850\n");
    assert_int_equal(vms_cgroup_memory_room(vms_span_of("0::/pod/app\n"), mounts, &arena), 0);
    assert_false(vms_known(vms_cgroup_memory_room(vms_span_of("0::/\n"), mounts, &arena)));
}

static struct vms_cgroup container_of_version_1(void) {
    put_file("v1/memory/memory.limit_in_bytes", "104857600\n");
    put_file("v1/memory/job/memory.limit_in_bytes", "9223372036854771712\n");
    put_file("v1/memory/job/memory.oom_control", "oom_kill_disable 0\nunder_oom 0\noom_kill 4\n");
    put_file("v1/cpu/cpu.cfs_quota_us", "150000\n");
    put_file("v1/cpu/cpu.cfs_period_us", "100000\n");
    put_file("v1/cpu/cpu.stat", "nr_periods 1\nthrottled_time 70\n");
    return find("5:cpuset:/x\n4:memory:/docker/a/job\n3:cpu,cpuacct:/docker/a\n0::/docker/a\n",
                "1 0 0:1 /docker/a v1/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
                "2 0 0:2 /docker/a v1/memory ro - cgroup cgroup rw,memory\n"
                "3 0 0:3 /docker/a v1/cpuset ro - cgroup cgroup rw,cpuset\n"
                "4 0 0:4 / v1/unified ro - cgroup2 cgroup2 rw\n");
}

static void version_1_is_found_inside_a_container(void **state) {
    (void)state;
    struct vms_cgroup cgroup = container_of_version_1();
    assert_int_equal(cgroup.memory_limit_bytes, 100 * VMS_MB);
    assert_true(cgroup.cpu_limit == 1.5);
    put_file("v1/cpu/cpu.stat", "nr_periods 2\nthrottled_time 90\n");
    vms_cgroup_update(&cgroup, VMS_SECOND);
    assert_int_equal(cgroup.throttled_ns, 90);
}

static void each_recent_kill_goes_to_one_process(void **state) {
    (void)state;
    struct vms_cgroup cgroup = container_of_version_1();
    assert_false(vms_cgroup_claim_kill(&cgroup, VMS_HOUR, true, 90 * VMS_MB));
    put_file("v1/memory/job/memory.oom_control", "oom_kill 5\n");
    vms_cgroup_update(&cgroup, VMS_HOUR + 1);
    assert_false(vms_cgroup_claim_kill(&cgroup, VMS_HOUR + 2, false, VMS_MB));
    assert_true(vms_cgroup_claim_kill(&cgroup, VMS_HOUR + 3, false, 90 * VMS_MB));
    assert_false(vms_cgroup_claim_kill(&cgroup, VMS_HOUR + 4, true, 90 * VMS_MB));
    put_file("v1/memory/job/memory.oom_control", "oom_kill 6\n");
    vms_cgroup_update(&cgroup, 2 * VMS_HOUR);
    assert_false(vms_cgroup_claim_kill(&cgroup, 3 * VMS_HOUR, true, 90 * VMS_MB));
}

static void a_day_of_samples_stays_bounded_and_even(void **state) {
    (void)state;
    struct vms_sighting sighting = vms_sighting_new();
    for (int64_t at_ns = 0; at_ns <= VMS_DAY; at_ns += 100 * VMS_MS) {
        sighting.observed.lifetime_ns = at_ns;
        vms_sighting_add_sample(&sighting, at_ns);
        assert_true(sighting.samples.count <= VMS_MOST_SAMPLES);
    }
    const struct vms_usage *samples = sighting.samples.items;
    assert_int_equal(samples[0].at_ns, 0);
    assert_int_equal(samples[sighting.samples.count - 1].rss_bytes, VMS_DAY);
    for (size_t i = 1; i < sighting.samples.count; i++)
        assert_in_range(samples[i].at_ns - samples[i - 1].at_ns, 1, VMS_DAY / 100);
    free(sighting.samples.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_is_named_and_no_other_argument),
        cmocka_unit_test(the_last_limit_that_the_host_reads_counts),
        cmocka_unit_test(version_2_has_the_tightest_limits_above_it),
        cmocka_unit_test(the_room_for_a_dump_is_the_least_that_any_limit_leaves),
        cmocka_unit_test(version_1_is_found_inside_a_container),
        cmocka_unit_test(each_recent_kill_goes_to_one_process),
        cmocka_unit_test(a_day_of_samples_stays_bounded_and_even),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
