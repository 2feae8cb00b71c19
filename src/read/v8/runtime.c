/* runtime.c - V8's row in the registry. */
#include "advice/knob.h"
#include "read/registry.h"
#include "read/v8/extras.h"

extern const struct vms_reader vms_v8_trace_reader, vms_v8_name_value_reader, vms_v8_log_reader,
    vms_v8_jit_trace_reader, vms_v8_cpu_profile_reader, vms_v8_snapshot_reader, vms_v8_heap_profile_reader;
VMS_DECLARE_TABLES(v8);
extern const struct vms_knob vms_v8_knobs[];

static const struct vms_reader *const readers[] = {&vms_v8_trace_reader,        &vms_v8_name_value_reader,
                                                   &vms_v8_log_reader,          &vms_v8_jit_trace_reader,
                                                   &vms_v8_cpu_profile_reader,  &vms_v8_snapshot_reader,
                                                   &vms_v8_heap_profile_reader, NULL};

static const struct vms_remedy remedies[] = {
    {VMS_LACKS_CLOCK, "Keep the \"[pid:isolate] N ms:\" that starts each line of node --trace-gc."},
    {VMS_LACKS_SIZES, "Capture whole lines with node --trace-gc."},
    {VMS_LACKS_PHASES, "Run node with --trace-gc-nvp, on its command line."},
    {0},
};

static const struct vms_fact_info extras[VMS_FACT_COUNT] = {
    [VMS_V8_STEP_COUNT] = {"step_count", VMS_UNIT_COUNT, NULL},
    [VMS_V8_LONGEST_STEP_NS] = {"longest_step", VMS_UNIT_NS, NULL},
    [VMS_V8_DETAIL] = {"detail", VMS_UNIT_NAME, NULL},
};

const struct vms_runtime vms_v8_runtime = {
    .id = "v8",
    .title = "V8",
    .how_to_capture = "node --trace-gc app.js > gc.log",
    .how_to_get_heap =
        "In Deno, call writeHeapSnapshot() from node:v8 twice, minutes apart, and give both files to "
        "`vmscope heap`. Node is left alone if it is a package manager, or has --permission or --no-addons, "
        "and leaves nothing if it is killed in its first seconds.",
    .extras = extras,
    .hides_external_cause = true,
    .own_topics = VMS_TOPIC_BIT(VMS_EXTERNAL_MEMORY) | VMS_TOPIC_BIT(VMS_LARGE_OBJECTS),
    .readers = readers,
    .remedies = remedies,
    VMS_TABLES_OF(v8),
    .knobs = vms_v8_knobs,
};
