/* system_linux.c - base/system.h on Linux, with glibc or musl. */
#undef _GNU_SOURCE
#define _GNU_SOURCE
#include "base/system.h"

#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGE_PAGE_BYTES = 2 << 20,
    LEAST_LARGE_BYTES = 2 * LARGE_PAGE_BYTES, /* A smaller block would waste too much of its last page. */
    MALLOC_BYTES = 64                         /* More than malloc adds to a block. */
};

/* Linux starts a mapping at a large page's boundary only if its length is a whole number of them. */
size_t vms_system_fit_large_pages(size_t bytes) {
    if (bytes < LEAST_LARGE_BYTES || bytes > SIZE_MAX / 2)
        return bytes;
    return ((bytes + MALLOC_BYTES - 1) / LARGE_PAGE_BYTES + 1) * LARGE_PAGE_BYTES - MALLOC_BYTES;
}

void vms_system_prefer_large_pages(void *block, size_t bytes) {
    if (bytes < LEAST_LARGE_BYTES)
        return;
    /* The whole mapping is advised: advice on a part would split it, and realloc could no longer move it. */
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - lead, bytes + lead, MADV_HUGEPAGE);
}

long vms_system_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
}

bool vms_system_program_path(char *path, size_t size) {
    ssize_t len = readlink("/proc/self/exe", path, size);
    if (len <= 0 || (size_t)len >= size)
        return false;
    path[len] = '\0';
    return true;
}

const char *vms_system_find(struct vms_span text, struct vms_span sought) {
    return memmem(text.at, text.len, sought.at, sought.len);
}

bool vms_system_contains_ignoring_case(const char *text, const char *sought) {
    return strcasestr(text, sought) != NULL;
}

void vms_system_write_unlocked(FILE *out, struct vms_span text) {
    fwrite_unlocked(text.at, 1, text.len, out);
}
