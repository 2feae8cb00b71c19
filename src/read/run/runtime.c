#include "read/reader.h"

const struct vms_runtime vms_run_runtime = {.id = "run", .title = "saved run"};
