#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_jvm_advice[] = {{0}};
