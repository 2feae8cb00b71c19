#include "cli/terminal.h"

static int run(const struct vms_arguments *arguments) {
    return vms_complain("%s is not built yet", arguments->command->name);
}

static const struct vms_option *const options[] = {NULL};

const struct vms_command vms_export_command = {.name = "export",
                                               .summary = "",
                                               .usage = "",
                                               .description = "",
                                               .examples = "",
                                               .options = options,
                                               .run = run};
