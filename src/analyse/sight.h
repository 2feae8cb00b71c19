/* sight.h - what an input could not have shown, so that the lack of a finding is not taken for a pass. */
#ifndef VMS_ANALYSE_SIGHT_H
#define VMS_ANALYSE_SIGHT_H

#include "analyse/diagnosis.h"

enum vms_sight {
    VMS_IN_SIGHT,
    VMS_PARTLY_IN_SIGHT, /* It would have shown the usual case, but cannot rule out all. */
    VMS_OUT_OF_SIGHT,
};

struct vms_blind_spot {
    enum vms_sight sight;
    const char *reason, *remedy; /* Sentences, or "". They may be NULL if it is in sight. */
};

/* A gap among `gaps` that the stream has, with its runtime's remedy; in sight if it has none of them. */
struct vms_blind_spot vms_gap_in(const struct vms_stream *stream, unsigned gaps);

/* False for a topic that belongs to other runtimes, as metaspace does to the JVM. */
bool vms_can_have(const struct vms_runtime *runtime, enum vms_topic topic);

/* Whether one stream could have shown the topic. VMS_NO_TOPIC stands for any finding. */
struct vms_blind_spot vms_sight_of(enum vms_topic topic, const struct vms_diagnosis *stream);

#endif
