/* runtime.c - Go: its readers, and how to capture its log. */
#include "advice/knob.h"
#include "read/registry.h"

VMS_DECLARE_TABLES(go);
extern const struct vms_knob vms_go_knobs[];
extern const struct vms_reader vms_go_gctrace_reader, vms_go_pprof_reader;

static const struct vms_reader *const readers[] = {&vms_go_gctrace_reader, &vms_go_pprof_reader, NULL};

const struct vms_runtime vms_go_runtime = {
    .id = "go",
    .title = "Go",
    .how_to_capture = "GODEBUG=gctrace=1 ./app 2> gc.log",
    .how_to_get_heap = "For Go, import net/http/pprof, save /debug/pprof/heap?gc=1 twice, minutes apart, and "
                       "give both files to `vmscope heap`; or use `go test -memprofile FILE`.",
    .readers = readers,
    VMS_TABLES_OF(go),
    .knobs = vms_go_knobs,
};
