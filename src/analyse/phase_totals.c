/* phase_totals.c - a stream's whole-run phase totals, arranged as trees. */
#include "analyse/phase_totals.h"

#include "base/limits.h"

#include <math.h>
#include <stdlib.h>

struct node {
    const struct vms_phase_total *total;
    bool listed;
};

struct forest {
    struct node *nodes; /* By parent, and then in the order that siblings are listed. */
    size_t count;
    struct vms_phase_total_rows *rows;
};

static int by_parent_then_size(const void *left, const void *right) {
    const struct vms_phase_total *a = ((const struct node *)left)->total,
                                 *b = ((const struct node *)right)->total;
    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (a->total_ns != b->total_ns)
        return a->total_ns > b->total_ns ? -1 : 1;
    return (a < b) - (a > b);
}

static size_t first_child(const struct forest *forest, vms_name parent) {
    size_t low = 0, high = forest->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (forest->nodes[middle].total->parent < parent)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* In milliseconds, as the log wrote them, so that a share on the edge of a digit rounds as it would by hand.
 */
static double share_of(const struct vms_phase_total *part, const struct vms_phase_total *whole) {
    return whole->total_ns ? ((double)part->total_ns / VMS_MS) / ((double)whole->total_ns / VMS_MS) : NAN;
}

static void list(struct forest *forest, struct node *node, int depth, double share) {
    node->listed = true;
    forest->rows->items[forest->rows->count++] = (struct vms_phase_total_row){node->total, depth, share};
    if (depth == VMS_MAX_PHASE_DEPTH)
        return;
    for (size_t i = first_child(forest, node->total->name);
         i < forest->count && forest->nodes[i].total->parent == node->total->name; i++)
        if (!forest->nodes[i].listed)
            list(forest, &forest->nodes[i], depth + 1, share_of(forest->nodes[i].total, node->total));
}

bool vms_phase_total_rows_of(const struct vms_stream *stream, enum vms_kind kind, struct vms_arena *arena,
                             struct vms_phase_total_rows *rows) {
    size_t most = stream->phase_totals.count;
    struct forest forest = {.nodes = VMS_NEW(arena, struct node, most + 1), .rows = rows};
    *rows = (struct vms_phase_total_rows){.items = VMS_NEW(arena, struct vms_phase_total_row, most + 1)};
    uint8_t *is_phase = VMS_NEW(arena, uint8_t, VMS_MAX_NAMES / 8 + 1); /* A bit for each name. */
    if (!forest.nodes || !rows->items || !is_phase)
        return false;
    for (const struct vms_phase_total *total = stream->phase_totals.items; most--; total++) {
        if (total->kind == kind) {
            forest.nodes[forest.count++].total = total;
            is_phase[total->name / 8] |= 1 << total->name % 8;
        }
    }
    qsort(forest.nodes, forest.count, sizeof *forest.nodes, by_parent_then_size);

    /* Roots sort first, and orphans follow. */
    for (struct node *node = forest.nodes; node < forest.nodes + forest.count; node++) {
        vms_name parent = node->total->parent;
        if (!node->listed && (!parent || !(is_phase[parent / 8] >> parent % 8 & 1)))
            list(&forest, node, 0, parent ? NAN : 1);
    }
    /* What is left is its own ancestor, or too deep. */
    for (struct node *node = forest.nodes; node < forest.nodes + forest.count; node++)
        if (!node->listed)
            list(&forest, node, 0, NAN);
    return true;
}
