#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_jsc_advice[] = {{0}};
