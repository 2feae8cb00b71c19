/* json.h - reading JSON: simdjson's DOM behind a C interface.
 *
 * Asking a value for something it is not gives a missing value, empty text or VMS_ABSENT, never a fault, so
 * a path can be followed first and checked once.
 */
#ifndef VMS_BASE_JSON_H
#define VMS_BASE_JSON_H

#include "base/span.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct vms_json_parser;

/* Valid until its parser parses again or is freed. All zero is the missing value. */
struct vms_json {
    const void *document;
    size_t index;
};

enum vms_json_type {
    VMS_JSON_MISSING,
    VMS_JSON_NULL,
    VMS_JSON_BOOL,
    VMS_JSON_NUMBER,
    VMS_JSON_STRING,
    VMS_JSON_ARRAY,
    VMS_JSON_OBJECT,
};

/* Readable bytes that vms_json_parse_padded needs after the text. */
enum {
    VMS_JSON_PADDING = 64
};

/* NULL when out of memory. Reusing one parser for many small texts allocates nothing. */
struct vms_json_parser *vms_json_parser_new(void);
void vms_json_parser_free(struct vms_json_parser *parser);

/* NULL on success; otherwise what is wrong, as a constant phrase. Values do not point into `text`. */
const char *vms_json_parse(struct vms_json_parser *parser, struct vms_span text, struct vms_json *root);
/* The same without copying the text first: for large documents. */
const char *vms_json_parse_padded(struct vms_json_parser *parser, struct vms_span text,
                                  struct vms_json *root);

enum vms_json_type vms_json_type(struct vms_json value);
/* The first member of that name. Both lookups take time in proportion to the position. */
struct vms_json vms_json_member(struct vms_json object, const char *key);
struct vms_json vms_json_item(struct vms_json array, size_t index);
size_t vms_json_count(struct vms_json array_or_object);

struct vms_span vms_json_text(struct vms_json value); /* NUL-terminated. */
int64_t vms_json_int(struct vms_json value);          /* Absent unless an integer that fits. */
double vms_json_double(struct vms_json value);        /* NAN unless a number. */
bool vms_json_is_true(struct vms_json value);

/*     for (struct vms_json_walk w = vms_json_members(list); vms_json_next(&w);)
 *         use(w.key, w.value);
 * `key` is empty in an array. Anything but an array or object has no members. */
struct vms_json_walk {
    struct vms_span key;
    struct vms_json value;
    struct vms_json next, end;
    bool in_object;
};

struct vms_json_walk vms_json_members(struct vms_json array_or_object);
bool vms_json_next(struct vms_json_walk *walk);

#ifdef __cplusplus
}
#endif

#endif
