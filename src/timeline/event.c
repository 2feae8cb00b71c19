#include "timeline/event.h"

const char *vms_kind_word(enum vms_kind kind) {
    static const char *const words[] = {"young", "mixed", "major", "full", "other", "all"};
    return words[kind];
}

const char *vms_role_word(enum vms_role role) {
    static const char *const words[] = {"whole", "start", "update", "finish"};
    return words[role];
}

const char *vms_type_word(enum vms_type type) {
    static const char *const apart[] = {"", "concurrent", "stall", "safepoint", "bridge", "chore", "notice"};
    return type & VMS_PAUSE ? "pause" : type & VMS_COLLECTION ? "collection" : apart[type >> 2];
}

const char *vms_flag_word(enum vms_flag flag) {
    static const char *const words[] = {
        "explicit",          "lifecycle",  "diagnostic", "for-external", "for-large-object", "for-metaspace",
        "evacuation-failed", "outrun",     "degraded",   "last-resort",  "out-of-memory",    "crash-report",
        "aborted",           "also-young", "idle",       "after-gap"};
    return words[__builtin_ctz(flag)];
}

static const struct {
    const char *key;
    enum vms_unit unit;
} facts[] = {
#define X(constant, key, unit) {key, VMS_UNIT_##unit},
    VMS_FACTS(X)
#undef X
};

const char *vms_fact_key(enum vms_fact fact) {
    return facts[fact].key;
}

enum vms_unit vms_fact_unit(enum vms_fact fact) {
    return facts[fact].unit;
}
