/* What to try for each finding on collectors that the recorder library watches. See timeline/advice.h. */
#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_recorder_advice[] = {
    {"leak", NULL, "Ruby",
     "Write ObjectSpace.dump_all (require \"objspace\") twice, some minutes apart, and see which objects "
     "stay. "
     "Each dump stops the program."},
    {"leak", NULL, "Boehm",
     "Compare what is reachable at two times. This collector is conservative, so also allocate data that "
     "holds no "
     "pointers with GC_MALLOC_ATOMIC."},
    {"explicit-gc", NULL, "Ruby", "Remove the calls to GC.start. The heap will peak higher."},
    {"explicit-gc", NULL, "Boehm", "Remove the calls to GC_gcollect(). The heap will peak higher."},
    {"external-memory", NULL, "Ruby",
     "Reuse large strings and arrays, or raise RUBY_GC_MALLOC_LIMIT_MAX and RUBY_GC_OLDMALLOC_LIMIT_MAX in "
     "the "
     "environment, at that cost in memory."},
    {"young-too-small", NULL, "Ruby",
     "Raise RUBY_GC_HEAP_FREE_SLOTS in the environment (try 500000); a slot costs 40 bytes or more."},
    {"high-overhead", NULL, "Ruby",
     "Allocate less, or raise RUBY_GC_HEAP_FREE_SLOTS in the environment (the default is 4096; a slot costs "
     "40 bytes or more)."},
    {"high-overhead", NULL, "Boehm",
     "Set GC_INITIAL_HEAP_SIZE={roomy_heap_mb}M in the environment, at that cost in memory, or allocate "
     "less."},
    {"long-pause", NULL, "Boehm",
     "Set GC_MARKERS to the number of CPUs, or try GC_ENABLE_INCREMENTAL=1, which costs throughput."},
    {0},
};
