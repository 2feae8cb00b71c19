#include "timeline/switch.h"

#include <stddef.h>

const struct vms_switch vms_jsc_switches[] = {{0}};
