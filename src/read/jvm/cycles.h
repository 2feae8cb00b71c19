/* cycles.h - collections that run beside the program, and the live heap that they leave.
 *
 * A cycle becomes a VMS_COLLECTION event and, if the log shows its work, a VMS_CONCURRENT event with the
 * phases. Its pauses are events of their own.
 */
#ifndef VMS_READ_JVM_CYCLES_H
#define VMS_READ_JVM_CYCLES_H

#include "read/jvm/collector.h"
#include "read/jvm/phases.h"

struct vms_jvm_cycle {
    bool open;
    int64_t id;
    struct vms_record record; /* The collection so far. A duration here is one that the log printed. */
    int64_t end_ns;
    int64_t worked_ns; /* In concurrent phases; absent if none was timed. */
    bool has_work;     /* Whether the log shows concurrent phases at all. */
    int pauses;
    int stage;               /* The collector's own. */
    uint32_t reports_before; /* ZGC: how many times the heap had been reported when it began. */
    bool marks_old;          /* Generational Shenandoah. */
    struct vms_jvm_phases phases;
};

/* Marking finds the garbage, but later collections free it. So the live heap is the least that the heap
 * holds in the time after marking, which is known only once that time is over. */
struct vms_jvm_floor {
    bool open;
    int64_t bytes;    /* May be absent. */
    vms_serial event; /* That is to carry it; 0 while that is the cycle still open. */
    uint32_t cycle;
};

struct vms_jvm_cycles {
    struct vms_jvm_cycle slots[2]; /* ZGC runs a minor cycle during a major one; no collector runs more. */
    uint32_t count;                /* Ever opened. */
    int64_t closed_id;
    struct vms_jvm_floor floor;
};

/* The open cycle with this id, which may be absent; or NULL. */
struct vms_jvm_cycle *vms_jvm_find_cycle(struct vms_jvm *jvm, int64_t id);

/* The cycle that was opened last, if it is still open; or NULL. */
struct vms_jvm_cycle *vms_jvm_newest_cycle(struct vms_jvm *jvm);

/* The step's cycle, opened if need be; that closes every other unless `beside`. NULL for a line that
 * straggles in after its cycle was closed. */
struct vms_jvm_cycle *vms_jvm_cycle_of(struct vms_jvm *jvm, const struct vms_jvm_step *step, bool beside);

/* Extends the cycle over the step. */
void vms_jvm_cover(struct vms_jvm_cycle *cycle, const struct vms_jvm_step *step);

/* Adds a concurrent phase, or its start, under this name. */
void vms_jvm_add_work(struct vms_jvm *jvm, struct vms_jvm_cycle *cycle, const struct vms_jvm_step *step,
                      struct vms_span name);

/* Emits the step as one of the cycle's pauses. `cycle` may be NULL. */
void vms_jvm_add_pause(struct vms_jvm *jvm, struct vms_jvm_cycle *cycle, const struct vms_jvm_step *step,
                       struct vms_span title, enum vms_role role);

/* `cycle` may be NULL. */
void vms_jvm_close_cycle(struct vms_jvm *jvm, struct vms_jvm_cycle *cycle);

/* Starts to look for the floor that follows this cycle. */
void vms_jvm_open_floor(struct vms_jvm *jvm, const struct vms_jvm_cycle *cycle, int64_t bytes);
void vms_jvm_lower_floor(struct vms_jvm *jvm, int64_t bytes);

/* Records the floor, if there is one, as VMS_LIVE. */
void vms_jvm_settle_floor(struct vms_jvm *jvm);

#endif
