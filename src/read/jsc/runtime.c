/* runtime.c - JavaScriptCore and Bun: their readers, and how to get what each log lacks. */
#include "advice/knob.h"
#include "read/registry.h"

VMS_DECLARE_TABLES(jsc);
extern const struct vms_knob vms_jsc_knobs[];
extern const struct vms_reader vms_jsc_loggc_reader, vms_jsc_phases_reader, vms_jsc_profile_reader,
    vms_jsc_samples_reader;

static const struct vms_reader *const readers[] = {&vms_jsc_loggc_reader, &vms_jsc_phases_reader,
                                                   &vms_jsc_profile_reader, &vms_jsc_samples_reader, NULL};

static const struct vms_remedy remedies[] = {
    {VMS_LACKS_CLOCK, "Capture it with `vmscope run -- bun app.js`, or have its lines stamped as they are "
                      "written (docker logs -t, journald)."},
    {VMS_LACKS_SINGLE_PAUSES, "Run with JSC_logGC=1 (for Bun, BUN_JSC_logGC=1)."},
    {VMS_LACKS_SIZES, "logGC gives them at the end of each collection."},
    {VMS_LACKS_PHASES, "Current builds of JavaScriptCore have no phase timers to turn on."},
    {0},
};

const struct vms_runtime vms_jsc_runtime = {
    .id = "jsc",
    .title = "JavaScriptCore",
    .how_to_capture = "BUN_JSC_logGC=1 bun app.js 2> gc.log",
    .how_to_get_heap = "In Bun, call writeHeapSnapshot() from node:v8 twice, minutes apart, and give both "
                       "files to `vmscope heap`.",
    .own_topics = VMS_TOPIC_BIT(VMS_LARGE_OBJECTS) | VMS_TOPIC_BIT(VMS_ALLOCATION_STALL),
    .readers = readers,
    .remedies = remedies,
    VMS_TABLES_OF(jsc),
    .knobs = vms_jsc_knobs,
};
