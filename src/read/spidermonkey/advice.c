/* What to try for each finding on SpiderMonkey. See timeline/advice.h. */
#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_spidermonkey_advice[] = {
    {"leak", NULL, NULL,
     "Compare two heap snapshots taken some minutes apart: in Firefox with the Memory tool, in GJS with "
     "System.dumpHeap(). Each stops the program."},
    {"explicit-gc", NULL, NULL,
     "Remove the calls to gc(), System.gc() or JS_GC(), and let the engine collect in slices."},
    {"external-memory", NULL, NULL,
     "Reuse ArrayBuffers and avoid building large strings and arrays again and again: their contents count "
     "towards the next collection."},
    {"allocation-stall", NULL, NULL,
     "Allocate less during a cycle, or let slices run longer with JSGC_SLICE_TIME_BUDGET_MS (in Firefox, "
     "javascript.options.mem.gc_incremental_slice_ms)."},
    {"young-too-small", NULL, NULL,
     "Raise the nursery's maximum to {young_mb} MB with JSGC_MAX_NURSERY_BYTES (in Firefox, "
     "javascript.options.mem.nursery.max_kb). It costs that much for each thread."},
    {"long-pause", NULL, NULL,
     "Make sure that incremental collection is on (JSGC_INCREMENTAL_GC_ENABLED), and keep fewer objects "
     "alive. "
     "vmscope phases shows where the time goes."},
    {"too-little-data", "live", NULL,
     "Compare two heap snapshots taken minutes apart: in Firefox with the Memory tool, in GJS with "
     "System.dumpHeap()."},
    {0},
};
