/* jit_prompt_fuzz.c - each line of the input is completed and then run as a command of the JIT explorer. */
#include "jit_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct explored explored;
    if (!open_explorer(vms_span_of(SMALL_PROFILE), &explored))
        abort();
    explored.explorer.view.terminal_columns = size % 128;
    for (struct vms_span rest = {(const char *)data, size}; rest.len;) {
        struct vms_span line = rest;
        struct vms_jit_completions completions;
        struct vms_error err;
        if (!vms_take_through(&rest, "\n", &line))
            rest.len = 0;
        vms_jit_complete(&explored.explorer, line, &completions);
        free(completions.texts.items);
        vms_jit_execute(&explored.explorer, line, &err);
    }
    close_explorer(&explored);
    return 0;
}
