/* pump.h - hands a source's bytes on in blocks. For a large file, a second thread reads and decompresses
 * them, and with any time to spare, indexes their lines. */
#ifndef VMS_INPUT_PUMP_H
#define VMS_INPUT_PUMP_H

#include "input/lines.h"
#include "input/source.h"

struct vms_block {
    struct vms_span bytes;
    const struct vms_line_index *index; /* NULL unless the second thread made one. */
    int64_t position;                   /* How far into the file the block reaches. */
    struct vms_preview_plan *plan;      /* For later blocks, which the handler may change; or NULL. */
};

/* Return false to stop. */
typedef bool vms_block_handler(void *context, const struct vms_block *block);

/* False only if the source failed, after all that it could give was handed on. There is no second thread
 * unless `has_spare_core`. */
bool vms_pump(struct vms_source *source, bool has_spare_core, vms_block_handler *handle, void *context,
              struct vms_error *err);

#endif
