#include "cli/jit.h"

#include "cli/terminal.h"

static int run(const struct vms_arguments *arguments) {
    return vms_complain("%s is not built yet", arguments->command->name);
}

static const struct vms_option *const options[] = {NULL};

const struct vms_command vms_jit_command = {.name = "jit",
                                            .summary = "",
                                            .usage = "",
                                            .description = "",
                                            .examples = "",
                                            .options = options,
                                            .run = run};

bool vms_is_jit_input(const char *path) {
    (void)path;
    return false;
}

int vms_jit_report(const char *path, const char *output_path) {
    return vms_complain("cannot write %s for %s", output_path, path);
}
