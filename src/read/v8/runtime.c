#include "read/reader.h"
#include "timeline/advice.h"
#include "timeline/switch.h"

extern const struct vms_advice vms_v8_advice[];
extern const struct vms_switch vms_v8_switches[];

const struct vms_runtime vms_v8_runtime = {
    .id = "v8",
    .title = "V8",
    .how_to_capture = "node --trace-gc app.js > gc.log",
    .advice = vms_v8_advice,
    .switches = vms_v8_switches,
};
