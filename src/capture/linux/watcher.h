/* watcher.h - looks at the command's processes while vmscope waits for it, within a fixed share of one core.
 */
#ifndef VMS_CAPTURE_LINUX_WATCHER_H
#define VMS_CAPTURE_LINUX_WATCHER_H

#include "base/names.h"
#include "timeline/run_limits.h"

#include <stdbool.h>

struct vms_watcher;

/* Call it before the command starts. NULL if it cannot be set up. With `saves_as_it_goes`, the logs' folder
 * has what was seen so far even if vmscope is killed. */
struct vms_watcher *vms_watcher_open(const char *capture_folder, const char *logs_folder,
                                     bool saves_as_it_goes);

/* Works until a signal is pending or, if `briefly`, until its next look. All signals must be blocked. With
 * NULL it returns at once. */
void vms_watcher_work(struct vms_watcher *watcher, bool briefly);

/* Which of the limits on CPU time and memory the processes have been seen to pass. It may be NULL. */
enum vms_cut vms_watcher_check(const struct vms_watcher *watcher, const struct vms_run_limits *limits);

/* Takes a last look, saves, and frees the watcher, which may be NULL. Adds the names of the logs whose
 * processes are still running to `open_logs`. A failure to save sets errno. */
bool vms_watcher_close(struct vms_watcher *watcher, struct vms_names *open_logs);

#endif
