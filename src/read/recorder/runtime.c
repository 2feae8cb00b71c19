#include "read/reader.h"
#include "timeline/advice.h"
#include "timeline/switch.h"

extern const struct vms_advice vms_recorder_advice[];
extern const struct vms_switch vms_recorder_switches[];

const struct vms_runtime vms_recorder_runtime = {
    .id = "recorder",
    .title = "recorder",
    .how_to_capture = "vmscope run -- ruby app.rb",
    .advice = vms_recorder_advice,
    .switches = vms_recorder_switches,
};
