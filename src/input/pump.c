#include "input/pump.h"

#include "base/number.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    BLOCK_BYTES = 256 * 1024,
    BLOCK_COUNT = 16
};

struct block {
    size_t count; /* 0 at the end, or after a failure. */
    int64_t position;
    bool is_indexed;
    char bytes[BLOCK_BYTES];
    struct vms_line_index index;
    _Alignas(max_align_t) char previews[VMS_PREVIEW_BYTES];
};

/* A ring of blocks: one thread fills it, the other empties it. */
struct ring {
    struct vms_source *source;
    struct vms_error *err;
    bool failed;
    size_t refused_bytes; /* Of a block that took the source past its limit of expansion. */
    struct block *blocks;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, emptied;
    struct vms_preview_plan plan;
    bool abandoned;
};

static void fill(struct ring *ring, struct block *block) {
    ring->failed = !vms_source_read(ring->source, block->bytes, BLOCK_BYTES, &block->count, ring->err);
    if (ring->failed) {
        ring->refused_bytes = ring->err->status == VMS_ERR_LIMIT ? block->count : 0;
        block->count = 0;
    }
    block->position = vms_source_position(ring->source);
    block->is_indexed = false;
}

static void *fill_ring(void *context) {
    struct ring *ring = context;
    struct vms_preview_plan plan = {0};
    for (bool more = true, is_ahead = false; more;) {
        struct block *block = &ring->blocks[ring->filled % BLOCK_COUNT];
        fill(ring, block);
        more = block->count > 0;
        /* When this thread is the slower one, as it is when it decompresses, the other has time to do this.
         */
        block->is_indexed = is_ahead;
        if (is_ahead) {
            struct vms_span bytes = {block->bytes, block->count};
            vms_index_lines(bytes, &block->index);
            vms_preview_lines(&plan, bytes, &block->index, block->previews);
        }
        pthread_mutex_lock(&ring->lock);
        plan = ring->plan;
        is_ahead = ring->filled++ > ring->emptied + 1;
        pthread_cond_signal(&ring->changed);
        while (more && ring->filled - ring->emptied == BLOCK_COUNT && !ring->abandoned)
            pthread_cond_wait(&ring->changed, &ring->lock);
        more = more && !ring->abandoned;
        pthread_mutex_unlock(&ring->lock);
    }
    return NULL;
}

static bool hand_on(const struct block *block, struct vms_preview_plan *plan, vms_block_handler *handle,
                    void *context) {
    struct vms_block view = {
        {block->bytes, block->count}, block->is_indexed ? &block->index : NULL, block->position, plan};
    return block->count && handle(context, &view);
}

/* Returns whether the end was reached. */
static bool empty_ring(struct ring *ring, vms_block_handler *handle, void *context) {
    bool at_end = false;
    struct vms_preview_plan plan = {0};
    pthread_mutex_lock(&ring->lock);
    while (!ring->abandoned) {
        while (ring->filled == ring->emptied)
            pthread_cond_wait(&ring->changed, &ring->lock);
        pthread_mutex_unlock(&ring->lock);
        const struct block *block = &ring->blocks[ring->emptied % BLOCK_COUNT];
        at_end = block->count == 0;
        bool more = hand_on(block, &plan, handle, context);
        pthread_mutex_lock(&ring->lock);
        ring->plan = plan;
        ring->emptied++;
        ring->abandoned = !more;
        /* Waking a thread costs about as much as parsing a block, so let half the ring drain first. */
        if (!more || ring->filled - ring->emptied <= BLOCK_COUNT / 2)
            pthread_cond_signal(&ring->changed);
    }
    pthread_mutex_unlock(&ring->lock);
    return at_end;
}

/* How far the second thread had got when the handler stopped is chance, so it must not count towards the
 * limit on an archive's expansion. */
static void give_back_unused(struct ring *ring, bool at_end) {
    size_t unused = at_end ? 0 : ring->refused_bytes;
    for (size_t i = ring->emptied; i < ring->filled; i++)
        unused += ring->blocks[i % BLOCK_COUNT].count;
    struct vms_error ignored;
    vms_source_expand(ring->source, -(int64_t)unused, &ignored);
}

bool vms_pump(struct vms_source *source, bool has_spare_core, vms_block_handler *handle, void *context,
              struct vms_error *err) {
    /* A pipe's writer is already on another core, and a thread blocked on it could not be stopped. */
    bool threaded = has_spare_core && vms_source_size(source) > BLOCK_BYTES && vms_thread_count() > 1;
    struct ring ring = {.source = source,
                        .err = err,
                        .blocks = malloc(sizeof(struct block) * (threaded ? BLOCK_COUNT : 1)),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    if (!ring.blocks)
        return vms_fail_memory(err);
    bool at_end = true;
    pthread_t filler;
    if (threaded && vms_start_thread(&filler, fill_ring, &ring)) {
        at_end = empty_ring(&ring, handle, context);
        pthread_join(filler, NULL);
        give_back_unused(&ring, at_end);
    } else {
        do
            fill(&ring, ring.blocks);
        while (hand_on(ring.blocks, NULL, handle, context));
    }
    free(ring.blocks);
    return !(at_end && ring.failed);
}
