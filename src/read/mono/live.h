/* live.h - the live heap after each major, pieced together from Mono's GC log.
 *
 * A major's line gives only the large-object space. The rest comes from the line of its sweep, which runs
 * in the background: that line may come several minors later, and then counts what they promoted; or just
 * before the major's own, and then its "in use" is wrong and the next minor's line has to serve.
 */
#ifndef VMS_READ_MONO_LIVE_H
#define VMS_READ_MONO_LIVE_H

#include "read/mono/message.h"
#include "read/sink.h"

/* Zero it to start. */
struct vms_sgen_live {
    enum {
        VMS_SGEN_SETTLED,
        VMS_SGEN_AWAITS_SWEEP,
        VMS_SGEN_AWAITS_MINOR,
        VMS_SGEN_JUST_ESTIMATED,
    } stage;
    vms_serial major;
    struct vms_sgen_space large;
    int64_t promoted_bytes; /* Since the major. */
    bool swept_early;       /* The last line was a sweep that no major was waiting for. */
    int64_t early_held_bytes;
};

/* Each is told of a line in turn. Majors are told once they are emitted, and amended later. */
void vms_sgen_live_major(struct vms_sgen_live *live, struct vms_stream *stream, vms_serial major,
                         const struct vms_sgen_message *message, struct vms_sink *out);
void vms_sgen_live_sweep(struct vms_sgen_live *live, struct vms_stream *stream,
                         const struct vms_sgen_message *message, struct vms_sink *out);

/* Returns the minor's figure for the major heap in use, or absent if a sweep under way spoils it. */
int64_t vms_sgen_live_minor(struct vms_sgen_live *live, struct vms_stream *stream,
                            const struct vms_sgen_message *message, struct vms_sink *out);

/* A concurrent major starts; `degraded` if objects have been going straight to the major heap. */
void vms_sgen_live_start(struct vms_sgen_live *live, struct vms_stream *stream, bool degraded,
                         struct vms_sink *out);

#endif
