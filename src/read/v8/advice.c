#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_v8_advice[] = {{0}};
