#include "timeline/switch.h"

#include <stddef.h>

const struct vms_switch vms_jvm_switches[] = {{0}};
