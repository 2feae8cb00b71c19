/* rig.h - a recorder whose clock, heap and faults a test sets, and whose output it can read. */
#ifndef VMS_TESTS_RIG_H
#define VMS_TESTS_RIG_H

#include "support.h"
#include "vmscope/recorder.h"

enum {
    MARK,
    ROOTS,
    SWEEP,
    GRAY,
    FINALIZE
};
enum {
    FULL,
    ASKED,
    STEP
};
enum {
    BARRIERS = VMS_REC_FIRST_COUNTER
};

struct rig {
    struct vms_recorder *rec;
    int64_t now_ns, heap_bytes, page_faults;
    struct vms_buffer lines, errors;
};

/* The phases and reasons above, the rig's clock and heap, and no variable. Change it, then rig_start. */
struct vms_rec_config rig_config(struct rig *rig);

/* Makes the recorder, with its JSON lines going to rig->lines. NULL stands for rig_config's. */
struct vms_recorder *rig_start(struct rig *rig, const struct vms_rec_config *config);

/* Destroys the recorder, and leaves its output to be read. */
void rig_stop(struct rig *rig);
void rig_free(struct rig *rig);

/* A phase, or a slice with no phases, that lasts so long. */
void run_phase(struct rig *rig, int phase, int64_t ns);
void run_slice(struct rig *rig, int64_t ns, enum vms_rec_outcome outcome);

int64_t all_misuses(const struct vms_recorder *rec);

/* A vms_rec_writer that adds to a vms_buffer; and that buffer as a C string. */
int add_to_buffer(void *buffer, const char *bytes, size_t count);
const char *string_of(struct vms_buffer *buffer);

#define assert_holds(text, part)                                                                             \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            fail_msg("no %s in:\n%s", part, text);                                                           \
    } while (0)

#endif
