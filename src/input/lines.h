/* lines.h - cuts bytes into the lines that the program wrote.
 *
 * Colour codes, log shippers' envelopes, trailing white space and blank lines are gone by the time a line
 * is handed on, and lines that a shipper split are whole again. Stamped lines come in order (order.h).
 * The result does not depend on how the
 * bytes were split into calls.
 */
#ifndef VMS_INPUT_LINES_H
#define VMS_INPUT_LINES_H

#include "base/error.h"
#include "input/arrange.h"
#include "input/fields.h"
#include "input/index.h"

struct vms_lines;

/* `names` must outlive the lines. */
struct vms_lines *vms_lines_new(const struct vms_field_names *names, vms_line_handler *handle, void *context);

/* Starts a file, and feeds its first bytes, which tell whether it is a log service's export. A file that is
 * not sure to end may hold only so many NULs in a row. Returns as vms_lines_feed does. */
bool vms_lines_begin_file(struct vms_lines *lines, struct vms_span head, bool may_be_endless,
                          struct vms_error *err);

/* `index` is that of `bytes`, or NULL. False if the handler stopped (`err` untouched), or with
 * VMS_ERR_NOT_TEXT for an overlong line. */
bool vms_lines_feed(struct vms_lines *lines, struct vms_span bytes, const struct vms_line_index *index,
                    struct vms_error *err);

/* Sets the plan's part on envelopes. */
void vms_lines_plan_previews(const struct vms_lines *lines, struct vms_preview_plan *plan);

/* Hands on the lines that were held back to be put in order. */
bool vms_lines_flush(struct vms_lines *lines, struct vms_error *err);

/* What was amiss in one file. */
struct vms_lines_report {
    bool is_mostly_stamped;
    struct vms_arrangement arrangement;
    int64_t lost_entries, first_lost_line; /* Of an export. */
    const char *first_problem;
    int64_t first_untimed_line; /* An export's first entry with no time that could be read; or 0. */
};

/* Hands on all that is left, such as a last line that has no newline, and counts from 1 again for the next
 * file. */
bool vms_lines_end_file(struct vms_lines *lines, struct vms_lines_report *report, struct vms_error *err);

/* Of lines that wait for their end, or to be put in order. */
size_t vms_lines_held_bytes(const struct vms_lines *lines);

void vms_lines_free(struct vms_lines *lines);

#endif
