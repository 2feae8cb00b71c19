/* switches.c - turning HotSpot's GC log on, in `java` and in any program that embeds it. */
#include "timeline/switch.h"

/* It is read after the command line, so the user's -Xlog:disable does not undo it. */
#define OPTIONS "_JAVA_OPTIONS"
#define XLOG(tags) "-Xlog:" tags ":file={logs}/jvm-%p.log:time,uptime,level,tags:filecount=0"

#define HEAP_AGENT "vmscope-heap-java.so"
#define HAS_HEAP_AGENT                                                                                       \
    { .test = VMS_HAS_HELPER, .name = HEAP_AGENT }
#define LOAD_HEAP_AGENT "-XX:+StartAttachListener -agentpath:{helpers}/" HEAP_AGENT

#define IN_HOTSPOT VMS_IF_EXPORTS("gHotSpotVMStructs")
#define SINCE_9 VMS_IF_EXPORTS("JVM_DefineModule")

#define HAS_OWN_LOG(option)                                                                                  \
    {                                                                                                        \
        .name = "jvm", .when = {IN_HOTSPOT},                                                                 \
        .when_any = {VMS_IF_OPTION(option), VMS_IF_OPTION_IN("JAVA_TOOL_OPTIONS", option),                   \
                     VMS_IF_OPTION_IN(OPTIONS, option)},                                                     \
        .why_left_alone = "A Java 8 was not captured: it has a single GC log, and its options already set "  \
                          "that up. Give vmscope that log, or leave those options out."                      \
    }

static const struct vms_print prints[] = {
    {.printer = VMS_VFPRINTF, .format = "Picked up %s: %s", .text = "Picked up " OPTIONS, .route = VMS_ECHO},
    {0},
};

const struct vms_switch vms_jvm_switches[] = {
    {.name = "jvm",
     .when = {IN_HOTSPOT, SINCE_9, VMS_WANTS("phases")},
     .settings = {{VMS_ON_LOOKUP, OPTIONS, XLOG("gc*,gc+phases=debug,safepoint"), " "}},
     .prints = prints},
    {.name = "jvm",
     .when = {IN_HOTSPOT, SINCE_9},
     .settings = {{VMS_ON_LOOKUP, OPTIONS, XLOG("gc*,safepoint"), " "}},
     .prints = prints},

    /* Java 8 has a single GC log, so one that the user set up is left alone. */
    HAS_OWN_LOG("-Xloggc"),
    HAS_OWN_LOG("-verbose:gc"),
    HAS_OWN_LOG("-XX:+PrintGC*"),
    {.name = "jvm",
     .when = {IN_HOTSPOT},
     .settings =
         {{VMS_ON_LOOKUP, OPTIONS,
           "-Xloggc:{log} -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime",
           " "}},
     .prints = prints},

    /* The JVM would log on stdout that it tells the agent of an OutOfMemoryError. */
    {.name = "jvm-heap",
     .when = {IN_HOTSPOT, SINCE_9, VMS_WANTS("heap"), HAS_HEAP_AGENT},
     .settings = {{VMS_ON_LOOKUP, OPTIONS, LOAD_HEAP_AGENT " -Xlog:jvmti=off", " "}},
     .prints = prints},
    {.name = "jvm-heap",
     .when = {IN_HOTSPOT, VMS_WANTS("heap"), HAS_HEAP_AGENT},
     .settings = {{VMS_ON_LOOKUP, OPTIONS, LOAD_HEAP_AGENT, " "}},
     .prints = prints},
    {0},
};
