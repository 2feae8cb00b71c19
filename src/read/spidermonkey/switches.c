#include "timeline/switch.h"

#include <stddef.h>

const struct vms_switch vms_spidermonkey_switches[] = {{0}};
