/* reader.h - one format, of a log or a profile. Readers know syntax and no statistics.
 *
 * A log may start with megabytes of other output and hold several runtimes, so text is dispatched line by
 * line. A reader wakes, with fresh state, at the first line that it recognises; from then on it is offered
 * every line that no other reader takes, the last taker first. State is kept for each origin (a container
 * or process that an envelope names), and lasts across the pieces of a rotated set.
 * The readers of the first model that is wanted (models.h) see every line; the others see what they leave.
 * Binary files and JSON documents are told by their first bytes.
 */
#ifndef VMS_READ_READER_H
#define VMS_READ_READER_H

#include "input/lines.h"
#include "read/sink.h"

/* How much of a file `recognises_file` sees, if there is that much. */
enum {
    VMS_HEAD_BYTES = 65536
};

/* Takes the lines that follow the batch's present one. False if it leaves a line. It stops at a failure, but
 * not at vms_sink_stop_file. */
typedef bool vms_batch_taker(void *state, struct vms_line_batch *batch, struct vms_sink *out,
                             const bool *has_failed);

/* Defines take_batch as a loop around the file's take_line, which should be VMS_INLINE. Without it, G1's log
 * and Mono's pause list take 6% longer. */
#define VMS_DEFINE_TAKE_BATCH                                                                                \
    static bool take_batch(void *state, struct vms_line_batch *batch, struct vms_sink *out,                  \
                           const bool *has_failed) {                                                         \
        while (!*has_failed && vms_batch_next(batch))                                                        \
            if (!take_line(state, &batch->line, out))                                                        \
                return false;                                                                                \
        return true;                                                                                         \
    }

/* Constant and shareable: all state lives in `state`. Set the line functions or the file functions. */
struct vms_reader {
    const char *name;  /* As typed after --format. Readers may share one. */
    unsigned models;   /* Those that it feeds. It wakes only if one of them is wanted. */
    size_t state_size; /* Allocated and zeroed by the caller. */

    /* Whether the line is surely this format's. Called on all other output too, so it must be cheap.
     * When --format names the reader, it is awake from the start. */
    bool (*recognises_line)(struct vms_span text);
    /* Emits the events in `line`. Returns false, cheaply, if the line is not this format's. */
    bool (*take_line)(void *state, const struct vms_line *line, struct vms_sink *out);
    /* Only a dense format gains enough to need these two. */
    const struct vms_previewer *previewer; /* Makes each line's `preview`. */
    vms_batch_taker *take_batch;           /* From VMS_DEFINE_TAKE_BATCH. */

    /* Whether the file is this format. Later pieces of a rotated set go to the same reader unasked. */
    bool (*recognises_file)(struct vms_span head);
    /* Reads from `bytes`, which begin at `offset` in the current file, and returns how many it used; the
     * rest come again with more. `last` marks the end of each file: what is left then is dropped, and the
     * bytes are followed by VMS_JSON_PADDING more. A document's reader uses none until `last`, or streams it
     * (base/json_stream.h). */
    size_t (*take_bytes)(void *state, struct vms_span bytes, int64_t offset, bool last, struct vms_sink *out);

    /* End of input: emits or reports a half-read event, and frees what `state` holds. Called once for every
     * state, even after a failure. May be NULL. */
    void (*finish)(void *state, struct vms_sink *out);
};

#endif
