/* readers.h - the two syntaxes of HotSpot's GC log. */
#ifndef VMS_READ_JVM_READERS_H
#define VMS_READ_JVM_READERS_H

#include "read/reader.h"

extern const struct vms_reader vms_jvm_unified_reader; /* JDK 9 and later. */
extern const struct vms_reader vms_jvm_legacy_reader;  /* JDK 8 and earlier. */

#endif
