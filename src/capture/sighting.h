/* sighting.h - what has been seen of each process so far, in bounded space, and the file that keeps it.
 *
 * read/run/ reads the file; docs/processes.md gives its format.
 */
#ifndef VMS_CAPTURE_SIGHTING_H
#define VMS_CAPTURE_SIGHTING_H

#include "base/json_writer.h"
#include "base/memory.h"
#include "timeline/observed.h"

/* Past this many, samples are thinned to half, and from then on kept twice as far apart. */
enum {
    VMS_MOST_SAMPLES = 400
};

struct vms_sighting {
    struct vms_observed observed; /* All but its samples and death. */
    VMS_ARRAY(struct vms_usage) samples;
    int64_t spacing_ns;
    bool was_killed_for_memory;
    /* The runtime's out-of-memory error, if the process printed one. */
    const char *error;
    int64_t error_at_ns;
    bool error_was_fatal;
};

/* With every figure absent. Free `samples.items` to end. */
struct vms_sighting vms_sighting_new(void);

/* Adds a sample of the figures in `observed`. The latest is always kept. */
void vms_sighting_add_sample(struct vms_sighting *sighting, int64_t rss_bytes);

void vms_sighting_put(struct vms_json_writer *json, const struct vms_sighting *sighting);

#endif
