/* live.c - the live heap after each major, pieced together from Mono's GC log. */
#include "read/mono/live.h"

static void set_used(const struct vms_sgen_live *live, struct vms_stream *stream, int64_t major_bytes,
                     struct vms_sink *out) {
    int64_t old_bytes = major_bytes >= 0 ? major_bytes : VMS_ABSENT;
    int64_t bytes = vms_known(old_bytes) ? old_bytes + live->large.used_bytes : VMS_ABSENT;
    vms_sink_amend(out, stream, live->major, VMS_OLD_AFTER, old_bytes);
    vms_sink_amend(out, stream, live->major, VMS_HEAP_AFTER, bytes);
    vms_sink_amend(out, stream, live->major, VMS_LIVE, bytes);
}

static void set_held(const struct vms_sgen_live *live, struct vms_stream *stream, int64_t major_bytes,
                     struct vms_sink *out) {
    vms_sink_amend(out, stream, live->major, VMS_COMMITTED_AFTER, major_bytes + live->large.held_bytes);
}

void vms_sgen_live_major(struct vms_sgen_live *live, struct vms_stream *stream, vms_serial major,
                         const struct vms_sgen_message *message, struct vms_sink *out) {
    live->major = major;
    live->large = message->large;
    live->promoted_bytes = 0;
    if (!vms_known(message->large.used_bytes)) {
        live->stage = VMS_SGEN_SETTLED;
    } else if (live->swept_early) {
        live->stage = VMS_SGEN_AWAITS_MINOR;
        set_held(live, stream, live->early_held_bytes, out);
    } else {
        live->stage = VMS_SGEN_AWAITS_SWEEP;
    }
    live->swept_early = false;
}

void vms_sgen_live_sweep(struct vms_sgen_live *live, struct vms_stream *stream,
                         const struct vms_sgen_message *message, struct vms_sink *out) {
    if (live->stage == VMS_SGEN_AWAITS_SWEEP) {
        set_held(live, stream, message->major.held_bytes, out);
        set_used(live, stream, message->major.used_bytes - live->promoted_bytes, out);
    } else {
        live->swept_early = true;
        live->early_held_bytes = message->major.held_bytes;
    }
    live->stage = VMS_SGEN_SETTLED;
}

int64_t vms_sgen_live_minor(struct vms_sgen_live *live, struct vms_stream *stream,
                            const struct vms_sgen_message *message, struct vms_sink *out) {
    int64_t used_bytes = message->major.used_bytes;
    /* A sweep that a minor follows was not early: its major came before the log began. */
    live->swept_early = false;
    if (live->stage == VMS_SGEN_AWAITS_SWEEP) {
        live->promoted_bytes = vms_add(live->promoted_bytes, message->promoted_bytes);
        return VMS_ABSENT;
    }
    bool estimates = live->stage == VMS_SGEN_AWAITS_MINOR && vms_known(used_bytes);
    if (estimates)
        set_used(live, stream, used_bytes - message->promoted_bytes, out);
    live->stage = estimates ? VMS_SGEN_JUST_ESTIMATED : VMS_SGEN_SETTLED;
    return used_bytes;
}

void vms_sgen_live_start(struct vms_sgen_live *live, struct vms_stream *stream, bool degraded,
                         struct vms_sink *out) {
    /* What is allocated in degraded mode is in the minor's "in use" but not in its "promoted". */
    if (degraded && live->stage == VMS_SGEN_JUST_ESTIMATED)
        set_used(live, stream, VMS_ABSENT, out);
}
