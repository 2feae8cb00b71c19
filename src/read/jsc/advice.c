/* What to try for each finding on JavaScriptCore. See timeline/advice.h. */
#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_jsc_advice[] = {
    {"leak", NULL, NULL,
     "Compare two heap snapshots taken some minutes apart (in Bun, v8.writeHeapSnapshot(), or the counts "
     "from "
     "heapStats() in bun:jsc). A snapshot stops the program."},
    {"explicit-gc", NULL, NULL, "Remove the calls to gc() or Bun.gc(). The heap will peak higher."},
    {"allocation-stall", NULL, NULL,
     "Give the process a second CPU, so that marking can keep up, or allocate less at the busiest moments."},
    {"young-too-small", NULL, NULL,
     "Set JSC_largeHeapSize=134217728 in the environment (BUN_JSC_largeHeapSize for Bun, without --smol), so "
     "that "
     "more is allocated between collections. It costs about 128 MB."},
    {"high-overhead", NULL, NULL,
     "Allocate less in the hottest code, and keep fewer objects alive. In Bun, drop --smol if it is set."},
    {"long-pause", NULL, NULL,
     "Keep fewer objects alive (typed arrays need no marking), and give the process a second CPU, so that "
     "marking can run beside it."},
    {"too-little-data", "live", NULL, "Log six or more FullCollection cycles under steady load."},
    {0},
};
