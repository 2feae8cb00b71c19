/* pump.h - hands a source's bytes on in blocks. A large file is read and decompressed on a second thread. */
#ifndef VMS_INPUT_PUMP_H
#define VMS_INPUT_PUMP_H

#include "input/source.h"

/* `position` is how far into the file the block reaches. Return false to stop. */
typedef bool vms_block_handler(void *context, struct vms_span bytes, int64_t position);

/* False only if the source failed, after all that it could give was handed on. */
bool vms_pump(struct vms_source *source, vms_block_handler *handle, void *context, struct vms_error *err);

#endif
