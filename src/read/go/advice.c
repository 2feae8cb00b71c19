#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_go_advice[] = {{0}};
