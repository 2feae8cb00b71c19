#include "analyse/findings.h"

bool vms_diagnose(const struct vms_timeline *timeline, const struct vms_stats *stats, struct vms_arena *arena,
                  struct vms_diagnosis *diagnosis) {
    (void)timeline, (void)stats;
    return vms_diagnose_all(NULL, 0, arena, diagnosis);
}

bool vms_diagnose_all(const struct vms_diagnosis *streams, size_t count, struct vms_arena *arena,
                      struct vms_diagnosis *all) {
    (void)streams, (void)count, (void)arena;
    *all = (struct vms_diagnosis){.verdict = {VMS_CANNOT_TELL, "No rules have looked at this log.", ""}};
    return true;
}

const char *vms_severity_word(enum vms_severity severity) {
    static const char *const words[] = {"info", "warning", "critical"};
    return words[severity];
}

const char *vms_outcome_word(enum vms_outcome outcome) {
    static const char *const words[] = {"healthy", "cannot-tell", "problem"};
    return words[outcome];
}
