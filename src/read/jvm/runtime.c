/* runtime.c - HotSpot: its readers, and how to get what a log lacks. */
#include "advice/knob.h"
#include "read/jvm/extras.h"
#include "read/registry.h"

VMS_DECLARE_TABLES(jvm);
extern const struct vms_knob vms_jvm_knobs[];
extern const struct vms_reader vms_jvm_unified_reader, vms_jvm_legacy_reader, vms_jvm_jfr_reader,
    vms_jvm_hprof_reader;

static const struct vms_reader *const readers[] = {&vms_jvm_unified_reader, &vms_jvm_legacy_reader,
                                                   &vms_jvm_jfr_reader, &vms_jvm_hprof_reader, NULL};

static const struct vms_remedy remedies[] = {
    {VMS_LACKS_CLOCK,
     "Keep the uptime decorator, as in '-Xlog:gc*:file=gc.log:time,uptime,level,tags'; on JDK 8, "
     "add -XX:+PrintGCTimeStamps."},
    {VMS_LACKS_PAUSES,
     "Run java with '-Xlog:gc*', or at least -Xlog:gc,gc+phases; on JDK 8, with -XX:+PrintGCDetails."},
    {VMS_LACKS_SIZES, "Run java with '-Xlog:gc*'."},
    {VMS_LACKS_PHASES, "Run java with '-Xlog:gc*,gc+phases=debug'; on JDK 8, with -XX:+PrintGCDetails."},
    {VMS_LACKS_STOPS,
     "Run java with '-Xlog:gc*,safepoint'; on JDK 8, add -XX:+PrintGCApplicationStoppedTime."},
    {0},
};

static const struct vms_fact_info extras[VMS_FACT_COUNT] = {
    [VMS_JVM_OLD_BEFORE] = {"old_before", VMS_UNIT_BYTES, NULL},
    [VMS_JVM_METASPACE_BEFORE] = {"metaspace_before", VMS_UNIT_BYTES, NULL},
    [VMS_JVM_STALLED_THREAD] = {"detail", VMS_UNIT_NAME, NULL},
};

const struct vms_runtime vms_jvm_runtime = {
    .id = "jvm",
    .title = "JVM",
    .how_to_capture = "java '-Xlog:gc*,safepoint:file=gc.log' ...",
    .how_to_get_heap = "The JDK's tools and build tools are left alone, and so is a small program that ends "
                       "at once. For any other JVM, vmscope must be built with a JDK installed; or give "
                       "`vmscope heap` two files from `jcmd PID GC.heap_dump FILE`.",
    .extras = extras,
    .own_topics = VMS_TOPIC_BIT(VMS_SLOW_STOP) | VMS_TOPIC_BIT(VMS_SAFEPOINTS) |
                  VMS_TOPIC_BIT(VMS_CLASS_LEAK) | VMS_TOPIC_BIT(VMS_METASPACE) |
                  VMS_TOPIC_BIT(VMS_CODE_CACHE) | VMS_TOPIC_BIT(VMS_EVACUATION_FAILURE) |
                  VMS_TOPIC_BIT(VMS_ALLOCATION_STALL) | VMS_TOPIC_BIT(VMS_EXTERNAL_MEMORY) |
                  VMS_TOPIC_BIT(VMS_LARGE_OBJECTS),
    .readers = readers,
    .remedies = remedies,
    VMS_TABLES_OF(jvm),
    .knobs = vms_jvm_knobs,
};
