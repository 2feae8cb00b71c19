#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_mono_advice[] = {{0}};
