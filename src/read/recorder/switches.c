#include "timeline/switch.h"

#include <stddef.h>

const struct vms_switch vms_recorder_switches[] = {{0}};
