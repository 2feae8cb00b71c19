/* page.h - the analysis as one offline HTML page. Its script and styles are in web/jit. */
#ifndef VMS_JIT_PAGE_PAGE_H
#define VMS_JIT_PAGE_PAGE_H

#include "jit/analyse/analysis.h"

#include <stdio.h>

/* False when out of memory. Write errors are left on the stream. */
bool vms_jit_write_page(FILE *out, const struct vms_jit_analysis *analysis);

#endif
