/* toy_gc.c - a mark-and-sweep collector of linked cells that sweeps in slices, with the recorder in it.
 *
 *     cc toy_gc.c $(pkg-config --cflags --libs vmscope-recorder) -o toy_gc
 *     VMSCOPE_RECORD=toy.jsonl ./toy_gc && vmscope toy.jsonl
 *     VMSCOPE_RECORD=text:stderr ./toy_gc
 */
#include <vmscope/recorder.h>

/* 1. Name the phases, as a tree, and the reasons for collecting. */
enum {
    MARK,
    MARK_ROOTS,
    SWEEP
};
static const struct vms_rec_phase phases[] = {
    [MARK] = {"Mark", VMS_REC_NO_PHASE, VMS_REC_MARK},
    [MARK_ROOTS] = {"Mark Roots", MARK, VMS_REC_ROOTS},
    [SWEEP] = {"Sweep", VMS_REC_NO_PHASE, VMS_REC_SWEEP},
};

enum {
    HEAP_FULL,
    LAZY_SWEEP
};
static const struct vms_rec_reason reasons[] = {
    [HEAP_FULL] = {"HEAP_FULL", 0},
    [LAZY_SWEEP] = {"LAZY_SWEEP", 0},
};

enum {
    CELLS = 200000,
    CELLS_A_SLICE = 50000,
    ROOTS = 64
};

struct cell {
    struct cell *next;
    bool marked;
};

static struct heap {
    struct cell cells[CELLS], *roots[ROOTS], *free;
    int unswept, live, cycles;
    struct vms_recorder *rec;
} toy;

static void mark(struct heap *heap) {
    struct cell *pending[ROOTS];
    vms_rec_begin_phase(heap->rec, MARK);
    vms_rec_begin_phase(heap->rec, MARK_ROOTS);
    for (int i = 0; i < ROOTS; i++)
        pending[i] = heap->roots[i];
    vms_rec_end_phase(heap->rec, MARK_ROOTS);
    heap->live = 0;
    for (int i = 0; i < ROOTS; i++) {
        for (struct cell *cell = pending[i]; cell && !cell->marked; cell = cell->next) {
            cell->marked = true;
            heap->live++;
        }
    }
    heap->unswept = CELLS;
    vms_rec_end_phase(heap->rec, MARK);
}

static void sweep_some(struct heap *heap) {
    vms_rec_begin_phase(heap->rec, SWEEP);
    for (int i = 0; i < CELLS_A_SLICE; i++) {
        struct cell *cell = &heap->cells[--heap->unswept];
        if (!cell->marked) {
            cell->next = heap->free;
            heap->free = cell;
        }
        cell->marked = false;
    }
    vms_rec_end_phase(heap->rec, SWEEP);
}

/* 2. Bracket each pause. The first slice begins the cycle, and VMS_REC_DONE ends it. */
static void collect(struct heap *heap) {
    vms_rec_begin_slice(heap->rec, heap->unswept ? LAZY_SWEEP : HEAP_FULL);
    if (!heap->unswept) {
        mark(heap);
        vms_rec_set(heap->rec, VMS_REC_HEAP_BEFORE_BYTES, sizeof heap->cells);
        vms_rec_set(heap->rec, VMS_REC_HEAP_AFTER_BYTES, heap->live * (int64_t)sizeof(struct cell));
    }
    sweep_some(heap);
    heap->cycles += !heap->unswept;
    vms_rec_end_slice(heap->rec, heap->unswept ? VMS_REC_MORE : VMS_REC_DONE);
}

static struct cell *allocate(struct heap *heap, struct cell *next) {
    while (!heap->free)
        collect(heap);
    struct cell *cell = heap->free;
    heap->free = cell->next;
    cell->next = next;
    return cell;
}

int main(void) {
    /* 3. Make the recorder, and destroy it at the end. It writes nothing unless VMSCOPE_RECORD is set. */
    const struct vms_rec_config config = {
        .size = sizeof config,
        .name = "Toy",
        .phases = phases,
        .phase_count = sizeof phases / sizeof *phases,
        .reasons = reasons,
        .reason_count = sizeof reasons / sizeof *reasons,
        .options = VMS_REC_HEAP_IS_LIVE,
    };
    toy.rec = vms_rec_create(&config);

    /* Each root grows a list of 1000 cells, and drops it when its turn comes round again. */
    for (int i = 0; i < 3000000; i++) {
        struct cell **root = &toy.roots[i / 1000 % ROOTS];
        *root = allocate(&toy, i % 1000 ? *root : NULL);
    }

    printf("%d cycles\n", toy.cycles);
    vms_rec_destroy(toy.rec);
    return 0;
}
