#include "read/reader.h"
#include "timeline/advice.h"
#include "timeline/switch.h"

extern const struct vms_advice vms_spidermonkey_advice[];
extern const struct vms_switch vms_spidermonkey_switches[];

const struct vms_runtime vms_spidermonkey_runtime = {
    .id = "spidermonkey",
    .title = "SpiderMonkey",
    .how_to_capture = "MOZ_GCTIMER=stderr js app.js 2> gc.log",
    .advice = vms_spidermonkey_advice,
    .switches = vms_spidermonkey_switches,
};
