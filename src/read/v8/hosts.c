/* hosts.c - Node and Deno. The limit is that of the old generation, as --max-old-space-size sets it. */
#include "timeline/host.h"

#include "base/release.h"

#include <dlfcn.h>

/* v8::ResourceConstraints::ConfigureDefaults(uint64_t, uint64_t) */
#define CONFIGURE_DEFAULTS "_ZN2v819ResourceConstraints17ConfigureDefaultsEmm"

/* Does the sum that Node is about to do, with Node's own functions, since it differs between versions. */
static int64_t ask_node(void) {
    struct {
        size_t code_range, old_generation, others[30];
    } limits = {0};
    void (*configure)(void *, uint64_t, uint64_t) =
        (void (*)(void *, uint64_t, uint64_t))dlsym(RTLD_DEFAULT, CONFIGURE_DEFAULTS);
    uint64_t (*total)(void) = (uint64_t(*)(void))dlsym(RTLD_DEFAULT, "uv_get_total_memory");
    uint64_t (*constrained)(void) = (uint64_t(*)(void))dlsym(RTLD_DEFAULT, "uv_get_constrained_memory");
    if (!configure || !total || !constrained)
        return VMS_ABSENT;
    uint64_t machine = total(), cgroup = constrained();
    configure(&limits, cgroup && cgroup < machine ? cgroup : machine, 0);
    return limits.old_generation ? (int64_t)limits.old_generation : VMS_ABSENT;
}

/* Half of memory, from 256 MB to 4 GB. Before 2.1 Deno did not look at the memory, and some V8 before that of
 * 2.8 stop at 2 GB on a machine of under 16 GB. */
static int64_t deno_default(int release, int64_t memory_bytes) {
    bool is_disputed = memory_bytes > 4 * VMS_GB && memory_bytes < 16 * VMS_GB;
    if (release < (is_disputed ? VMS_RELEASE(2, 8) : VMS_RELEASE(2, 1)))
        return VMS_ABSENT;
    return vms_max(256 * VMS_MB, vms_min(memory_bytes / 2, 4 * VMS_GB));
}

#define OLD_SPACE .options = {"--max-old-space-size="}, .unit = VMS_MB

const struct vms_host vms_v8_hosts[] = {
    {.name = "node",
     .log = "v8",
     .launchers = "node nodejs",
     .usage =
         {.valued =
              "-r --require --import --loader --experimental-loader -C --conditions --env-file "
              "--env-file-if-exists --experimental-config-file --title --input-type --inspect-port "
              "--openssl-config --icu-data-dir --redirect-warnings --tls-keylog --watch-path "
              "--snapshot-blob --disable-warning --unhandled-rejections --localstorage-file "
              "--test-reporter --test-reporter-destination --diagnostic-dir "
              "--allow-fs-read --allow-fs-write --build-snapshot-config --experimental-sea-config "
              "--cpu-prof-dir --cpu-prof-interval --cpu-prof-name --heap-prof-dir --heap-prof-interval "
              "--heap-prof-name --heapsnapshot-near-heap-limit --heapsnapshot-signal --disable-proto "
              "--dns-result-order --experimental-default-type --experimental-policy --policy-integrity "
              "--inspect-publish-uid --max-http-header-size --network-family-autoselection-attempt-timeout "
              "--report-dir --report-directory --report-filename --report-signal --secure-heap "
              "--secure-heap-min --test-concurrency --test-name-pattern --test-shard --test-timeout "
              "--tls-cipher-list --trace-event-categories --trace-event-file-pattern --trace-require-module "
              "--use-largepages",
          .inline_code = "-e --eval -p --print -pe --run --test",
          .ending = ".js"},
     .limit = {.before = {"NODE_OPTIONS"},
               OLD_SPACE,
               .obscuring = {"--max-heap-size", "--max-old-space-size-percentage", "--env-file",
                             "-config-file"},
               .ask_default = ask_node},
     .version = {CONFIGURE_DEFAULTS, ".rodata", VMS_SPAN("/download/release/v")}},
    {.name = "deno",
     .log = "v8",
     .launchers = "deno",
     .usage = {.valued =
                   "-c --config --import-map --lock --cert --location --seed --ext --port --host --filter "
                   "--preload --import -L --log-level",
               .inline_code = "eval repl task",
               .subcommands = "run serve test bench"},
     .limit = {.before = {"DENO_V8_FLAGS"},
               OLD_SPACE,
               .obscuring = {"--max-heap-size", "--env-file"},
               .default_for = deno_default,
               .cgroup_variable = "DENO_USE_CGROUPS"},
     .version = {NULL, ".rodata", VMS_SPAN("Deno/")}},
    {0},
};
