#include "read/registry.h"

#include <stddef.h>

/* A row for each folder here, which defines vms_FOLDER_runtime. */
#define RUNTIMES(X) X(v8) X(jvm) X(go) X(jsc) X(spidermonkey) X(mono) X(recorder) X(run)

#define DECLARE(folder) extern const struct vms_runtime vms_##folder##_runtime;
RUNTIMES(DECLARE)

#define ADDRESS(folder) &vms_##folder##_runtime,
const struct vms_runtime *const vms_runtimes[] = {RUNTIMES(ADDRESS) NULL};
