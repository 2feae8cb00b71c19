#include "read/load.h"

#include "read/ahead.h"
#include "read/file_set.h"
#include "read/originals.h"
#include "read/run/lost_logs.h"

struct tally {
    const struct vms_load_options *options;
    int64_t done_bytes, total_bytes;
};

static bool advance(void *context, int64_t file_bytes, size_t held_bytes) {
    struct tally *tally = context;
    (void)held_bytes;
    tally->done_bytes += file_bytes;
    if (tally->options->progress)
        tally->options->progress(tally->options->context, tally->done_bytes, tally->total_bytes);
    return true;
}

static bool read_sets(struct vms_paths *found, const struct vms_load_options *options,
                      struct vms_models *models, struct vms_error *err) {
    struct tally tally = {.options = options, .total_bytes = found->total_bytes};
    struct vms_set_reading in_turn = {.options = options,
                                      .models = models,
                                      .err = err,
                                      .is_only_log = found->sets.count == 1,
                                      .has_spare_core = true,
                                      .advance = advance,
                                      .context = &tally};
    struct vms_ahead *ahead = vms_ahead_start(found, options);
    bool read = true;
    for (size_t i = 0; read && i < found->sets.count; i++)
        read = vms_ahead_take(ahead, i, models, &tally.done_bytes) ||
               vms_read_file_set(&in_turn, &found->sets.items[i]);
    vms_ahead_stop(ahead);
    return read;
}

/* Frees `found`, which holds the inputs unless `is_found` says that looking for them failed. */
static bool read_all(struct vms_paths *found, bool is_found, const struct vms_load_options *options,
                     struct vms_models *models, struct vms_error *err) {
    for (size_t i = 0; i < found->passed_over.count; i++)
        vms_models_warn(models, found->passed_over.items[i], "passed over");
    for (size_t i = 0; i < found->unpacked.losses.count; i++)
        vms_models_warn_of_loss(models, found->unpacked.losses.items[i]);
    bool read = is_found && read_sets(found, options, models, err);
    if (read)
        vms_warn_of_lost_logs(found, models);
    if (options->originals) {
        options->originals->paths = *found;
        options->originals->fields = options->fields;
    } else {
        vms_paths_free(found);
    }
    return read && vms_models_settle(models, err);
}

bool vms_load(const char *const *paths, size_t count, const struct vms_load_options *options,
              struct vms_models *models, struct vms_error *err) {
    /* Two heap snapshots that are the same show that nothing grew. */
    struct vms_paths found = {.keeps_copies = !(vms_models_or_timeline(options->wanted) & VMS_TIMELINE)};
    return read_all(&found, vms_paths_expand(&found, paths, count, err), options, models, err);
}

bool vms_load_memory(const char *name, struct vms_span bytes, const struct vms_load_options *options,
                     struct vms_models *models, struct vms_error *err) {
    struct vms_paths found = {0};
    return read_all(&found, vms_paths_of_memory(&found, name, bytes, err), options, models, err);
}
