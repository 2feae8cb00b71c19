/* json_writer.h - writing JSON to a stream.
 *
 * `key` names the member inside an object, and is NULL in an array or at the top. Absent values and NAN are
 * written as null. Strings are valid UTF-8 whatever went in, and safe inside an HTML <script>.
 * Write errors are left on the stream.
 */
#ifndef VMS_BASE_JSON_WRITER_H
#define VMS_BASE_JSON_WRITER_H

#include "base/span.h"

#include <stdint.h>
#include <stdio.h>

/* Set `out`, and `indent_depth` if wanted; zero the rest. */
struct vms_json_writer {
    FILE *out;
    int indent_depth; /* Containers up to this depth put each member on a line; 0 gives one line. */
    int depth;
    bool has_members;
};

void vms_json_begin_object(struct vms_json_writer *json, const char *key);
void vms_json_begin_array(struct vms_json_writer *json, const char *key);
/* Closing the outermost container ends the line. */
void vms_json_end_object(struct vms_json_writer *json);
void vms_json_end_array(struct vms_json_writer *json);

void vms_json_put_text(struct vms_json_writer *json, const char *key, const char *text_or_null);
void vms_json_put_span(struct vms_json_writer *json, const char *key, struct vms_span text);
/* An array of strings. */
void vms_json_put_texts(struct vms_json_writer *json, const char *key, const char *const *texts,
                        size_t count);
void vms_json_put_bool(struct vms_json_writer *json, const char *key, bool value);
void vms_json_put_int(struct vms_json_writer *json, const char *key, int64_t value);
/* Twelve significant digits. */
void vms_json_put_double(struct vms_json_writer *json, const char *key, double value);
/* Nanoseconds as milliseconds, with every digit. */
void vms_json_put_ms(struct vms_json_writer *json, const char *key, int64_t ns);
/* Text that is already a JSON value. */
void vms_json_put_raw(struct vms_json_writer *json, const char *key, const char *value);

#endif
