/* rounds.h - when a process's heap is recorded, and which records are kept.
 *
 * A round is a dump of the heap and a profile of what is alive in it. The first comes after warm-up, and each
 * later one when the program has worked twice as long; time spent idle does not count. Only three are kept.
 * So whenever and however the program ends, there are points that span the later part of its work.
 *
 * It takes no lock: an agent makes one call at a time.
 */
#ifndef VMS_CAPTURE_LINUX_HEAP_ROUNDS_H
#define VMS_CAPTURE_LINUX_HEAP_ROUNDS_H

#include "base/number.h"
#include "capture/linux/heap/call_tree.h"
#include "capture/switches.h"

/* How often an agent asks whether the program has worked. */
#define VMS_TICK_NS (250 * VMS_MS)

/* Two show growth, and a third tells a leak from a cache that has filled. */
enum {
    VMS_KEPT_ROUNDS = 3
};

/* The agent for Node has these numbers too. */
enum vms_occasion {
    VMS_AT_TICK,
    VMS_AT_FULL_COLLECTION,
    VMS_AT_OUT_OF_MEMORY,
    VMS_AT_SIGNAL, /* Before the program's handlers have run: what it held is still held. */
    VMS_AT_EXIT,   /* By a call to exit or an uncaught error. It may have cleaned up first. */
    VMS_AT_FINISH, /* It ran out of work, so its variables may be dead already. */
};

struct vms_dump_kind {
    const char *runtime, *suffix;
};

struct vms_round {
    int number;
    enum vms_occasion occasion;
    int64_t worked_ns, heap_bytes, file_bytes;
    int64_t held_bytes; /* In the heap and outside it. */
    int64_t samples;    /* Taken before it, alive or not. */
};

struct vms_rounds {
    const struct vms_dump_kind *kind;
    struct vms_capture_path folder;
    int64_t started_ns;
    int64_t warm_ns;           /* By vms_rounds_clock_ns. */
    _Atomic int64_t worked_ns; /* The agent adds a tick for each in which the program did something. */
    int64_t outside_bytes; /* In buffers. An agent that can tell sets it as a round begins and as it ends. */
    struct vms_round kept[VMS_KEPT_ROUNDS]; /* The oldest is first. */
    int kept_count, begun;
    int64_t workers; /* Started by the program, each with a heap of its own that is not recorded. */
    int64_t last_worked_ns, last_cost_ns;
    enum vms_occasion last_occasion;

    /* Of the round in hand. */
    struct vms_capture_path dump; /* Where to write the dump; empty if there is no room for it. */
    char why_no_dump[200];
    int64_t began_ns, samples;
    int lock;
    bool is_in_round;
};

/* Stands still while the process's first thread waits for a CPU, so that on a busy machine rounds come at
 * the same points in the program's work. */
int64_t vms_rounds_clock_ns(void);

/* False outside `vmscope run`. */
bool vms_rounds_start(struct vms_rounds *rounds, const struct vms_dump_kind *kind);

/* Whether a tick should bring a round although the program is idle. */
bool vms_rounds_await_first(const struct vms_rounds *rounds);

/* Whether a round is due. If so the agent finds room; writes the dump, or else forces a collection; sets
 * the tree's live bytes; and ends the round. `limit_bytes` matters only at a full collection. */
bool vms_round_begin(struct vms_rounds *rounds, enum vms_occasion occasion, int64_t heap_bytes,
                     int64_t limit_bytes);

/* Takes how many samples there have been so far, and gives how many of them are not recent. A leak keeps
 * older objects too; what has only recent ones is work in hand. */
int64_t vms_round_count_samples(struct vms_rounds *rounds, int64_t samples);

/* Takes the most that writing the dump may need, and sets `dump` if there is that much. */
void vms_round_find_room(struct vms_rounds *rounds, int64_t memory_bytes, int64_t file_bytes);

/* `heap_bytes` is what the round's collection left. `failure` says why the dump could not be written, or is
 * NULL. `tree` is NULL if the runtime gives no samples. */
void vms_round_end(struct vms_rounds *rounds, int64_t heap_bytes, const char *failure,
                   const struct vms_call_tree *tree);

/* Lets other rounds begin. Ending a round does this too; one that is closed without an end leaves nothing. */
void vms_round_close(struct vms_rounds *rounds);

/* Ending a round does this too. */
void vms_rounds_save_allocated(const struct vms_rounds *rounds, const struct vms_call_tree *tree);

#endif
