/* switches.c - turning JavaScriptCore's logs on, in jsc, Bun and other embedders. */
#include "read/jsc/switches.h"

#include "timeline/switch.h"

#define IN_BUN VMS_IF_EXPORTS("napi_module_register")

static const struct vms_print prints[] = {
    {.printer = VMS_VFPRINTF, .descriptor = 2, .format = "%s", .text = "[GC<", .many_threads = true},
    {.printer = VMS_VFPRINTF, .descriptor = 2, .format = "%s", .text = "Requesting GC because"},
    {.printer = VMS_VFPRINTF, .descriptor = 2, .format = "%s", .text = "GC END!"},
    {0},
};

/* The shell also tries to save the profile where its -p option says. */
static const struct vms_print profiler_prints[] = {
    {.printer = VMS_FWRITE, .descriptor = 2, .text = "could not save profiler output.", .route = VMS_DROPPED},
    {0},
};

/* The report is written at exit. Its table of instructions has all that its table of functions has. */
#define SAMPLING(prefix)                                                                                     \
    {.means = VMS_EXPORTED, .name = prefix "useSamplingProfiler", .value = "1"},                             \
        {.means = VMS_EXPORTED, .name = prefix "collectExtraSamplingProfilerData", .value = "1"},            \
        {.means = VMS_EXPORTED, .name = prefix "samplingProfilerTopBytecodesCount", .value = "5000"}, {      \
        .means = VMS_EXPORTED, .name = prefix "samplingProfilerPath", .value = "{logs}"                      \
    }

const struct vms_switch vms_jsc_switches[] = {
    {.name = "jsc-log",
     .when = {VMS_IF_UNSET("JSC_logGC")},
     .settings = {{.means = VMS_EXPORTED, .name = "JSC_logGC", .value = VMS_OUR_JSC_LOG}}},
    {.name = "bun-log",
     .when = {VMS_IF_UNSET("BUN_JSC_logGC")},
     .settings = {{.means = VMS_EXPORTED, .name = "BUN_JSC_logGC", .value = VMS_OUR_JSC_LOG}}},

    {.name = "jsc",
     .when = {IN_BUN, {.test = VMS_VARIABLE, .name = "BUN_JSC_logGC", .text = VMS_OUR_JSC_LOG}},
     .prints = prints,
     .stamped = true},
    {.name = "jsc", .when = {IN_BUN}, .prints = prints, .stamped = true, .users_own = true},
    {.name = "jsc",
     .when = {{.test = VMS_VARIABLE, .name = "JSC_logGC", .text = VMS_OUR_JSC_LOG},
              {.test = VMS_OPTION, .name = "--logGC", .negated = true}},
     .prints = prints,
     .stamped = true},
    {.name = "jsc", .prints = prints, .stamped = true, .users_own = true},

    {.name = "jsc-jit",
     .when = {VMS_WANTS("jit")},
     .settings = {{.means = VMS_EXPORTED, .name = "JSC_useProfiler", .value = "1"},
                  {.means = VMS_EXPORTED, .name = "JSC_dumpProfilerDataAtExit", .value = "1"},
                  /* Were it exported, the engine would complain of an unknown option. */
                  {.means = VMS_ON_LOOKUP, .name = "JSC_PROFILER_PATH", .value = "{logs}"}},
     .prints = profiler_prints},
    /* Bun writes the main thread's profile only if it tears the VM down. */
    {.name = "bun-jit",
     .when = {VMS_WANTS("jit")},
     .settings = {{.means = VMS_EXPORTED, .name = "BUN_JSC_useProfiler", .value = "1"},
                  {.means = VMS_EXPORTED, .name = "BUN_JSC_dumpProfilerDataAtExit", .value = "1"},
                  {.means = VMS_EXPORTED, .name = "BUN_DESTRUCT_VM_ON_EXIT", .value = "1"}}},
    {.name = "jsc-samples",
     .when = {VMS_WANTS("jit"), VMS_IF_UNSET("JSC_useSamplingProfiler")},
     .settings = {SAMPLING("JSC_")}},
    {.name = "bun-samples",
     .when = {VMS_WANTS("jit"), VMS_IF_UNSET("BUN_JSC_useSamplingProfiler")},
     .settings = {SAMPLING("BUN_JSC_")}},
    {0},
};
