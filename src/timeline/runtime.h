/* runtime.h - what is particular to a runtime, as data. Each folder under read/ defines one. */
#ifndef VMS_TIMELINE_RUNTIME_H
#define VMS_TIMELINE_RUNTIME_H

#include <stdbool.h>

/* What a log cannot show. */
enum vms_gap {
    VMS_LACKS_CLOCK = 1 << 0,
    VMS_LACKS_PAUSES = 1 << 1,        /* Their number and length are unknown, not zero. */
    VMS_LACKS_SINGLE_PAUSES = 1 << 2, /* Some are given only as sums: no percentiles or MMU. */
    VMS_LACKS_YOUNG = 1 << 3,         /* Young collections happen but are not in the log. */
    VMS_LACKS_SIZES = 1 << 4,
    VMS_LACKS_PHASES = 1 << 5,
    /* Several heaps that the log does not tell apart: counts and pauses hold; share, MMU and trends do not.
     */
    VMS_LACKS_IDENTITY = 1 << 6,
    VMS_LACKS_STOPS =
        1 << 7, /* The runtime stops the program outside pauses too, and the log leaves that out. */
    /* Only slow collections are logged. The longest pause and the live heap hold; counts and totals are too
     * low; shares, rates, percentiles and MMU are unknown. */
    VMS_LACKS_QUICK = 1 << 8,
    VMS_LACKS_END = 1 << 9, /* Logging is known to have stopped before the process did. */
};

/* With any of these, the time between two events is not all the program's, so nothing is a share of it. */
#define VMS_SPOILS_SHARES (VMS_LACKS_IDENTITY | VMS_LACKS_QUICK)
/* With any of these, a figure that needs what is missing may still be given, and is the least that it can be.
 */
#define VMS_UNDERSTATING_GAPS (VMS_LACKS_STOPS | VMS_LACKS_QUICK)

struct vms_remedy {
    enum vms_gap gap;
    const char *text; /* How to get it, as a sentence: "Run node with --trace-gc-nvp." */
};

struct vms_runtime {
    const char *id;                     /* In JSON: "v8". */
    const char *title;                  /* For people: "V8". */
    const char *how_to_capture;         /* One short command line; NULL if it is not something to capture. */
    const char *how_to_get_heap;        /* Sentences for when `run --heap` recorded none; or NULL. */
    const struct vms_fact_info *extras; /* VMS_FACT_COUNT rows, by fact (timeline/fact.h); or NULL. */
    bool hides_external_cause; /* It collects for memory outside the heap, and its log may not say so. */
    /* Of the findings that only some runtimes can have (analyse/sight.c), a VMS_TOPIC_BIT for each of its
     * own. */
    unsigned long long own_topics;
    /* It frees most objects at once, and collects only cycles. So it may run for long without collecting, and
     * its RSS follows what is live. */
    bool counts_references;
    /* Each list ends with NULL or a zeroed row, and may itself be NULL. */
    const struct vms_reader *const *readers;
    const struct vms_remedy *remedies;
    const struct vms_setting *const *settings; /* advice/setting.h */
    const struct vms_advice_row *advice;       /* advice/table.h */
    const struct vms_knob *knobs;              /* advice/knob.h */
    const struct vms_switch *switches;         /* timeline/switch.h */
};

/* "clock", "pauses"... */
const char *vms_gap_word(enum vms_gap gap);

/* What a gap costs, as a sentence: "This log has no clock, so ..." */
const char *vms_gap_sentence(enum vms_gap gap);

/* The runtime's way to fill a gap, or "". */
const char *vms_remedy_for(const struct vms_runtime *runtime, enum vms_gap gap);

#endif
