/* heap.h - one VM's records as events: cycles, their pauses, and the chores that follow. */
#ifndef VMS_READ_JSC_HEAP_H
#define VMS_READ_JSC_HEAP_H

#include "read/jsc/piece.h"
#include "read/sink.h"

/* The words that events use, looked up once. */
struct vms_jsc_words {
    vms_name scopes[VMS_JSC_SCOPES], triggers[VMS_JSC_TRIGGERS], chores[VMS_JSC_UNKNOWN_TOPIC], asked;
};

struct vms_jsc_cycle {
    bool open, has_paused;
    enum vms_jsc_scope scope;
    bool scope_in_doubt; /* Two cycles began before either gave its scope. */
    enum vms_jsc_trigger trigger;
    int64_t capacity_bytes, before_cycle_bytes, in_cycle_bytes;
    bool out_of_headroom;
    vms_serial first_event;
};

/* A finished collection, whose cause the records after it may still show. */
struct vms_jsc_ending {
    vms_serial first_event, last_event;
    bool is_full, was_triggered, was_asked;
};

struct vms_jsc_heap {
    struct vms_stream *stream;
    struct vms_jsc_cycle cycle;
    struct vms_jsc_ending ended[2]; /* Newest first. */
    uint32_t cycles;
};

/* Where a piece was read. */
struct vms_jsc_spot {
    struct vms_place place;
    struct vms_stamp arrival;
};

void vms_jsc_find_words(struct vms_jsc_words *words, struct vms_sink *out);

void vms_jsc_open_heap(struct vms_jsc_heap *heap, struct vms_span address, struct vms_sink *out);

/* A pause begins. A first pause takes `request`, which may have no trigger. */
void vms_jsc_begin_pause(struct vms_jsc_heap *heap, const struct vms_jsc_head *head,
                         struct vms_jsc_request request);

void vms_jsc_end_pause(struct vms_jsc_heap *heap, const struct vms_jsc_words *words,
                       const struct vms_jsc_tail *tail, struct vms_jsc_spot spot, struct vms_sink *out);

/* A record that is not a pause. */
void vms_jsc_add_chore(struct vms_jsc_heap *heap, const struct vms_jsc_words *words, enum vms_jsc_topic topic,
                       int64_t ns, struct vms_jsc_spot spot, struct vms_sink *out);

#endif
