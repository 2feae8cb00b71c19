/* export_csv.c - entries as rows of CSV, under a header that names the columns:
 *
 *     Date,Host,Service,Content
 *     2026-03-03T10:00:00.015Z,web1,api,"gc 1 @0.003s 2%: 0.086+7.8+0.027 ms clock, ..."
 */
#include "input/export.h"

#include "base/library.h"
#include "base/limits.h"

#include <csv.h>
#include <stdlib.h>

_Static_assert(CSV_MAJOR == 3, "the file's name is that of version 3");

#define FUNCTIONS(X)                                                                                         \
    X(csv_init)                                                                                              \
    X(csv_set_delim)                                                                                         \
    X(csv_set_space_func)                                                                                    \
    X(csv_set_blk_size)                                                                                      \
    X(csv_get_buffer_size)                                                                                   \
    X(csv_parse)                                                                                             \
    X(csv_fini)                                                                                              \
    X(csv_free)
VMS_DEFINE_LIBRARY(library, VMS_LIBCSV, FUNCTIONS, "libcsv.so.3");

enum {
    CELL_GROWTH_BYTES = 256 * 1024,
    LONGEST_HEADER = 32 * 1024
};

struct reader {
    struct {
        FUNCTIONS(VMS_FUNCTION_MEMBER)
    } call;
    struct csv_parser parser;
    bool is_started, has_header, has_stopped;
    struct vms_error *err;
    VMS_ARRAY(struct vms_field) columns;
    size_t cells, filled_cells; /* In this row: all so far, and up to the last that is not empty. */
    size_t named_columns;       /* How many cells of this row are their column's name again. */
    int64_t row_line;
    /* Spaces after a row's last quote would keep its cell open, so those after any quote wait to see whether
     * the line ends there. */
    bool is_after_quote;
    struct vms_buffer padding;
};

static struct vms_field column_named(const struct vms_field_names *names, struct vms_span name) {
    name = vms_trim(name);
    vms_take(&name, "\xef\xbb\xbf");
    if (vms_take(&name, "\""))
        vms_cut(&name, "\"");
    return vms_field_named(names, vms_trim(name));
}

/* The one that makes the first line a header, or NUL. A program may print a word such as "message" alone, so
 * it takes a second known column, or a name that only a service or the user would give. */
static char separator_of(const struct vms_field_names *names, struct vms_span head) {
    struct vms_span header = {head.at, (size_t)vms_min((int64_t)head.len, LONGEST_HEADER)};
    bool has_end = vms_take_through(&(struct vms_span){header.at, header.len}, "\n", &header);
    has_end |= vms_take_through(&(struct vms_span){header.at, header.len}, "\r", &header);
    if (!has_end || vms_peek(header) == '{')
        return '\0';
    for (const char *separator = ",;\t"; *separator; separator++) {
        bool has_message = false, is_sure = names->message || vms_find(header, "@message");
        for (struct vms_span rest = header; rest.len;) {
            const char *end = vms_find_char(rest, *separator);
            struct vms_span name = end ? vms_span_between(rest.at, end) : rest;
            vms_skip(&rest, name.len + (end != NULL));
            enum vms_field_role role = column_named(names, name).role;
            has_message |= role == VMS_MESSAGE_FIELD;
            is_sure |= role != VMS_MESSAGE_FIELD && role != VMS_OTHER_FIELD;
        }
        if (has_message && is_sure)
            return *separator;
    }
    return '\0';
}

static bool recognises(const struct vms_field_names *names, struct vms_span head) {
    return separator_of(names, head) != '\0';
}

static void take_cell(void *at, size_t len, void *context) {
    struct vms_export *export = context;
    struct reader *reader = export->state;
    struct vms_span cell = {at ? at : "", len};
    if (!reader->has_header) {
        export->entry.lacks_memory |= !VMS_PUSH(reader->columns, column_named(export->names, cell));
    } else if (reader->cells < reader->columns.count) {
        struct vms_field column = reader->columns.items[reader->cells];
        vms_fields_set(&export->entry, column, cell);
        reader->named_columns +=
            column.role == VMS_MESSAGE_FIELD && column_named(export->names, cell).rank == column.rank;
    }
    reader->cells++;
    if (vms_trim(cell).len)
        reader->filled_cells = reader->cells;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    struct vms_export *export = context;
    struct reader *reader = export->state;
    if (reader->named_columns) /* Exports were joined. */
        vms_fields_clear(&export->entry);
    else if (reader->filled_cells > reader->columns.count ||
             (reader->filled_cells && reader->cells < reader->columns.count))
        vms_export_lose(export, reader->row_line, "the row does not have as many cells as the header");
    reader->has_stopped = reader->has_stopped || !vms_export_hand_on(export, reader->row_line, reader->err);
    reader->has_header = true;
    reader->cells = reader->filled_cells = reader->named_columns = 0;
    reader->row_line = 0;
}

/* A line's indent is the program's own. */
static int is_never_padding(unsigned char c) {
    (void)c;
    return 0;
}

static bool start(struct vms_export *export, struct vms_span head, struct vms_error *err) {
    struct reader *reader = export->state = calloc(1, sizeof *reader);
    if (!reader)
        return vms_fail_memory(err);
    if (!vms_load_library(&library, &reader->call, err, "reading CSV"))
        return false;
    reader->call.csv_init(&reader->parser, 0);
    reader->call.csv_set_delim(&reader->parser, (unsigned char)separator_of(export->names, head));
    reader->call.csv_set_space_func(&reader->parser, is_never_padding);
    reader->call.csv_set_blk_size(&reader->parser, CELL_GROWTH_BYTES);
    reader->is_started = true;
    return true;
}

/* The bytes are of one line, but a carriage return may end a row too. */
static bool parse(struct vms_export *export, struct vms_span bytes) {
    struct reader *reader = export->state;
    while (bytes.len) {
        const char *end = vms_find_char(bytes, '\r');
        size_t len = end ? (size_t)(end + 1 - bytes.at) : bytes.len;
        if (!reader->row_line && *bytes.at != '\n' && *bytes.at != '\r')
            reader->row_line = export->line;
        if (reader->call.csv_parse(&reader->parser, bytes.at, len, take_cell, end_row, export) != len)
            return false;
        vms_skip(&bytes, len);
    }
    return true;
}

static bool parse_without_padding(struct vms_export *export, struct vms_span bytes) {
    struct reader *reader = export->state;
    bool ends_line = vms_cut(&bytes, "\n");
    struct vms_span text = vms_trim_end(bytes),
                    blanks = vms_span_between(vms_span_end(text), vms_span_end(bytes));
    if (text.len) {
        if (!parse(export, vms_buffer_span(&reader->padding)) || !parse(export, text))
            return false;
        reader->padding.count = 0;
        reader->is_after_quote = vms_ends_with(text, "\"");
    }
    if (!(reader->is_after_quote ? vms_buffer_add(&reader->padding, blanks) : parse(export, blanks)))
        return false;
    if (!ends_line)
        return true;
    reader->padding.count = 0;
    reader->is_after_quote = false;
    return parse(export, vms_span_of("\n"));
}

static bool feed(struct vms_export *export, struct vms_span *bytes, struct vms_error *err) {
    struct reader *reader = export->state;
    reader->err = err;
    if (!parse_without_padding(export, *bytes))
        return vms_fail_memory(err);
    vms_skip(bytes, bytes->len);
    if (reader->call.csv_get_buffer_size(&reader->parser) > VMS_MAX_LINE_BYTES ||
        reader->cells > VMS_MAX_LINE_BYTES || reader->padding.count > VMS_MAX_LINE_BYTES)
        return vms_export_refuse_length(reader->row_line, err);
    return !reader->has_stopped;
}

static bool end(struct vms_export *export, struct vms_error *err) {
    struct reader *reader = export->state;
    reader->err = err;
    reader->call.csv_fini(&reader->parser, take_cell, end_row, export);
    return !reader->has_stopped;
}

static void free_reader(void *state) {
    struct reader *reader = state;
    if (reader->is_started)
        reader->call.csv_free(&reader->parser);
    free(reader->columns.items);
    free(reader->padding.items);
    free(reader);
}

const struct vms_export_form vms_csv_export = {
    .recognises = recognises, .start = start, .feed = feed, .end = end, .free = free_reader};
