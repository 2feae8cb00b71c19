/* switches.h - choosing among a runtime's switches for one process, and filling in their values.
 *
 * Shared with the helpers, and called inside other programs' getenv: nothing here allocates.
 */
#ifndef VMS_CAPTURE_SWITCHES_H
#define VMS_CAPTURE_SWITCHES_H

#include "base/span.h"
#include "read/run/format.h"
#include "timeline/switch.h"

/* Names a private folder that holds the links `logs` and `helpers`. The first goes when the run ends. */
#define VMS_CAPTURE_VARIABLE "VMSCOPE_CAPTURE"

/* Room for a path under that folder, whose own length is bounded. */
enum {
    VMS_CAPTURE_FOLDER_MAX = 200,
    VMS_CAPTURE_PATH_MAX = 300
};

/* Every runtime's switches, then NULL, for helpers that do not link the readers. The build writes the list.
 */
extern const struct vms_switch *const vms_switch_tables[];

/* What a process was started with. */
struct vms_started_with {
    const char *executable; /* Its path. These two may be NULL together. */
    char *const *arguments;
    char *const *environment;
};

/* The variable's value, or NULL. */
const char *vms_variable(char *const *environment, const char *name);

/* What parts the options in one variable or argument. */
#define VMS_BEFORE_OPTION " \t\n,=\"'"

/* What follows `option`, less any last *, if the text starts with it; or NULL. Runtimes take _ for -. */
const char *vms_after_option(const char *text, const char *option);

/* The first row after `row`'s alternatives. */
const struct vms_switch *vms_switch_after(const struct vms_switch *row);

/* The first of `row`'s alternatives that applies, or NULL. Symbols are those of the calling process. */
const struct vms_switch *vms_switch_choose(const struct vms_switch *row,
                                           const struct vms_started_with *process);

struct vms_capture_path {
    char text[VMS_CAPTURE_PATH_MAX];
};
struct vms_capture_path vms_logs_folder(const char *capture_folder);
struct vms_capture_path vms_log_path(const char *capture_folder, const struct vms_switch *row, long pid);
struct vms_capture_path vms_helper_path(const char *capture_folder, const char *name);

/* Says why a process's log could not be turned on, as the text of a symbolic link. The first reason stays. */
void vms_leave_alone(const char *capture_folder, const char *why);
struct vms_capture_path vms_left_alone_mark(const char *capture_folder);

/* Says that a log could not be written in full: see VMS_LOST_SUFFIX. */
void vms_mark_lost(const struct vms_capture_path *log);

/* Writes the setting's value for the calling process, after the user's `own` (may be NULL) where it adds to
 * that. Returns the whole length, as snprintf does. */
size_t vms_setting_value(const struct vms_switch *row, const struct vms_switch_setting *setting,
                         const char *own, const char *capture_folder, const char *copy, char *into,
                         size_t size);

/*     VMS_EACH_SETTING(setting, row) use(setting); */
#define VMS_EACH_SETTING(setting, row)                                                                       \
    for (const struct vms_switch_setting *(setting) = (row)->settings;                                       \
         (setting) < (row)->settings + VMS_COUNT((row)->settings) && (setting)->means; (setting)++)

#endif
