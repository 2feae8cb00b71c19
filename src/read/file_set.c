#include "read/file_set.h"

#include "input/overlap.h"
#include "input/pump.h"
#include "read/disorder.h"
#include "read/log.h"
#include "read/originals.h"
#include "read/rotation.h"

struct progress {
    const struct vms_set_reading *reading;
    struct vms_log *log;
    int64_t position;            /* In the piece being read. */
    struct vms_overlap *overlap; /* Of the piece being read with the next. */
    int64_t repeated_bytes;      /* At the start of the piece being read, and still to be skipped. */
};

static bool feed(void *context, const struct vms_block *block) {
    struct progress *progress = context;
    const struct vms_set_reading *reading = progress->reading;
    if (!reading->advance(reading->context, block->position - progress->position,
                          vms_log_held_bytes(progress->log)))
        return false;
    progress->position = block->position;
    if (reading->options->originals)
        vms_originals_feed(reading->options->originals, block->bytes);
    vms_overlap_feed(progress->overlap, block->bytes);
    struct vms_span bytes = block->bytes;
    int64_t skipped = vms_min(progress->repeated_bytes, (int64_t)bytes.len);
    progress->repeated_bytes -= skipped;
    vms_skip(&bytes, (size_t)skipped);
    bool fed = vms_log_feed(progress->log, bytes, skipped ? NULL : block->index);
    if (block->plan)
        vms_log_plan_previews(progress->log, block->plan);
    return fed && !vms_log_file_stopped(progress->log);
}

static bool read_piece(struct progress *progress, struct vms_piece *piece) {
    const struct vms_set_reading *reading = progress->reading;
    const char *name = vms_source_name(piece->path);
    struct vms_source *source = vms_piece_open(piece, reading->err);
    struct vms_error trouble = {0};
    bool read = source && vms_log_begin_file(progress->log, name);
    if (read && vms_known(vms_source_size(source)))
        vms_log_file_is_finite(progress->log);
    if (read && reading->options->originals)
        vms_originals_begin_file(reading->options->originals, reading->models->timeline.files.count - 1,
                                 piece, vms_source_size(source), progress->repeated_bytes);
    progress->position = 0;
    if (read && !vms_pump(source, reading->has_spare_core, feed, progress, &trouble) &&
        trouble.status != VMS_ERR_FORMAT) {
        *reading->err = trouble;
        read = false;
    }
    if (read && vms_source_was_cut(source))
        vms_fail(&trouble, VMS_ERR_FORMAT, "%s: the file was cut short while it was read", name);
    vms_source_close(source);
    read = read && vms_log_end_file(progress->log);
    if (trouble.status == VMS_ERR_FORMAT)
        vms_models_warn_of_loss(reading->models, trouble.message);
    return read;
}

static bool read_pieces(struct progress *progress, const struct vms_file_set *set) {
    const struct vms_set_reading *reading = progress->reading;
    if (!(progress->log = vms_log_open(set->name, reading->options, reading->models, reading->err)))
        return false;
    struct vms_timeline *timeline = &reading->models->timeline;
    size_t streams = timeline->streams.count;
    bool read = true;
    for (size_t i = 0; read && i < set->pieces.count; i++) {
        struct vms_piece *piece = &set->pieces.items[i];
        progress->overlap = i + 1 < set->pieces.count ? vms_overlap_new(piece + 1) : NULL;
        size_t file = timeline->files.count;
        read = read_piece(progress, piece);
        int64_t shared = vms_overlap_end(progress->overlap);
        /* A binary piece needs its header. */
        progress->repeated_bytes = read && !timeline->files.items[file].binary ? shared : 0;
        if (progress->repeated_bytes && timeline->streams.count > streams)
            vms_timeline_warn(
                timeline,
                "%s: its first %s are also in %s; counted once, and its lines are numbered from there",
                piece[1].path, vms_format_size(shared).text, piece->path);
    }
    return vms_log_close(progress->log) && read;
}

static void warn_of_copies(struct vms_timeline *timeline, const struct vms_file_set *set) {
    for (const struct vms_piece *piece = set->pieces.items; piece < set->pieces.items + set->pieces.count;
         piece++) {
        if (piece->copy_count == 1)
            vms_timeline_warn(timeline, "%s: all of it is also in %s; counted once", piece->first_copy,
                              piece->path);
        else if (piece->copy_count)
            vms_timeline_warn(timeline, "%s and %zu more: all of each is also in %s; counted once",
                              piece->first_copy, piece->copy_count - 1, piece->path);
    }
}

bool vms_read_file_set(const struct vms_set_reading *reading, struct vms_file_set *set) {
    struct vms_timeline *timeline = &reading->models->timeline;
    size_t streams = timeline->streams.count, runs = timeline->runs.count, files = timeline->files.count;
    size_t warnings = timeline->warnings.count;
    if (!vms_order_pieces(set, reading->options))
        return vms_fail_memory(reading->err);
    unsigned seen_before = reading->models->seen;
    reading->models->seen = 0;
    bool read = read_pieces(&(struct progress){.reading = reading}, set);
    bool feeds_others = reading->models->seen & reading->options->wanted & ~(unsigned)VMS_TIMELINE;
    reading->models->seen |= seen_before;
    if (read && timeline->streams.count > streams) {
        warn_of_copies(timeline, set);
        vms_warn_of_disorder(timeline, streams, warnings);
    }
    if (timeline->streams.count > streams || timeline->runs.count > runs)
        return read;
    for (; files < timeline->files.count; files++)
        timeline->files.items[files].is_bystander = !set->was_named;
    /* A folder holds other things beside logs; one that cannot be read does not spoil the rest. */
    if (!read && !set->was_named && reading->err->status != VMS_ERR_LIMIT) {
        vms_models_warn(reading->models, reading->err->message, "passed over");
        return true;
    }
    if (read && set->was_named && !reading->is_only_log && !feeds_others)
        vms_timeline_warn(timeline, "%s: no GC records", set->name);
    return read;
}
