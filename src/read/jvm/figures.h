/* figures.h - sizes and durations as HotSpot prints them, in every version and locale. */
#ifndef VMS_READ_JVM_FIGURES_H
#define VMS_READ_JVM_FIGURES_H

#include "base/number.h"

/* Bytes around a collection. Any may be absent. */
struct vms_jvm_change {
    int64_t before, after, capacity;
};

#define VMS_JVM_NO_CHANGE ((struct vms_jvm_change){VMS_ABSENT, VMS_ABSENT, VMS_ABSENT})

struct vms_jvm_cpu_times {
    int64_t user_ns, system_ns, real_ns;
};

/* "17472K", "24043.5K", "0.0B", "12G". */
bool vms_jvm_take_size(struct vms_span *s, int64_t *bytes);

/* "17472K->2175K(19648K)", "511K(704K)->511K(704K)", "14M(22%)->48M(75%)" or "0.0B->3072.0K". */
bool vms_jvm_take_change(struct vms_span *s, struct vms_jvm_change *change);

/* Cuts a last word such as "61.426ms" or "0.336s" off the text. */
bool vms_jvm_cut_duration(struct vms_span *text, int64_t *ns);

/* Cuts a last word such as "6M->6M(64M)" off the text. */
bool vms_jvm_cut_change(struct vms_span *text, struct vms_jvm_change *change);

/* Cuts a last "(System.gc())" off the text, and gives what the outer parentheses held. */
bool vms_jvm_cut_note(struct vms_span *text, struct vms_span *note);

/* "User=0.01s Sys=0.01s Real=0.06s" or "user=0.01 sys=0.01, real=0.07 secs". */
bool vms_jvm_read_cpu_times(struct vms_span text, struct vms_jvm_cpu_times *times);

#endif
