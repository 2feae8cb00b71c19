/* piece.h - the pieces in which logGC writes a record.
 *
 *     [GC<0x7f0a>: START M 33727kb => EdenCollection, a=0kb hf=0.000 ... p=3.089ms (max 3.089)...]
 *     [GC<0x7f0a>: M a=466kb hf=0.036 ... => 2966kb, p=5.798ms (max 5.798), cycle 36.335ms END]
 *
 * A record is a head, progress notes that vmscope skips, and a tail. Each piece is written whole, but other
 * threads and the program may write between any two, and only a head says whose it is.
 */
#ifndef VMS_READ_JSC_PIECE_H
#define VMS_READ_JSC_PIECE_H

#include "timeline/event.h"

enum vms_jsc_scope {
    VMS_JSC_UNKNOWN_SCOPE,
    VMS_JSC_EDEN,
    VMS_JSC_FULL,
    VMS_JSC_SCOPES,
};

/* In all of these, figures that are not given are absent. */
struct vms_jsc_head {
    enum vms_jsc_topic {
        VMS_JSC_FIRST_PAUSE,
        VMS_JSC_LATER_PAUSE,
        VMS_JSC_FINALIZE,
        VMS_JSC_FULL_SWEEP,
        VMS_JSC_STARTING,
        VMS_JSC_SHUTDOWN,
        VMS_JSC_UNKNOWN_TOPIC,
    } topic;
    struct vms_span address; /* Empty before 2017. */
    enum vms_jsc_scope scope;
    int64_t capacity_bytes;
    int64_t before_cycle_bytes,
        in_cycle_bytes; /* Allocated since the last cycle, and since this one began. */
    bool out_of_headroom;
};

struct vms_jsc_tail {
    bool ends_cycle;
    int64_t pause_ns, longest_ns, cycle_ns, after_bytes;
};

/* The line that tells of an allocation limit being reached. It names no heap. */
struct vms_jsc_request {
    enum vms_jsc_trigger {
        VMS_JSC_NO_TRIGGER,
        VMS_JSC_ALLOCATION,
        VMS_JSC_LARGE_ALLOCATION,
        VMS_JSC_MEMORY_PRESSURE,
        VMS_JSC_MAX_HEAP_SIZE,
        VMS_JSC_TRIGGERS,
    } trigger;
    int64_t allocated_bytes;
};

/* `text` follows a '['. Takes the head, with as many of the pieces that go with it as come straight after. */
bool vms_jsc_take_head(struct vms_span *text, struct vms_jsc_head *head);

/* `text` follows a '['. Takes a record as it was when a collection was one pause, up to 2016:
 * "GC: 812 kb => EdenCollection, 300 kb, 1.5 ms]". */
bool vms_jsc_take_old_record(struct vms_span *text, struct vms_jsc_head *head, struct vms_jsc_tail *tail);

/* These take a piece from the END of `text`, which stops short of the ']'. */
bool vms_jsc_take_tail(struct vms_span *text, struct vms_jsc_tail *tail);
bool vms_jsc_take_duration(struct vms_span *text, int64_t *ns);

/* `text` follows "=> ": a piece that has come apart from its head or tail. */
bool vms_jsc_take_scope(struct vms_span *text, enum vms_jsc_scope *scope);
bool vms_jsc_take_size(struct vms_span *text, int64_t *bytes);

/* Takes a request from the end of a line. */
bool vms_jsc_take_request(struct vms_span *line, struct vms_jsc_request *request);

#endif
