#include "read/reader.h"
#include "timeline/advice.h"
#include "timeline/switch.h"

extern const struct vms_advice vms_jsc_advice[];
extern const struct vms_switch vms_jsc_switches[];

const struct vms_runtime vms_jsc_runtime = {
    .id = "jsc",
    .title = "JavaScriptCore",
    .how_to_capture = "BUN_JSC_logGC=1 bun app.js 2> gc.log",
    .advice = vms_jsc_advice,
    .switches = vms_jsc_switches,
};
