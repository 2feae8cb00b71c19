#include "timeline/switch.h"

#include <stddef.h>

const struct vms_switch vms_mono_switches[] = {{0}};
