/* failures.h - signs that the JVM ran out of memory, in its log or in the output mixed with it. */
#ifndef VMS_READ_JVM_FAILURES_H
#define VMS_READ_JVM_FAILURES_H

#include "read/jvm/process.h"

/* A notice at the last time that the log gave. `what` is the error's message, such as "Java heap space". */
void vms_jvm_emit_out_of_memory(struct vms_jvm *jvm, struct vms_place place, struct vms_stamp arrival,
                                struct vms_span what);

/* Whether the line reports an OutOfMemoryError, which is then emitted. */
bool vms_jvm_take_out_of_memory(struct vms_jvm *jvm, const struct vms_line *line);

#endif
