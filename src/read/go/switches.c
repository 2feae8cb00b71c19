#include "timeline/switch.h"

#include <stddef.h>

const struct vms_switch vms_go_switches[] = {{0}};
