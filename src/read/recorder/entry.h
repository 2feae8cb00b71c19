/* entry.h - one of the recorder's JSON lines, taken apart. */
#ifndef VMS_READ_RECORDER_ENTRY_H
#define VMS_READ_RECORDER_ENTRY_H

#include "base/json.h"
#include "read/sink.h"
#include "read/spidermonkey/extras.h"

/* The members that are not facts of an event. Columns: constant, key. */
#define VMS_ENTRY_MEMBERS(X)                                                                                 \
    X(ENTRY_VERSION, "vmscope_recorder")                                                                     \
    X(ENTRY_TYPE, "type")                                                                                    \
    X(ENTRY_PID, "pid")                                                                                      \
    X(ENTRY_ID, "id")                                                                                        \
    X(ENTRY_SEQUENCE, "seq")                                                                                 \
    X(ENTRY_CYCLE, "cycle")                                                                                  \
    X(ENTRY_YOUNG, "young")                                                                                  \
    X(ENTRY_IN_SLICE, "in_slice")                                                                            \
    X(ENTRY_START, "start_ns")                                                                               \
    X(ENTRY_DURATION, "duration_ns")                                                                         \
    X(ENTRY_REASON, "reason")                                                                                \
    X(ENTRY_TAGS, "tags")                                                                                    \
    X(ENTRY_SLICE, "slice")                                                                                  \
    X(ENTRY_LAST, "last")                                                                                    \
    X(ENTRY_ABANDONED, "abandoned")                                                                          \
    X(ENTRY_PHASES, "phases")                                                                                \
    X(ENTRY_WORKERS, "workers")                                                                              \
    X(ENTRY_COUNTERS, "counters")                                                                            \
    X(ENTRY_COLLECTOR, "collector")                                                                          \
    X(ENTRY_COLLECTOR_VERSION, "version")                                                                    \
    X(ENTRY_NOTE, "note")                                                                                    \
    X(ENTRY_WALL_ORIGIN, "wall_origin_us")                                                                   \
    X(ENTRY_TIME, "time_ns")                                                                                 \
    X(ENTRY_EARLY, "early")                                                                                  \
    X(ENTRY_PAUSES, "pauses")                                                                                \
    X(ENTRY_MISUSES, "misuses")

enum vms_entry_member {
#define X(constant, key) constant,
    VMS_ENTRY_MEMBERS(X)
#undef X
    ENTRY_MEMBER_COUNT
};

struct vms_entry {
    struct vms_json members[ENTRY_MEMBER_COUNT];
    struct vms_record record; /* Its facts, times, cause and flags; not its type, kind or phases. */
};

/* The phases of one pause. Zero it to start; free(items) to end. */
typedef VMS_ARRAY(struct vms_sample) vms_entry_samples;

/* Members that it does not know are passed over: the format may gain some within a version. */
void vms_entry_read(struct vms_entry *entry, struct vms_json object, const struct vms_line *line,
                    struct vms_sink *out);

/* Attaches the entry's phases to its record, if they are wanted. They last as long as `samples` is unchanged.
 */
void vms_entry_add_phases(struct vms_entry *entry, vms_entry_samples *samples, struct vms_stream *stream,
                          struct vms_sink *out);

static inline int64_t vms_entry_int(const struct vms_entry *entry, enum vms_entry_member member) {
    return vms_json_int(entry->members[member]);
}

static inline bool vms_entry_is(const struct vms_entry *entry, enum vms_entry_member member) {
    return vms_json_is_true(entry->members[member]);
}

#endif
