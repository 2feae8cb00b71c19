#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_recorder_advice[] = {{0}};
