/* preview_fuzz.c - a log must read the same whether or not another thread has worked on its lines. */
#include "previewed.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct work_ahead work = {0};
    if (!previews_change_nothing((struct vms_span){(const char *)data, size}, 300 + size % 700, &work))
        abort();
    return 0;
}
