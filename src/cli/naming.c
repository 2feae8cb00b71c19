#include "cli/naming.h"

#include <sys/stat.h>

struct vms_span vms_result_stem(const struct vms_arguments *arguments) {
    const char *path = arguments->operands.count ? arguments->operands.items[0] : "-";
    struct vms_span stem = vms_span_of(path);
    while (stem.len && stem.at[stem.len - 1] == '/')
        stem.len--;
    const char *slash = memrchr(stem.at, '/', stem.len);
    struct vms_span name = vms_span_between(slash ? slash + 1 : stem.at, stem.at + stem.len);
    struct stat status;
    bool is_pipe = stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
    bool is_descriptor =
        vms_span_is(stem, "-") || vms_span_is(stem, "/dev/stdin") || strncmp(path, "/dev/fd/", 8) == 0;
    bool unnamed = name.len == 0 || vms_span_is(name, ".") || vms_span_is(name, "..");
    return is_pipe || is_descriptor || unnamed ? vms_span_of("vmscope") : stem;
}
