#include "timeline/advice.h"

#include <stddef.h>

const struct vms_advice vms_spidermonkey_advice[] = {{0}};
