/* What to try for each finding on the JVM. See timeline/advice.h. */
#include "timeline/advice.h"

#include <stddef.h>

/* Not JAVA_TOOL_OPTIONS: a size on the command line overrides it, and a second collector stops the JVM. */
#define WHERE "on java's command line"
#define HEAP "-Xmx{roomy_heap_mb}m " WHERE
#define METASPACE_FULL                                                                                       \
    "Raise or remove -XX:MaxMetaspaceSize (before Java 8, -XX:MaxPermSize). If it fills again, classes are " \
    "leaking: jcmd PID VM.classloader_stats shows which loaders pile up."
#define PROFILE "find what allocates most with a flight recording (jcmd PID JFR.start settings=profile)"

const struct vms_advice vms_jvm_advice[] = {
    {"leak", NULL, NULL,
     "Run jcmd PID GC.class_histogram twice, minutes apart, to see which classes grow; GC.heap_dump shows "
     "what holds them. Each forces a full collection."},
    {"out-of-memory", "metaspace", NULL, METASPACE_FULL},
    {"out-of-memory", "external", NULL,
     "Reuse direct buffers, or raise -XX:MaxDirectMemorySize. Do not set -XX:+DisableExplicitGC: it delays "
     "freeing them."},
    {"out-of-memory", "large", NULL,
     "No heap size allows an array that long: find it in the stack trace, and split the data."},
    {"out-of-memory", "leak", NULL, "Fix the leak. Until then, " HEAP " delays the next crash."},
    {"out-of-memory", NULL, NULL,
     "If the machine has the memory, set " HEAP ". Add -XX:+HeapDumpOnOutOfMemoryError to see what fills the "
     "heap if it happens again."},
    {"out-of-memory", NULL, NULL,
     "Raise -Xmx, and add -XX:+HeapDumpOnOutOfMemoryError to see what fills the heap if it happens again."},
    {"heap-pressure", "leak", NULL, "Fix the leak. Until then, " HEAP " buys time."},
    {"heap-pressure", NULL, NULL, "Set " HEAP ", and raise the container's memory limit by as much."},
    {"metaspace", "exhausted", NULL, METASPACE_FULL},
    {"metaspace", NULL, NULL,
     "Set -XX:MetaspaceSize={metaspace_mb}m " WHERE ", which costs nothing until it is used. If it keeps "
     "growing, jcmd PID VM.classloader_stats shows which loaders pile up."},
    {"metaspace", NULL, NULL,
     "Set -XX:MetaspaceSize=256m " WHERE
     ", which costs nothing until it is used. If it keeps growing, jcmd PID "
     "VM.classloader_stats shows which loaders pile up."},
    {"explicit-gc", "full", "G1",
     "Remove the calls to System.gc(). If a library makes them, -XX:+ExplicitGCInvokesConcurrent " WHERE
     " shortens their pauses, and -XX:+DisableExplicitGC ignores them, but then direct buffers are freed "
     "later."},
    {"explicit-gc", NULL, NULL,
     "Remove the calls to System.gc(). If a library makes them, set -XX:+DisableExplicitGC " WHERE
     "; direct buffers are then freed later."},
    {"large-objects", NULL, NULL,
     "Set -XX:G1HeapRegionSize={region_mb}m " WHERE
     ", so that only objects of {half_region_mb} MB or more count as large. If yours are larger, raise it "
     "further while the heap holds dozens of regions, or split or reuse them."},
    {"large-objects", NULL, NULL,
     "Split or reuse the large arrays. With G1, you can instead raise -XX:G1HeapRegionSize (up to 32m) past "
     "twice their size."},
    {"evacuation-failure", NULL, "G1",
     "Set " HEAP ". If memory is short, -XX:G1ReservePercent=20 keeps more space free, at the cost of more "
     "frequent collections."},
    {"evacuation-failure", NULL, "CMS",
     "Set " HEAP ", or start cycles sooner, for more CPU time, with -XX:CMSInitiatingOccupancyFraction=60 "
     "-XX:+UseCMSInitiatingOccupancyOnly."},
    {"evacuation-failure", NULL, NULL,
     "Set " HEAP ", so that the old generation has room for what survives."},
    {"allocation-stall", NULL, NULL,
     "Set " HEAP
     ", so that there is room to allocate during a cycle; or raise -XX:ConcGCThreads, which takes "
     "CPU from the program."},
    {"young-too-small", NULL, "G1",
     "Set -Xmx{heap_with_young_mb}m -Xms{heap_with_young_mb}m " WHERE
     ", at that cost in memory. Remove any -Xmn, "
     "-XX:MaxNewSize or low -XX:MaxGCPauseMillis, so that G1 can grow the young generation."},
    {"young-too-small", NULL, NULL,
     "Set -Xmn{young_mb}m -Xmx{heap_with_young_mb}m " WHERE ". It costs about {young_mb} MB."},
    {"high-overhead", "young", NULL,
     "Allocate less: " PROFILE ". A larger heap, -Xmx{roomy_heap_mb}m, helps if the objects die young."},
    {"high-overhead", NULL, NULL, "Set " HEAP ", so that it is collected less often; or " PROFILE "."},
    {"long-pause", "full", "G1",
     "G1 stops for a full collection when it runs out of room or is asked to. Unless it was asked, set " HEAP
     "."},
    {"long-pause", NULL, "G1",
     "Lower -XX:MaxGCPauseMillis (200 by default) for shorter, more frequent pauses. From Java 15, try "
     "-XX:+UseZGC, which needs more memory and CPU."},
    {"long-pause", NULL, "Z",
     "This collector's pauses should be far shorter: check for CPU throttling and swap."},
    {"long-pause", NULL, "Shenandoah", "Set " HEAP ", so that cycles finish while the program runs."},
    {"long-pause", NULL, NULL,
     "Replace the collector " WHERE
     " with -XX:+UseG1GC or, from Java 15, -XX:+UseZGC. They pause less, for more CPU and memory."},
    {"too-little-data", "live", NULL,
     "Log six or more old collections under steady load, or compare the totals of jcmd PID "
     "GC.class_histogram minutes apart."},
    {0},
};
