/* What to try for each finding on Go. See timeline/advice.h. */
#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_go_advice[] = {
    {"leak", "stacks", NULL,
     "Goroutines are piling up. With net/http/pprof, /debug/pprof/goroutine?debug=1 shows where they wait."},
    {"leak", NULL, NULL,
     "With net/http/pprof, save /debug/pprof/heap twice, some minutes apart, and run go tool pprof -base "
     "FIRST "
     "SECOND to see what grew. It costs next to nothing."},
    {"out-of-memory", "leak", NULL, "Fix the leak; more memory only delays the next crash."},
    {"out-of-memory", NULL, NULL,
     "Give the process more memory, and set GOMEMLIMIT in the environment to 90% of it, so that the "
     "collector "
     "works harder before it runs out."},
    {"heap-pressure", "leak", NULL, "Fix the leak. Until then, GOMEMLIMIT={heap_mb}MiB buys time."},
    {"heap-pressure", NULL, NULL,
     "Set GOMEMLIMIT={roomy_heap_mb}MiB in the environment, and allow the process a tenth more than that. If "
     "no "
     "limit is set, GOGC is too low: its default is 100."},
    {"explicit-gc", NULL, NULL,
     "Remove the calls to runtime.GC and debug.FreeOSMemory. To keep memory down, set GOMEMLIMIT instead."},
    {"high-overhead", NULL, NULL,
     "Set GOGC={growth_percent} in the environment; the heap will grow to about {grown_goal_mb} MB, so any "
     "GOMEMLIMIT must allow that. Or allocate less: see go tool pprof -sample_index=alloc_space."},
    {"long-pause", NULL, NULL,
     "Go's pauses are this long only when a thread cannot be stopped or gets no CPU. Check for throttling "
     "and "
     "swap, and set GOMAXPROCS to the container's CPU limit."},
    {0},
};
