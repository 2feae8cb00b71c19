/* What to try for each finding on Mono's SGen. See timeline/advice.h. */
#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_mono_advice[] = {
    {"leak", NULL, NULL,
     "Run with mono --profile=log:heapshot and see which types grow with mprof-report; it slows every major "
     "collection. Static fields and event handlers are the usual holders."},
    {"out-of-memory", NULL, NULL,
     "Raise or remove max-heap-size in MONO_GC_PARAMS, or hold less data at once."},
    {"heap-pressure", NULL, NULL,
     "Raise max-heap-size and soft-heap-limit in MONO_GC_PARAMS to {heap_mb}m, at that cost in memory."},
    {"evacuation-failure", NULL, NULL,
     "Raise or remove max-heap-size in MONO_GC_PARAMS. If none is set, pin fewer objects."},
    {"explicit-gc", NULL, NULL,
     "Remove the calls to GC.Collect(). On Android the runtime also makes them when Java references run "
     "short: "
     "dispose of Java objects sooner."},
    {"large-objects", NULL, NULL,
     "Reuse large arrays (ArrayPool<T>), or split them: objects over 8,000 bytes are freed only by major "
     "collections."},
    {"degraded-allocation", NULL, NULL,
     "Pin fewer objects and for less time (fixed, GCHandle, buffers in pending I/O), or add nursery-size=32m "
     "to "
     "MONO_GC_PARAMS, at that cost in memory."},
    {"bridge", NULL, NULL,
     "Dispose of Java objects when done with them, and keep large C# object graphs out of classes that "
     "derive "
     "from Java.Lang.Object. nursery-size=32m in MONO_GC_PARAMS makes it run less often."},
    {"young-too-small", NULL, NULL,
     "Add nursery-size={young_mb}m to MONO_GC_PARAMS in the environment, at that cost in memory."},
    {"young-too-small", NULL, NULL,
     "Raise nursery-size in the environment variable MONO_GC_PARAMS, at that cost in memory: from the "
     "default of 4m, try nursery-size=32m."},
    {"high-overhead", "young", NULL,
     "Allocate less: mono --profile=log:alloc shows where. If objects die young, a larger nursery-size in "
     "MONO_GC_PARAMS (the default is 4m) helps, at that cost in memory."},
    {"long-pause", "full", NULL,
     "Set major=marksweep-conc in MONO_GC_PARAMS, so that marking runs beside the program, for some more "
     "memory. "
     "If that is set already, keep fewer objects alive."},
    {"long-pause", "costly young", NULL,
     "A young pause grows with what survives it: work in smaller batches, and check for CPU throttling."},
    {"long-pause", "young", NULL,
     "Lower nursery-size in MONO_GC_PARAMS for shorter, more frequent pauses, or set minor=simple-par to use "
     "more CPUs."},
    {0},
};
