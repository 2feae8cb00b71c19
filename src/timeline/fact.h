/* fact.h - the figures that an event may carry. Any may be absent, and none is negative.
 *
 * The core facts are those that statistics, rules or charts read, or that several runtimes share. A runtime
 * numbers its other figures with VMS_EXTRA_FACT and describes them in its `extras`, and output shows them
 * without knowing what they are. An extra's number means something only in that runtime's streams.
 */
#ifndef VMS_TIMELINE_FACT_H
#define VMS_TIMELINE_FACT_H

#include "base/number.h"

enum vms_unit {
    VMS_UNIT_HIDDEN,
    VMS_UNIT_BYTES,
    VMS_UNIT_NS,
    VMS_UNIT_COUNT,
    VMS_UNIT_NAME, /* A vms_name. */
};

struct vms_fact_info {
    const char *key; /* In JSON and exports, less the unit's suffix. */
    enum vms_unit unit;
    const char *label; /* A size that has one is in the table of sizes, and if an extra, on a chart. */
};

/* Bytes, in the order that output lists them. Columns: constant, key, label. */
#define VMS_SIZES(X)                                                                                         \
    /* In objects, over the whole heap. On a collection, or on a pause that gives its own. */                \
    X(VMS_HEAP_BEFORE, "heap_before", "used before")                                                         \
    X(VMS_HEAP_AFTER, "heap_after", "used after")                                                            \
    X(VMS_LIVE, "live", "live") /* Only where the event really shows it: never after a minor collection. */  \
    X(VMS_COMMITTED_BEFORE, "committed_before", NULL) /* Held from the system. */                            \
    X(VMS_COMMITTED_AFTER, "committed_after", "committed")                                                   \
    X(VMS_HOLES_BEFORE, "holes_before", "holes before") /* Free-list and waste. */                           \
    X(VMS_HOLES_AFTER, "holes_after", "holes after")                                                         \
    /* Since the previous collection. Only where this heap_before less that heap_after would not do. */      \
    X(VMS_ALLOCATED, "allocated", NULL)                                                                      \
    X(VMS_PROMOTED, "promoted", NULL) /* Moved into the old generation. */                                   \
    X(VMS_SURVIVED, "survived", NULL) /* Kept, and not yet old. */                                           \
    X(VMS_YOUNG_BEFORE, "young_before", NULL)                                                                \
    X(VMS_YOUNG_AFTER, "young_after", NULL)                                                                  \
    X(VMS_YOUNG_CAPACITY, "young_capacity", "young capacity")                                                \
    X(VMS_MIDDLE_AFTER, "middle_after", "middle generation")                                                 \
    X(VMS_OLD_AFTER, "old_after", "old generation")                                                          \
    X(VMS_OLD_CAPACITY, "old_capacity", NULL)                                                                \
    X(VMS_LARGE_BEFORE, "large_before", NULL) /* Large or humongous objects. */                              \
    X(VMS_LARGE_AFTER, "large_after", "large objects")                                                       \
    X(VMS_METASPACE_AFTER, "metaspace_after", "metaspace")                                                   \
    X(VMS_OFF_HEAP, "off_heap", "off the heap") /* Buffers and malloc memory that the collector tracks. */   \
    X(VMS_GOAL, "goal", "goal")                 /* The heap size that this cycle was meant to run at. */     \
    X(VMS_STACKS, "stacks", "stacks")                                                                        \
    X(VMS_PINNED, "pinned", "pinned")

/* Columns: constant, key, unit. */
#define VMS_OTHER_FACTS(X)                                                                                   \
    /* Parts of a pause, which do not overlap. Always kept, whereas the phase tree is kept on request. */    \
    X(VMS_SCAVENGE_NS, "scavenge", NS)                                                                       \
    X(VMS_MARK_NS, "mark", NS)                                                                               \
    X(VMS_SWEEP_NS, "sweep", NS)                                                                             \
    X(VMS_COMPACT_NS, "compact", NS)                                                                         \
    X(VMS_EXTERNAL_NS, "external", NS) /* The embedder's callbacks. */                                       \
    /* Incremental steps on the program's thread, known only as a sum. Not in the pause. Once a cycle. */    \
    X(VMS_STEPS_NS, "steps", NS)                                                                             \
    X(VMS_MARKING_WALL_NS, "marking_wall", NS) /* From the start of marking to the pause. */                 \
    X(VMS_ASSIST_NS, "assist", NS)             /* CPU time that allocating threads spent marking. */         \
    X(VMS_BACKGROUND_NS, "background", NS)     /* Summed time of the collector's other threads. */           \
    X(VMS_GC_CPU_NS, "gc_cpu", NS)             /* The whole cycle's CPU time, less idle workers. */          \
    X(VMS_USER_NS, "user", NS)                                                                               \
    X(VMS_SYSTEM_NS, "system", NS)                                                                           \
    X(VMS_REAL_NS, "real", NS)                                                                               \
    X(VMS_REFERENCES_NS, "references", NS) /* Of the pause, on weak and final references. */                 \
    /* Waiting for threads to stop. A part of VMS_BEYOND_NS if the event has that, or else of its duration.  \
     */                                                                                                      \
    X(VMS_TIME_TO_STOP_NS, "time_to_stop", NS)                                                               \
    X(VMS_BEYOND_NS, "stopped_beyond", NS) /* How much longer than the pause the program stood still. */     \
    X(VMS_BRIDGE_OBJECTS, "bridge_objects", COUNT)                                                           \
    /* For a runtime that counts objects and not bytes: those that the collection freed, those of any kind   \
     * left after it, and how many new ones set off a young collection. */                                   \
    X(VMS_FREED_OBJECTS, "freed_objects", COUNT)                                                             \
    X(VMS_HELD_OBJECTS, "held_objects", COUNT)                                                               \
    X(VMS_YOUNG_THRESHOLD, "young_threshold", COUNT)                                                         \
    X(VMS_ID, "id", COUNT) /* The runtime's own number for the cycle. */                                     \
    /* The event stands for this many pauses (and collections), given only as a sum: its duration. */        \
    X(VMS_SUMMED, "summed_pauses", COUNT)                                                                    \
    X(VMS_SUMMED_MAX_NS, "summed_max", NS) /* The longest of them, if known. */                              \
    X(VMS_FIRST_SAMPLE, "", HIDDEN)        /* Where its phases are kept: see vms_event_phases. */

/* Sizes come first, so that they can index an array of VMS_SIZE_COUNT. */
#define VMS_CORE_FACTS(X) VMS_SIZES(X) VMS_OTHER_FACTS(X)

enum vms_fact {
#define X(constant, key, more) constant,
    VMS_CORE_FACTS(X)
#undef X
    VMS_FIRST_EXTRA,
    VMS_FACT_COUNT = 64 /* Core and extras together: each is a bit of an event's `known`. */
};

enum {
#define X(constant, key, label) constant##_PLACE,
    VMS_SIZES(X)
#undef X
    VMS_SIZE_COUNT
};

#define VMS_EXTRA_FACT(number) ((enum vms_fact)(VMS_FIRST_EXTRA + (number)))
#define VMS_FACT_BIT(fact) (UINT64_C(1) << (fact))

struct vms_runtime;

/* For a core fact, or an extra that the runtime has. */
const struct vms_fact_info *vms_fact_info(const struct vms_runtime *runtime, enum vms_fact fact);

/* What ends a key: "_bytes", "_ms" or nothing. */
static inline const char *vms_unit_suffix(enum vms_unit unit) {
    return unit == VMS_UNIT_BYTES ? "_bytes" : unit == VMS_UNIT_NS ? "_ms" : "";
}

#endif
