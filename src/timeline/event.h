/* event.h - one thing that a collector did.
 *
 * A stop-the-world collection is a single event that is both VMS_PAUSE and VMS_COLLECTION. A cycle with
 * many pauses is one VMS_PAUSE event for each, and one VMS_COLLECTION event that spans them, all with the
 * same `cycle`. Everything else that costs time is an event of another type, and is never added to pauses.
 */
#ifndef VMS_TIMELINE_EVENT_H
#define VMS_TIMELINE_EVENT_H

#include "base/number.h"

enum vms_type {
    VMS_PAUSE = 1,      /* The program was stopped. Never inside another pause. */
    VMS_COLLECTION = 2, /* A cycle that the runtime counts. */
    VMS_PAUSE_AND_COLLECTION = VMS_PAUSE | VMS_COLLECTION,
    VMS_CONCURRENT = 1 << 2, /* Collector work while the program ran. Outermost spans only. */
    VMS_STALL = 2 << 2,      /* One thread waited for memory. Stalls may overlap. */
    VMS_SAFEPOINT = 3 << 2,  /* The program was stopped, but not for the collector. */
    VMS_BRIDGE = 4 << 2,     /* Mono's exchange with the Java collector; holds up one thread. */
    VMS_CHORE = 5 << 2,      /* Collector work on the program's thread, outside every pause. */
    VMS_NOTICE = 6 << 2,     /* A message with no duration; its flags say what it means. */
};

enum vms_kind {
    VMS_YOUNG,
    VMS_MIXED, /* Young, and a part of the old generation. */
    VMS_MAJOR, /* The old generation or whole heap, in a cycle that lets the program run between pauses. */
    VMS_FULL,  /* The whole heap, in one pause (marking steps known only as a sum may come before it). */
    VMS_OTHER, /* No collection, or not known. */
    VMS_KIND_COUNT,
};

/* A pause's part in its collection. */
enum vms_role {
    VMS_WHOLE,
    VMS_START,
    VMS_UPDATE,
    VMS_FINISH,
};

/* What a cause or title means, in terms that every runtime shares. Readers set these; rules read them. */
enum vms_flag {
    VMS_EXPLICIT = 1 << 0,          /* The program asked: gc(), System.gc(), runtime.GC(). */
    VMS_LIFECYCLE = 1 << 1,         /* Start-up or exit: counted, but kept out of a diagnosis. */
    VMS_DIAGNOSTIC = 1 << 2,        /* For a heap snapshot, dump or debugger. */
    VMS_FOR_EXTERNAL = 1 << 3,      /* Caused by Buffers or malloc memory. */
    VMS_FOR_LARGE_OBJECT = 1 << 4,  /* Caused by a large or humongous allocation. */
    VMS_FOR_METASPACE = 1 << 5,     /* Caused by class metadata. */
    VMS_EVACUATION_FAILED = 1 << 6, /* No room for survivors; promotion or concurrent-mode failure. */
    VMS_OUTRUN = 1 << 7, /* Allocation outran a concurrent or incremental cycle, which finished in a pause. */
    VMS_DEGRADED = 1 << 8,       /* Mono's degraded allocation. */
    VMS_LAST_RESORT = 1 << 9,    /* The runtime's last try before running out. */
    VMS_OUT_OF_MEMORY = 1 << 10, /* On a notice: the log shows the process dying of it. */
    VMS_CRASH_REPORT = 1 << 11,  /* Known only from a crash report, which shows the last few. */
    VMS_ABORTED = 1 << 12,       /* The cycle was given up or reset. */
    VMS_ALSO_YOUNG = 1 << 13,    /* A major or full pause that also served as a young collection. */
    VMS_IDLE = 1 << 14,          /* Started by a timer or idleness, not by allocation. */
    VMS_AFTER_GAP = 1 << 15,     /* Records are known to be lost just before this one. */
};

/* The figures that an event may carry; any may be absent, and none is negative.
 * Columns: constant, key in JSON and exports, unit. The commonest come first. */
#define VMS_FACTS(X)                                                                                         \
    /* Bytes in objects, over the whole heap. On a collection, or on a pause that gives its own. */          \
    X(VMS_HEAP_BEFORE, "heap_before", BYTES)                                                                 \
    X(VMS_HEAP_AFTER, "heap_after", BYTES)                                                                   \
    X(VMS_COMMITTED_BEFORE, "committed_before", BYTES) /* Held from the system. */                           \
    X(VMS_COMMITTED_AFTER, "committed_after", BYTES)                                                         \
    /* The live heap. Only where the event really shows it: never after a young collection. */               \
    X(VMS_LIVE, "live", BYTES)                                                                               \
    X(VMS_HOLES_BEFORE, "holes_before", BYTES) /* Free-list and waste. */                                    \
    X(VMS_HOLES_AFTER, "holes_after", BYTES)                                                                 \
    /* Since the previous collection. Only where this heap_before less that heap_after would not do. */      \
    X(VMS_ALLOCATED, "allocated", BYTES)                                                                     \
    X(VMS_PROMOTED, "promoted", BYTES) /* Moved from young to old. */                                        \
    X(VMS_SURVIVED, "survived", BYTES) /* Kept, and still young. */                                          \
    X(VMS_YOUNG_BEFORE, "young_before", BYTES)                                                               \
    X(VMS_YOUNG_AFTER, "young_after", BYTES)                                                                 \
    X(VMS_YOUNG_CAPACITY, "young_capacity", BYTES)                                                           \
    X(VMS_OLD_BEFORE, "old_before", BYTES)                                                                   \
    X(VMS_OLD_AFTER, "old_after", BYTES)                                                                     \
    X(VMS_OLD_CAPACITY, "old_capacity", BYTES)                                                               \
    X(VMS_LARGE_BEFORE, "large_before", BYTES) /* Large or humongous objects. */                             \
    X(VMS_LARGE_AFTER, "large_after", BYTES)                                                                 \
    X(VMS_METASPACE_BEFORE, "metaspace_before", BYTES)                                                       \
    X(VMS_METASPACE_AFTER, "metaspace_after", BYTES)                                                         \
    X(VMS_OFF_HEAP, "off_heap", BYTES) /* Buffers and malloc memory that the collector tracks. */            \
    X(VMS_GOAL, "goal", BYTES)         /* The heap size that this cycle was meant to run at. */              \
    X(VMS_STACKS, "stacks", BYTES)                                                                           \
    X(VMS_PINNED, "pinned", BYTES)                                                                           \
    /* Parts of a pause, which do not overlap. Always kept, whereas the phase tree is kept on request. */    \
    X(VMS_SCAVENGE_NS, "scavenge", NS)                                                                       \
    X(VMS_MARK_NS, "mark", NS)                                                                               \
    X(VMS_SWEEP_NS, "sweep", NS)                                                                             \
    X(VMS_COMPACT_NS, "compact", NS)                                                                         \
    X(VMS_EXTERNAL_NS, "external", NS) /* The embedder's callbacks. */                                       \
    /* Incremental steps on the program's thread, known only as a sum. Not in the pause. Once a cycle. */    \
    X(VMS_STEPS_NS, "steps", NS)                                                                             \
    X(VMS_STEPS, "step_count", COUNT)                                                                        \
    X(VMS_LONGEST_STEP_NS, "longest_step", NS)                                                               \
    X(VMS_MARKING_WALL_NS, "marking_wall", NS) /* From the start of marking to the pause. */                 \
    X(VMS_ASSIST_NS, "assist", NS)             /* CPU time that allocating threads spent marking. */         \
    X(VMS_BACKGROUND_NS, "background", NS)     /* Summed time of the collector's other threads. */           \
    X(VMS_GC_CPU_NS, "gc_cpu", NS)             /* The whole cycle's CPU time, less idle workers. */          \
    X(VMS_USER_NS, "user", NS)                                                                               \
    X(VMS_SYSTEM_NS, "system", NS)                                                                           \
    X(VMS_REAL_NS, "real", NS)                                                                               \
    X(VMS_TIME_TO_STOP_NS, "time_to_stop", NS) /* Reaching the safepoint. */                                 \
    X(VMS_BUDGET_NS, "budget", NS)                                                                           \
    X(VMS_SCC_TOTAL_NS, "scc_total", NS) /* Sweep groups. */                                                 \
    X(VMS_SCC_MAX_NS, "scc_max", NS)                                                                         \
    X(VMS_CHUNKS_ADDED, "chunks_added", COUNT)                                                               \
    X(VMS_CHUNKS_REMOVED, "chunks_removed", COUNT)                                                           \
    X(VMS_PAGE_FAULTS, "page_faults", COUNT)                                                                 \
    X(VMS_ZONES_COLLECTED, "zones_collected", COUNT)                                                         \
    X(VMS_ZONES, "zones", COUNT)                                                                             \
    X(VMS_BRIDGE_OBJECTS, "bridge_objects", COUNT)                                                           \
    X(VMS_MMU_20_PPM, "engine_mmu_20ms_ppm", COUNT) /* As the runtime printed it, in millionths. */          \
    X(VMS_MMU_50_PPM, "engine_mmu_50ms_ppm", COUNT)                                                          \
    X(VMS_RESET_REASON, "reset_reason", NAME)                                                                \
    X(VMS_NONINCREMENTAL_REASON, "nonincremental_reason", NAME)                                              \
    X(VMS_DETAIL, "detail", NAME) /* V8's reason for choosing this collector; a stalled thread. */           \
    X(VMS_ID, "id", COUNT)        /* The runtime's own number for the cycle. */                              \
    /* The event stands for this many pauses (and collections), given only as a sum: its duration. */        \
    X(VMS_SUMMED, "summed_pauses", COUNT)                                                                    \
    X(VMS_SUMMED_MAX_NS, "summed_max", NS) /* The longest of them, if known. */                              \
    X(VMS_FIRST_SAMPLE, "", HIDDEN)        /* Where its phases are kept: see vms_event_phases. */            \
    X(VMS_SAMPLE_COUNT, "", HIDDEN)

enum vms_fact {
#define X(constant, key, unit) constant,
    VMS_FACTS(X)
#undef X
    VMS_FACT_COUNT
};

_Static_assert(VMS_FACT_COUNT <= 64, "an event's facts are one bit each");

enum vms_unit {
    VMS_UNIT_BYTES,
    VMS_UNIT_NS,
    VMS_UNIT_COUNT,
    VMS_UNIT_NAME, /* A vms_name. */
    VMS_UNIT_HIDDEN,
};

/* Text kept once in the timeline. 0 is none. */
typedef uint16_t vms_name;

/* Where in the input: a line, or a byte offset in a binary file. */
struct vms_place {
    uint64_t file : 20; /* Index into the timeline's files. */
    uint64_t position : 44;
};

/* 48 bytes; the facts that it has take 4 more each, or 8 if one needs it. */
struct vms_event {
    int64_t start_ns;    /* On the stream's clock; absent if it has none. */
    int64_t duration_ns; /* A collection's runs from its first pause to its end. Never absent on a pause. */
    uint64_t known;      /* One bit for each fact that it has. */
    struct vms_place place;
    uint32_t facts_at;
    uint32_t cycle; /* Shared by a collection and its separate pauses, and unique in the stream; else 0. */
    vms_name title; /* The runtime's own: "Scavenge", "Pause Remark". */
    vms_name cause;
    uint16_t flags;         /* enum vms_flag */
    uint8_t type;           /* enum vms_type */
    uint8_t kind : 3;       /* enum vms_kind. A pause has its collection's. */
    uint8_t role : 2;       /* enum vms_role */
    uint8_t wide : 1;       /* Its facts take two words each. */
    uint8_t by_arrival : 1; /* Until the stream is settled: start_ns is from an arrival stamp. */
};

VMS_INLINE bool vms_is_pause(const struct vms_event *event) {
    return event->type & VMS_PAUSE;
}

VMS_INLINE bool vms_is_collection(const struct vms_event *event) {
    return event->type & VMS_COLLECTION;
}

VMS_INLINE bool vms_has(const struct vms_event *event, enum vms_fact fact) {
    return event->known >> fact & 1;
}

VMS_INLINE int64_t vms_end_ns(const struct vms_event *event) {
    return vms_known(event->start_ns) ? event->start_ns + vms_or(event->duration_ns, 0) : VMS_ABSENT;
}

/* The words that output uses: "young", "start", "stall", "explicit", "heap_before". */
const char *vms_kind_word(enum vms_kind kind);
const char *vms_role_word(enum vms_role role);
const char *vms_type_word(enum vms_type type);
const char *vms_flag_word(enum vms_flag flag);
const char *vms_fact_key(enum vms_fact fact);
enum vms_unit vms_fact_unit(enum vms_fact fact);

#endif
