/* jit_profile_fuzz.c - JavaScriptCore profiles through every view. Few mutations leave valid JSON, so the
 * input is also used as a list of places and digits to write into a profile that is valid. */
#include "jit_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    explore_everything((struct vms_span){(const char *)data, size});
    char profile[] = SMALL_PROFILE;
    for (size_t i = 0; i + 1 < size && i < 8; i += 2) {
        char *digit = strpbrk(profile + data[i] * (sizeof profile - 1) / 256, "0123456789");
        if (digit)
            *digit = (char)('0' + data[i + 1] % 3);
    }
    explore_everything(vms_span_of(profile));
    return 0;
}
