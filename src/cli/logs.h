/* logs.h - reading a command's LOG operands, the same way for every command. */
#ifndef VMS_CLI_LOGS_H
#define VMS_CLI_LOGS_H

#include "analyse/analysis.h"
#include "analyse/jit/analysis.h"
#include "cli/command.h"
#include "read/load.h"
#include "read/originals.h"

enum vms_logs_flag {
    VMS_WITH_PHASES = 1,      /* Keep every event's phases. */
    VMS_WITHOUT_ANALYSIS = 2, /* The timeline is enough. */
    VMS_MAY_BE_EMPTY = 4,     /* No GC records is a success, with no streams and no message. */
    VMS_WITH_JIT = 8,         /* Read a JIT profile too, and be content with that alone. */
    VMS_FOR_TIME = 16,        /* Unless --goal says otherwise, the goal is time. */
    VMS_FOR_REPORT = 32,      /* Keep phases and the way back to lines, and be content with a heap alone. */
};

/* Must not be moved once read. */
struct vms_logs {
    struct vms_models models;
    struct vms_heap_analysis
        heap; /* Of the profiles and dumps among the inputs, if `analysis` points to it. */
    struct vms_analysis analysis;
    struct vms_jit_analysis jit; /* Its profile is NULL if there is none that is sound. */
    struct vms_originals originals;
};

/* Loads the paths, narrows them by VMS_LOG_OPTIONS, and analyses them. With no path it reads stdin, unless
 * that is a terminal. Progress, warnings and the reason for a failure go to stderr. Free `logs` either way.
 */
bool vms_logs_read(const struct vms_arguments *arguments, const char *const *paths, size_t count,
                   unsigned flags, struct vms_logs *logs);
void vms_logs_free(struct vms_logs *logs);

/* Whether a load that wanted a JIT profile found one, sound or not. */
static inline bool vms_has_jit(const struct vms_models *models) {
    return models->jit.engine || models->jit.fault.status;
}

/* False for stdin and pipes. */
bool vms_can_read_again(const char *const *paths, size_t count);

/* A load that ends sooner than this shows no progress. */
#define VMS_NO_PROGRESS_NS (500 * VMS_MS)

/* A load's `progress`. The context is an int64_t: when, by vms_monotonic_ns, it is next to be shown. */
void vms_show_reading(void *context, int64_t done_bytes, int64_t total_bytes);

/* The first few of a model's warnings, of which `kept` are in words, and how many more there are. */
void vms_show_warnings(const char *const *warnings, size_t kept, int64_t count);

struct vms_field_names vms_logs_fields(const struct vms_arguments *arguments);

/* Applies --stream, --since and --until to a settled timeline. Fails with VMS_ERR_USAGE if they are
 * malformed or leave nothing. */
bool vms_logs_narrow(const struct vms_arguments *arguments, struct vms_timeline *timeline,
                     struct vms_error *err);

/* Sets `goal` from --goal, if that was given. Fails with VMS_ERR_USAGE if it is malformed. */
bool vms_logs_goal(const struct vms_arguments *arguments, struct vms_goal *goal, struct vms_error *err);

/* Says on stderr that the paths hold no GC records, and how to capture some. */
void vms_logs_complain_of_no_records(const struct vms_models *models, const char *const *paths, size_t count);

#endif
