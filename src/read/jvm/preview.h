/* preview.h - the figures of those lines of unified logging that have the most, read from the line alone.
 *
 *     [2.871s][info][gc,metaspace] GC(0) Metaspace: 579K(704K)->579K(704K) NonClass: ...
 *     [2.871s][info][gc          ] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 6M->6M(64M) 61.426ms
 *     [2.871s][info][gc,cpu      ] GC(0) User=0.01s Sys=0.01s Real=0.06s
 *
 * The previewer only guesses which lines these are, and where their messages begin. Each function here uses
 * its work if it guessed right, and otherwise does the same work itself.
 */
#ifndef VMS_READ_JVM_PREVIEW_H
#define VMS_READ_JVM_PREVIEW_H

#include "read/jvm/decorations.h"
#include "read/jvm/parts.h"

extern const struct vms_previewer vms_jvm_previewer;

struct vms_jvm_step_figures {
    struct vms_span name; /* The message, less its figures. */
    int64_t duration_ns;  /* Absent on a start. At a pause's start, the fields below are not set. */
    struct vms_jvm_change heap;
    struct vms_jvm_decorations decorations;
};

/* The result is put in `own`, unless it was previewed. */
const struct vms_jvm_step_figures *vms_jvm_step_figures_of(const struct vms_line *line,
                                                           const struct vms_jvm_parts *parts,
                                                           struct vms_jvm_step_figures *own);

/* These are false if the message is not of their kind, or is damaged. */
bool vms_jvm_metaspace_of(const struct vms_line *line, const struct vms_jvm_parts *parts,
                          struct vms_jvm_change *metaspace);
bool vms_jvm_cpu_times_of(const struct vms_line *line, const struct vms_jvm_parts *parts,
                          struct vms_jvm_cpu_times *times);

#endif
