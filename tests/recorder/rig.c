#include "rig.h"

#include <stdlib.h>

static const struct vms_rec_phase phases[] = {
    [MARK] = {"Mark", VMS_REC_NO_PHASE, VMS_REC_MARK},    [ROOTS] = {"Roots", MARK, VMS_REC_ROOTS},
    [SWEEP] = {"Sweep", VMS_REC_NO_PHASE, VMS_REC_SWEEP}, [GRAY] = {"Gray", SWEEP, VMS_REC_GRAY},
    [FINALIZE] = {"Finalize", VMS_REC_NO_PHASE, 0},
};
static const struct vms_rec_reason reasons[] = {{"FULL", 0}, {"ASKED", VMS_REC_EXPLICIT}, {"STEP", 0}};
static const char *const counters[] = {"barriers"};

static int64_t clock_ns(void *rig) {
    return ((struct rig *)rig)->now_ns;
}

static int64_t heap_bytes(void *rig) {
    return ((struct rig *)rig)->heap_bytes;
}

static int64_t page_faults(void *rig) {
    return ((struct rig *)rig)->page_faults;
}

static void on_error(void *rig, const char *message) {
    add_to_buffer(&((struct rig *)rig)->errors, message, strlen(message));
    add_to_buffer(&((struct rig *)rig)->errors, "\n", 1);
}

struct vms_rec_config rig_config(struct rig *rig) {
    return (struct vms_rec_config){.size = sizeof(struct vms_rec_config),
                                   .name = "Rig",
                                   .version = "0.9",
                                   .phases = phases,
                                   .phase_count = VMS_COUNT(phases),
                                   .reasons = reasons,
                                   .reason_count = VMS_COUNT(reasons),
                                   .counters = counters,
                                   .counter_count = VMS_COUNT(counters),
                                   .variable = "",
                                   .context = rig,
                                   .clock_ns = clock_ns,
                                   .heap_bytes = heap_bytes,
                                   .page_faults = page_faults,
                                   .on_error = on_error};
}

struct vms_recorder *rig_start(struct rig *rig, const struct vms_rec_config *config) {
    struct vms_rec_config usual = rig_config(rig);
    rig->rec = vms_rec_create(config ? config : &usual);
    assert_non_null(rig->rec);
    assert_int_equal(vms_rec_add_writer(rig->rec, VMS_REC_LINES, add_to_buffer, &rig->lines), 0);
    return rig->rec;
}

void rig_stop(struct rig *rig) {
    vms_rec_destroy(rig->rec);
    rig->rec = NULL;
}

void rig_free(struct rig *rig) {
    rig_stop(rig);
    free(rig->lines.items);
    free(rig->errors.items);
}

void run_phase(struct rig *rig, int phase, int64_t ns) {
    vms_rec_begin_phase(rig->rec, phase);
    rig->now_ns += ns;
    vms_rec_end_phase(rig->rec, phase);
}

void run_slice(struct rig *rig, int64_t ns, enum vms_rec_outcome outcome) {
    vms_rec_begin_slice(rig->rec, FULL);
    rig->now_ns += ns;
    vms_rec_end_slice(rig->rec, outcome);
}

int64_t all_misuses(const struct vms_recorder *rec) {
    int64_t count = 0;
    for (int kind = 0; kind <= VMS_REC_OUTPUT_FAILED; kind++)
        count += vms_rec_misuses(rec, kind);
    return count;
}

int add_to_buffer(void *buffer, const char *bytes, size_t count) {
    assert_true(vms_buffer_add(buffer, (struct vms_span){bytes, count}));
    return 0;
}

const char *string_of(struct vms_buffer *buffer) {
    add_to_buffer(buffer, "", 1);
    buffer->count--;
    return buffer->items;
}
