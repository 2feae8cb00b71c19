/* log.h - one log being read: a file, or the pieces of a rotated set in order. Picks its readers. */
#ifndef VMS_READ_LOG_H
#define VMS_READ_LOG_H

#include "input/lines.h"
#include "read/load.h"

struct vms_log;

/* `options`, `models` and `err` must outlive the log. The functions below return false once the load has
 * failed, with the reason in `err`. */
struct vms_log *vms_log_open(const char *name, const struct vms_load_options *options,
                             struct vms_models *models, struct vms_error *err);

bool vms_log_begin_file(struct vms_log *log, const char *path);

/* Says that the current file is no pipe, so that a hole of any size in it will end. */
void vms_log_file_is_finite(struct vms_log *log);

/* Decoded bytes, split anywhere; with the index of their lines, or NULL. */
bool vms_log_feed(struct vms_log *log, struct vms_span bytes, const struct vms_line_index *index);

/* What to add to the index of later bytes, going by those so far. */
void vms_log_plan_previews(const struct vms_log *log, struct vms_preview_plan *plan);

/* Nothing more has come for now: chooses readers from the bytes so far, without waiting for a full head, and
 * reads the lines that were held back to be put in order. */
bool vms_log_idle(struct vms_log *log);

/* Whether a reader gave up on the current file, or it holds no model that is wanted, so that feeding more of
 * it is pointless. */
bool vms_log_file_stopped(const struct vms_log *log);

/* How much of the input is in memory, waiting to be read. */
size_t vms_log_held_bytes(const struct vms_log *log);

bool vms_log_end_file(struct vms_log *log);

/* Finishes the readers and frees the log. The models are not yet settled. */
bool vms_log_close(struct vms_log *log);

#endif
