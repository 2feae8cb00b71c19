#include "timeline/switch.h"

#include <stddef.h>

const struct vms_switch vms_v8_switches[] = {{0}};
