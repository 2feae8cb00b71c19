#include "read/reader.h"
#include "timeline/advice.h"
#include "timeline/switch.h"

extern const struct vms_advice vms_jvm_advice[];
extern const struct vms_switch vms_jvm_switches[];

const struct vms_runtime vms_jvm_runtime = {
    .id = "jvm",
    .title = "JVM",
    .how_to_capture = "java '-Xlog:gc*:file=gc.log' ...",
    .advice = vms_jvm_advice,
    .switches = vms_jvm_switches,
};
