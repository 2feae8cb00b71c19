/* tangle.c - matches tails to heads when several heaps write at once. */
#include "read/jsc/tangle.h"

#define STILL_OPEN UINT64_MAX

void vms_jsc_tangle_open(struct vms_jsc_tangle *tangle, uint32_t heap, struct vms_place place) {
    tangle->open[tangle->open_count++] = (struct vms_jsc_open_record){
        .heap = heap, .place = place, .opened = ++tangle->turn, .closed_by = STILL_OPEN};
    tangle->last_writer = heap;
}

const struct vms_jsc_open_record *vms_jsc_tangle_find(const struct vms_jsc_tangle *tangle, uint32_t heap) {
    for (size_t i = 0; i < tangle->open_count; i++)
        if (tangle->open[i].heap == heap)
            return &tangle->open[i];
    return NULL;
}

static void remove_open(struct vms_jsc_tangle *tangle, size_t index) {
    tangle->open_count--;
    for (size_t i = index; i < tangle->open_count; i++)
        tangle->open[i] = tangle->open[i + 1];
}

static struct vms_jsc_loose_tail remove_loose(struct vms_jsc_tangle *tangle, size_t index) {
    struct vms_jsc_loose_tail removed = tangle->loose[index];
    tangle->loose_count--;
    for (size_t i = index; i < tangle->loose_count; i++)
        tangle->loose[i] = tangle->loose[i + 1];
    return removed;
}

enum vms_jsc_verdict vms_jsc_tangle_add_tail(struct vms_jsc_tangle *tangle, const struct vms_jsc_tail *tail,
                                             struct vms_jsc_spot spot, uint32_t *heap) {
    uint32_t last_writer = tangle->last_writer;
    tangle->last_writer = 0;
    if (tangle->loose_count >= tangle->open_count)
        return VMS_JSC_HEADLESS;
    size_t newest = tangle->open_count - 1;
    /* All older records have had their tails. */
    if (newest == tangle->loose_count && (newest == 0 || tangle->open[newest - 1].closed_by != STILL_OPEN)) {
        *heap = tangle->open[newest].heap;
        tangle->open_count--;
        return VMS_JSC_MATCHED;
    }
    tangle->loose[tangle->loose_count++] = (struct vms_jsc_loose_tail){
        .tail = *tail, .spot = spot, .turn = ++tangle->turn, .last_writer = last_writer};
    if (tangle->loose_count == tangle->open_count)
        for (size_t i = 0; i < tangle->open_count; i++)
            if (tangle->open[i].closed_by == STILL_OPEN)
                tangle->open[i].closed_by = tangle->turn;
    return VMS_JSC_WAITING;
}

static bool may_own(const struct vms_jsc_open_record *record, const struct vms_jsc_loose_tail *loose) {
    return record->opened < loose->turn && loose->turn <= record->closed_by;
}

static bool fits(const struct vms_jsc_open_record *record, const struct vms_jsc_loose_tail *loose,
                 enum vms_jsc_expectation expected) {
    return may_own(record, loose) &&
           (expected == VMS_JSC_EITHER || loose->tail.ends_cycle == (expected == VMS_JSC_CYCLE_ENDED));
}

/* A tail most likely belongs to the heap that was writing just before it. */
static int likelihood(const struct vms_jsc_tangle *tangle, const struct vms_jsc_loose_tail *loose,
                      uint32_t heap) {
    if (loose->last_writer == heap)
        return 2;
    const struct vms_jsc_open_record *rival = vms_jsc_tangle_find(tangle, loose->last_writer);
    return rival && may_own(rival, loose) ? 0 : 1;
}

/* Whether a record opened between two turns. It may need the later of two tails, and cannot use the earlier.
 */
static bool opened_between(const struct vms_jsc_tangle *tangle, uint64_t from, uint64_t to) {
    for (size_t i = 0; i < tangle->open_count; i++)
        if (tangle->open[i].opened > from && tangle->open[i].opened < to)
            return true;
    return false;
}

bool vms_jsc_tangle_close(struct vms_jsc_tangle *tangle, const struct vms_jsc_open_record *record,
                          enum vms_jsc_expectation expected, struct vms_jsc_loose_tail *found) {
    size_t best = 0, fitting = 0;
    int best_likelihood = -1;
    for (size_t i = 0; i < tangle->loose_count; i++) {
        if (!fits(record, &tangle->loose[i], expected))
            continue;
        if (fitting++ && opened_between(tangle, tangle->loose[best].turn, tangle->loose[i].turn))
            break;
        int score = likelihood(tangle, &tangle->loose[i], record->heap);
        if (score > best_likelihood) {
            best_likelihood = score;
            best = i;
        }
    }
    for (size_t i = 0; fitting > 1 && i < tangle->loose_count; i++)
        tangle->loose[i].doubtful |= fits(record, &tangle->loose[i], expected);
    if (fitting)
        *found = remove_loose(tangle, best);
    remove_open(tangle, (size_t)(record - tangle->open));
    return fitting;
}

bool vms_jsc_tangle_take_stray(struct vms_jsc_tangle *tangle, struct vms_jsc_loose_tail *found) {
    if (tangle->loose_count <= tangle->open_count)
        return false;
    *found = remove_loose(tangle, 0);
    found->doubtful = true;
    return true;
}
