#include "render/phase_totals.h"

bool vms_render_phase_totals(FILE *out, const struct vms_timeline *timeline,
                             const struct vms_stream *stream) {
    (void)out, (void)timeline, (void)stream;
    return true;
}
