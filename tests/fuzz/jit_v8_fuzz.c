/* jit_v8_fuzz.c - V8's deopt traces and v8.log through every view. */
#include "jit_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    explore_everything((struct vms_span){(const char *)data, size});
    return 0;
}
