/* system.h - the seam for what POSIX.1-2008 does not give. A port supplies these functions and nothing else.
 *
 * Outside this seam and the capture layer, the compiler is shown only POSIX (cmake/system.cmake).
 */
#ifndef VMS_BASE_SYSTEM_H
#define VMS_BASE_SYSTEM_H

#include "base/span.h"

#include <stdio.h>

/* A hint that a large block from malloc will be filled from its start. Small blocks are ignored. */
void vms_system_prefer_large_pages(void *block, size_t bytes);

/* How much to ask malloc for in place of `bytes`, so that all of a large block can have such pages. Without
 * that, a summary of V8's short lines takes 7% longer. */
size_t vms_system_fit_large_pages(size_t bytes);

/* How many cores this process may run on; less than 1 if that is not known. */
long vms_system_core_count(void);

/* The absolute path of the running program. */
bool vms_system_program_path(char *path, size_t size);

/* Where `sought` first occurs, or NULL. Unlike vms_find, it stays fast when `sought` is long or hostile. */
const char *vms_system_find(struct vms_span text, struct vms_span sought);

bool vms_system_contains_ignoring_case(const char *text, const char *sought);

/* As fwrite, for a stream that no other thread is using. */
void vms_system_write_unlocked(FILE *out, struct vms_span text);

#endif
