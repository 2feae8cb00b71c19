#include "read/reader.h"
#include "timeline/advice.h"
#include "timeline/switch.h"

extern const struct vms_advice vms_mono_advice[];
extern const struct vms_switch vms_mono_switches[];

const struct vms_runtime vms_mono_runtime = {
    .id = "mono",
    .title = "Mono",
    .how_to_capture = "MONO_LOG_LEVEL=debug MONO_LOG_MASK=gc mono app.exe > gc.log",
    .advice = vms_mono_advice,
    .switches = vms_mono_switches,
};
