/* switches.c - turning V8's logs on in Node and Deno.
 *
 * NODE_OPTIONS refuses the trace flags, and on the command line they would show in process.execArgv and miss
 * child processes. Node exports V8's own setter, so that is called instead. Deno does not, but reads a
 * variable.
 */
#include "read/jsc/switches.h"
#include "timeline/switch.h"

/* v8::V8::SetFlagsFromString(const char *) */
#define SET_FLAGS "_ZN2v82V818SetFlagsFromStringEPKc"

/* The script's source stays out of the log, and the bailout text of --log-deopt out of stdout. That
 * needs a regular file; one that cannot be opened is replaced by one in memory.
 * --log-maps is left off: it made a loop that deletes properties ten times as slow. */
#define JIT_FLAGS(and)                                                                                       \
    "--log-deopt" and "--log-code" and "--log-ic" and "--prof" and "--log-function-events" and               \
        "--no-log-source-code" and "--redirect-code-traces" and                                              \
        "--redirect-code-traces-to={logs}/nowhere/code" and "--logfile={logs}/v8.log"

/* V8 may run a copy of its built-ins that lies elsewhere than its log says, so that samples in them have no
 * name. The flag came before v8::V8::DisposePlatform() did; an older V8 would complain of it. */
#define ONE_COPY_OF_BUILTINS "--no-short-builtin-calls"
#define KNOWS_THAT_FLAG VMS_IF_EXPORTS("_ZN2v82V815DisposePlatformEv")

/* Node 18 and 20 refuse a startup snapshot that was made with other flags than they have as they load it. So
 * one is made with no flag of ours; and when one may be loaded, the flag is set afterwards, as Node sets up
 * the program's environment. A single executable, node::sea::IsSingleExecutable(), may hold one. */
#define MAKES_SNAPSHOT VMS_IF_OPTION("--build-snapshot*"), VMS_IF_OPTION("--experimental-sea-config")
#define LOADS_SNAPSHOT                                                                                       \
    VMS_IF_OPTION("--snapshot-blob"), VMS_IF_OPTION_IN("NODE_OPTIONS", "--snapshot-blob"), {                 \
        .test = VMS_ANSWERS_YES, .name = "_ZN4node3sea18IsSingleExecutableEv"                                \
    }
#define SET_LATE(flag)                                                                                       \
    { .means = VMS_BY_CALL, .name = SET_FLAGS, .value = (flag), .after_lookup = "NODE_V8_COVERAGE" }

#define IS_DENO                                                                                              \
    { .test = VMS_RUNS, .name = "deno" }

/* Each of these prints the trace by itself. */
#define TRACES(test) test("--trace-gc"), test("--trace-gc-nvp"), test("--trace-gc-verbose")
#define IN_DENO_FLAGS(option) VMS_IF_OPTION_IN("DENO_V8_FLAGS", option)
#define IN_NODE_OPTIONS(option) VMS_IF_OPTION_IN("NODE_OPTIONS", option)
#define HAS_PERMISSIONS(test) test("--permission"), test("--experimental-permission")

/* This one only filters the trace. It is read after our flags, so it can be undone only late. */
#define HIDES_YOUNG "--trace-gc-ignore-scavenger"
#define SHOW_YOUNG " --no-trace-gc-ignore-scavenger"
#define YOUNG_ARE_HIDDEN                                                                                     \
    "Young collections were not captured in a Node or Deno that ran with " HIDES_YOUNG "."

#define HEAP_AGENT "vmscope-heap.cjs"

static const struct vms_print prints[] = {
    {.printer = VMS_VFPRINTF, .descriptor = 1, .format = "[%d:%p"},
    {.printer = VMS_VFPRINTF, .descriptor = 2, .format = "\n<--- Last few GCs", .route = VMS_TO_BOTH},
    {.printer = VMS_FWRITE, .descriptor = 2, .text = "FATAL ERROR: ", .route = VMS_TO_BOTH},
    {0},
};

/* A worker's clock starts with the worker, so only a stamp lines it up with the samples of its process. */
#define TRACED .prints = prints, .stamped = true

const struct vms_switch vms_v8_switches[] = {
    {.name = "v8",
     .when = {VMS_IF_OPTION(HIDES_YOUNG)},
     .when_any = {TRACES(VMS_IF_OPTION)},
     TRACED,
     .users_own = true,
     .why_left_alone = YOUNG_ARE_HIDDEN},
    {.name = "v8", .when_any = {TRACES(VMS_IF_OPTION)}, TRACED, .users_own = true},
    {.name = "v8",
     .when = {VMS_IF_EXPORTS(SET_FLAGS)},
     .when_any = {MAKES_SNAPSHOT},
     .why_left_alone = "A Node that was making a snapshot was not captured: with its log on, the snapshot "
                       "would work only under vmscope."},
    {.name = "v8",
     .when = {VMS_IF_EXPORTS(SET_FLAGS), VMS_IF_OPTION(HIDES_YOUNG), VMS_WANTS("phases")},
     .settings = {SET_LATE("--trace-gc-nvp" SHOW_YOUNG)},
     TRACED},
    {.name = "v8",
     .when = {VMS_IF_EXPORTS(SET_FLAGS), VMS_IF_OPTION(HIDES_YOUNG)},
     .settings = {SET_LATE("--trace-gc" SHOW_YOUNG)},
     TRACED},
    {.name = "v8",
     .when = {VMS_IF_EXPORTS(SET_FLAGS), VMS_WANTS("phases")},
     .when_any = {LOADS_SNAPSHOT},
     .settings = {SET_LATE("--trace-gc-nvp")},
     TRACED},
    {.name = "v8",
     .when = {VMS_IF_EXPORTS(SET_FLAGS)},
     .when_any = {LOADS_SNAPSHOT},
     .settings = {SET_LATE("--trace-gc")},
     TRACED},
    {.name = "v8",
     .when = {VMS_IF_EXPORTS(SET_FLAGS), VMS_WANTS("phases")},
     .settings = {{.means = VMS_BY_CALL, .name = SET_FLAGS, .value = "--trace-gc-nvp"}},
     TRACED},
    /* The short form is the default because, before Node 25, only it says why a collection ran. */
    {.name = "v8",
     .when = {VMS_IF_EXPORTS(SET_FLAGS)},
     .settings = {{.means = VMS_BY_CALL, .name = SET_FLAGS, .value = "--trace-gc"}},
     TRACED},
    {.name = "v8",
     .when = {IS_DENO},
     .when_any = {VMS_IF_OPTION(HIDES_YOUNG), IN_DENO_FLAGS(HIDES_YOUNG)},
     TRACED,
     .users_own = true,
     .why_left_alone = YOUNG_ARE_HIDDEN},
    {.name = "v8", .when_any = {TRACES(IN_DENO_FLAGS)}, TRACED, .users_own = true},
    {.name = "v8",
     .when = {VMS_WANTS("phases")},
     .settings = {{VMS_ON_LOOKUP, "DENO_V8_FLAGS", "--trace-gc-nvp", ","}},
     TRACED},
    {.name = "v8", .settings = {{VMS_ON_LOOKUP, "DENO_V8_FLAGS", "--trace-gc", ","}}, TRACED},

    /* Allowed only some commands, Deno starts none while a library is preloaded; so its children go without.
     * `deno test` takes options after its files. */
    {.name = "deno-children",
     .when = {IS_DENO, {.test = VMS_ANY_OPTION, .name = "--allow-run=*"}},
     .settings = {{.means = VMS_REMOVED, .name = "LD_PRELOAD", .value = "libvmscope-"},
                  {.means = VMS_REMOVED, .name = "JSC_logGC", .value = VMS_OUR_JSC_LOG},
                  {.means = VMS_REMOVED, .name = "BUN_JSC_logGC", .value = VMS_OUR_JSC_LOG}}},

    /* These options share the JIT log's files, so they would lose their output to it. */
    {.name = "v8-jit",
     .when_any = {VMS_IF_OPTION("--prof*"), VMS_IF_OPTION("--logfile*"), VMS_IF_OPTION("--trace-opt*"),
                  VMS_IF_OPTION("--trace-deopt*")}},
    /* The JIT's log cannot be started late. */
    {.name = "v8-jit", .when_any = {MAKES_SNAPSHOT}},
    {.name = "v8-jit", .when_any = {LOADS_SNAPSHOT}},
    {.name = "v8-jit",
     .when = {VMS_IF_EXPORTS(SET_FLAGS), VMS_WANTS("jit"), KNOWS_THAT_FLAG},
     .settings = {{.means = VMS_BY_CALL,
                   .name = SET_FLAGS,
                   .value = JIT_FLAGS(" ") " " ONE_COPY_OF_BUILTINS}}},
    {.name = "v8-jit",
     .when = {VMS_IF_EXPORTS(SET_FLAGS), VMS_WANTS("jit")},
     .settings = {{.means = VMS_BY_CALL, .name = SET_FLAGS, .value = JIT_FLAGS(" ")}}},
    {.name = "v8-jit",
     .when = {VMS_WANTS("jit")},
     .settings = {{VMS_ON_LOOKUP, "DENO_V8_FLAGS", JIT_FLAGS(",") "," ONE_COPY_OF_BUILTINS, ","}}},

    /* Under its permission model Node would refuse to start with a script that it may not read. */
    {.name = "v8-heap", .when_any = {HAS_PERMISSIONS(VMS_IF_OPTION)}},
    {.name = "v8-heap", .when_any = {HAS_PERMISSIONS(IN_NODE_OPTIONS)}},
    {.name = "v8-heap",
     .when = {VMS_IF_EXPORTS(SET_FLAGS), VMS_WANTS("heap"), {.test = VMS_HAS_HELPER, .name = HEAP_AGENT}},
     .settings = {{VMS_ON_FIRST_LOOKUP, "NODE_OPTIONS", "--require={helpers}/" HEAP_AGENT, " "}}},
    {0},
};
