/* What to try for each finding on V8. See timeline/advice.h. */
#include "timeline/advice.h"

#include <stddef.h>

#define OLD_SPACE "--max-old-space-size={heap_mb} (NODE_OPTIONS takes it)"
#define PROFILE "use allocation sampling in Chrome DevTools (node --inspect)"

const struct vms_advice vms_v8_advice[] = {
    {"leak", NULL, NULL,
     "Add --heapsnapshot-signal=SIGUSR2 (NODE_OPTIONS takes it), signal twice, minutes apart, and compare "
     "the snapshots in Chrome DevTools. Each stops the process and can double its memory."},
    {"out-of-memory", "leak", NULL, "Fix the leak. Until then, " OLD_SPACE " delays the next crash."},
    {"out-of-memory", NULL, NULL,
     "If the machine has the memory, set " OLD_SPACE
     ". If it dies again, add --heapsnapshot-near-heap-limit=1 "
     "to see what fills the heap."},
    {"out-of-memory", NULL, NULL,
     "Raise --max-old-space-size (in MB; NODE_OPTIONS takes it). If it dies again, add "
     "--heapsnapshot-near-heap-limit=1 to see what fills the heap."},
    {"heap-pressure", "leak", NULL, "Fix the leak. Until then, " OLD_SPACE " buys time."},
    {"heap-pressure", NULL, NULL,
     "Set " OLD_SPACE ", and allow the process that much memory and a quarter more."},
    {"explicit-gc", NULL, NULL,
     "Remove the calls to gc(), or start without --expose-gc to find who makes them. The heap will peak "
     "higher."},
    {"external-memory", "implied", NULL,
     "Reuse Buffers and typed arrays, or stream data in small pieces; process.memoryUsage().arrayBuffers "
     "shows "
     "their size. Calls to gc() look the same in a log that gives no causes."},
    {"external-memory", NULL, NULL,
     "Reuse Buffers and typed arrays, or stream data in small pieces; process.memoryUsage().arrayBuffers "
     "shows "
     "their size. Heap flags will not help."},
    {"young-too-small", "roomy", NULL,
     "The semi-space is large already, so more will do little. Work in smaller batches, so that objects die "
     "sooner; to find them, " PROFILE "."},
    {"young-too-small", NULL, NULL,
     "Set --max-semi-space-size={young_mb} (NODE_OPTIONS takes it). It costs up to "
     "{three_young_mb} MB for each process or worker."},
    {"high-overhead", "young", NULL,
     "Allocate less; to see where, " PROFILE ". This log does not show that a larger semi-space would help."},
    {"high-overhead", NULL, NULL,
     "Keep fewer objects alive for seconds at a time (queues, caches, large batches); to find them, " PROFILE
     ". If the heap is near --max-old-space-size, raise that."},
    {"long-pause", "costly young", NULL,
     "A young pause grows with what survives it: work in smaller batches, and check for CPU throttling."},
    {"long-pause", "young", NULL,
     "A young pause grows with what survives it: build large structures in smaller batches, or lower "
     "--max-semi-space-size, which makes pauses shorter but more frequent. Check for CPU throttling too."},
    {"long-pause", NULL, NULL,
     "A full pause grows with the number of live objects: move large caches into Buffers or out of the "
     "process, "
     "or split the work among processes. Give it a second CPU, so that marking can run beside it."},
    {"too-little-data", "crash", NULL,
     "Run it with node --trace-gc (NODE_OPTIONS refuses that flag), or under vmscope run, and read that "
     "log."},
    {"too-little-data", "live", NULL, "Log six or more Mark-Compact collections under steady load."},
    {0},
};
