/* create.c - checking a configuration, and laying a recorder out in one block of memory. */
#include "state.h"

#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_PHASE_DEPTH = 16,
    MAX_REASONS = 1024,
    MAX_COUNTERS = 64,
    MAX_WINDOWS = 16,
    MAX_LISTED = 65536 /* Slices, or sweep groups. */
};

#define MAX_WINDOW_NS (86400 * NS_PER_SECOND)

/* Where version 1.0's configuration ends. Later members are zero for a caller built before them. */
#define FIRST_CONFIG_SIZE (offsetof(struct vms_rec_config, on_error) + sizeof(void (*)(void)))

static const char *check_phases(const struct vms_rec_config *config) {
    if (config->phase_count > MAX_PHASES || (config->phase_count && !config->phases))
        return "phases must be a table of at most 1024";
    for (int i = 0; i < (int)config->phase_count; i++) {
        const struct vms_rec_phase *phase = &config->phases[i];
        if (!phase->name || !*phase->name)
            return "every phase needs a name";
        if (phase->parent < VMS_REC_NO_PHASE || phase->parent >= i)
            return "a phase's parent must come before it, or be VMS_REC_NO_PHASE";
        int depth = 0;
        for (int above = i; above != VMS_REC_NO_PHASE; above = config->phases[above].parent)
            depth++;
        if (depth > MAX_PHASE_DEPTH)
            return "phases may be at most 16 deep";
    }
    return NULL;
}

static const char *check(const struct vms_rec_config *config) {
    if (config->reason_count > MAX_REASONS || (config->reason_count && !config->reasons))
        return "reasons must be a table of at most 1024";
    for (size_t i = 0; i < config->reason_count; i++)
        if (!config->reasons[i].name)
            return "every reason needs a name";
    if (config->counter_count > MAX_COUNTERS || (config->counter_count && !config->counters))
        return "counters must be a table of at most 64";
    for (size_t i = 0; i < config->counter_count; i++)
        if (!config->counters[i])
            return "every counter needs a name";
    if (config->mmu_window_count > MAX_WINDOWS || !config->mmu_windows_ns)
        return "mmu_windows_ns must be a table of at most 16";
    for (size_t i = 0; i < config->mmu_window_count; i++)
        if (config->mmu_windows_ns[i] <= 0 || config->mmu_windows_ns[i] > MAX_WINDOW_NS)
            return "an MMU window must be from a nanosecond to a day";
    if (config->max_slices < 2 || config->max_slices > MAX_LISTED || config->max_sccs > MAX_LISTED)
        return "max_slices must be from 2 to 65536, and max_sccs at most 65536";
    return check_phases(config);
}

/* Copies the caller's configuration, of whatever version, and fills in defaults. NULL, or what is wrong. */
static const char *adopt(struct vms_rec_config *config, const struct vms_rec_config *given) {
    static const int64_t windows_ns[] = {20 * NS_PER_MS, 50 * NS_PER_MS, 100 * NS_PER_MS, NS_PER_SECOND};
    memset(config, 0, sizeof *config);
    if (!given || given->size < FIRST_CONFIG_SIZE)
        return "size must be sizeof(struct vms_rec_config)";
    memcpy(config, given, given->size < sizeof *config ? given->size : sizeof *config);
    for (size_t i = sizeof *config; i < given->size; i++)
        if (((const char *)given)[i])
            return "it sets members that are newer than this library, " VMS_RECORDER_VERSION;

    if (!config->mmu_window_count) {
        config->mmu_windows_ns = windows_ns;
        config->mmu_window_count = sizeof windows_ns / sizeof *windows_ns;
    }
    config->max_slices = config->max_slices ? config->max_slices : 256;
    config->max_sccs = config->max_sccs ? config->max_sccs : 1024;
    config->variable = config->variable ? config->variable : "VMSCOPE_RECORD";
    return check(config);
}

/* Where each part lies, from the start of the block. */
struct layout {
    size_t phases, self_ns, tallies, slices, slice_phases, sccs, counters, reasons, mmus, names, buffers;
    size_t buffer_bytes, size;
};

static size_t place(struct layout *layout, size_t count, size_t item_size) {
    size_t at = layout->size;
    layout->size += (count * item_size + alignof(max_align_t) - 1) & -alignof(max_align_t);
    return at;
}

static struct layout lay_out(const struct vms_rec_config *config) {
    size_t phases = config->phase_count;
    /* Room for a line with every phase, so that processes sharing a file never split one. */
    struct layout layout = {.buffer_bytes = 16384 + 256 * phases};
    place(&layout, 1, sizeof(struct vms_recorder));
    layout.phases = place(&layout, phases, sizeof(struct phase));
    layout.self_ns = place(&layout, phases + 1, sizeof(int64_t));
    layout.tallies = place(&layout, 4 * phases, sizeof(int64_t[MEASURES]));
    layout.counters = place(&layout, VMS_REC_FIRST_COUNTER + config->counter_count, sizeof(struct counter));
    layout.reasons = place(&layout, config->reason_count, sizeof(struct vms_rec_reason));
    layout.names = place(&layout, 2 + phases + config->reason_count + config->counter_count, NAME_BYTES);
    layout.mmus = place(&layout, config->mmu_window_count, sizeof(struct mmu));
    layout.slices = place(&layout, config->max_slices, sizeof(struct slice));
    layout.slice_phases = place(&layout, config->max_slices * phases, sizeof(int64_t));
    layout.sccs = place(&layout, config->max_sccs, sizeof(int64_t));
    layout.buffers = place(&layout, MAX_OUTPUTS, layout.buffer_bytes);
    return layout;
}

static void *part(struct vms_recorder *rec, size_t offset) {
    return (char *)rec + offset;
}

static void point_at_parts(struct vms_recorder *rec, const struct layout *layout) {
    size_t phases = rec->config.phase_count;
    rec->phases = part(rec, layout->phases);
    rec->self_ns = (int64_t *)part(rec, layout->self_ns) + 1;
    rec->counters = part(rec, layout->counters);
    rec->mmus = part(rec, layout->mmus);
    rec->scc_ns = part(rec, layout->sccs);
    rec->slices = part(rec, layout->slices);
    for (size_t i = 0; i < rec->config.max_slices; i++)
        rec->slices[i].phase_ns = (int64_t *)part(rec, layout->slice_phases) + i * phases;

    struct tally *tallies[] = {&rec->pause, &rec->cycle, &rec->nursery, &rec->lifetime};
    for (size_t i = 0; i < 4; i++) {
        tallies[i]->phases = part(rec, layout->tallies + i * phases * sizeof(int64_t[MEASURES]));
        tallies[i]->words = (unsigned)(phases + 63) / 64;
        vms_rec_tally_clear(tallies[i]);
    }
    for (size_t i = 0; i < MAX_OUTPUTS; i++)
        rec->outputs[i].text = (struct text){.bytes = part(rec, layout->buffers + i * layout->buffer_bytes),
                                             .capacity = layout->buffer_bytes};
}

static const char *keep_name(char **names, const char *name) {
    if (!name)
        return NULL;
    char *kept = *names;
    vms_rec_copy_name(kept, NAME_BYTES, name);
    *names += NAME_BYTES;
    return kept;
}

static void copy_phases(struct vms_recorder *rec, char **names) {
    int count = (int)rec->config.phase_count;
    for (int i = 0; i < count; i++) {
        const struct vms_rec_phase *given = &rec->config.phases[i];
        struct phase *phase = &rec->phases[i];
        phase->name = keep_name(names, given->name);
        phase->parent = given->parent;
        phase->roles = given->roles | (given->parent >= 0 ? rec->phases[given->parent].roles : 0);
        phase->first_child = VMS_REC_NO_PHASE;
    }
    int first_root = VMS_REC_NO_PHASE;
    for (int i = count - 1; i >= 0; i--) {
        int parent = rec->phases[i].parent;
        int *first = parent >= 0 ? &rec->phases[parent].first_child : &first_root;
        rec->phases[i].next_sibling = *first;
        *first = i;
    }
}

static void copy_tables(struct vms_recorder *rec, const struct layout *layout) {
    struct vms_rec_config *config = &rec->config;
    char *names = part(rec, layout->names);
    config->name = keep_name(&names, config->name);
    config->version = keep_name(&names, config->version);
    copy_phases(rec, &names);

    struct vms_rec_reason *reasons = part(rec, layout->reasons);
    for (size_t i = 0; i < config->reason_count; i++)
        reasons[i] =
            (struct vms_rec_reason){keep_name(&names, config->reasons[i].name), config->reasons[i].tags};
    config->reasons = reasons;

    rec->counter_count = VMS_REC_FIRST_COUNTER + config->counter_count;
    rec->counters[VMS_REC_CHUNKS_ADDED].name = "chunks_added";
    rec->counters[VMS_REC_CHUNKS_REMOVED].name = "chunks_removed";
    for (size_t i = 0; i < config->counter_count; i++)
        rec->counters[VMS_REC_FIRST_COUNTER + i].name = keep_name(&names, config->counters[i]);
    for (size_t i = 0; i < config->mmu_window_count; i++)
        rec->mmus[i].window_ns = config->mmu_windows_ns[i];
    config->phases = NULL;
    config->counters = NULL;
    config->mmu_windows_ns = NULL;
}

static void start_clock(struct vms_recorder *rec) {
    const struct vms_rec_config *config = &rec->config;
    rec->clock = (struct clock){.callers = config->clock_ns, .context = config->context};
    if (config->options & VMS_REC_CYCLE_COUNTER && !config->clock_ns)
        rec->clock.tick_scale = vms_rec_calibrate_counter();
    rec->next_stamp = rec->stamps;
    rec->stamps_end = rec->stamps + (rec->clock.callers || rec->clock.tick_scale ? 0 : MAX_STAMPS);
    rec->wall_origin_ns = larger(system_ns(CLOCK_REALTIME), 0);
    rec->reading = clock_read(&rec->clock);
    rec->timestamp_origin_ns = config->clock_ns ? rec->reading : (uint64_t)rec->wall_origin_ns;
}

void vms_rec_start_lifetime(struct vms_recorder *rec, int64_t start_ns) {
    rec->pid = getpid();
    /* With no global to count recorders, the instant and the address tell them apart. */
    rec->id = (int64_t)(((uint64_t)system_ns(CLOCK_MONOTONIC) ^ (uintptr_t)rec >> 4) % 1000000000);
    vms_rec_tally_clear(&rec->lifetime);
    rec->lifetime.figures[VMS_REC_START_NS] = start_ns;
    rec->lifetime.figures[VMS_REC_CYCLES] = rec->lifetime.figures[VMS_REC_NURSERIES] = 0;
    memset(&rec->histogram, 0, sizeof rec->histogram);
    for (size_t i = 0; i < rec->config.mmu_window_count; i++)
        vms_rec_mmu_start(&rec->mmus[i], rec->mmus[i].window_ns);
    for (size_t i = 0; i < rec->counter_count; i++)
        rec->counters[i].total = rec->counters[i].before_cycle = 0;
    for (size_t i = 0; i < MISUSES; i++)
        rec->misuses[i] = 0;
}

size_t vms_rec_memory_needed(const struct vms_rec_config *given) {
    struct vms_rec_config config;
    return adopt(&config, given) ? 0 : lay_out(&config).size;
}

/* Zeroed, or NULL after a report. */
static struct vms_recorder *obtain(const struct vms_rec_config *config, size_t size) {
    if (!config->memory) {
        struct vms_recorder *rec = calloc(1, size);
        if (!rec)
            vms_rec_report(config, "cannot make a recorder", NULL, ENOMEM);
        return rec;
    }
    if (config->memory_bytes >= size && (uintptr_t)config->memory % alignof(struct vms_recorder) == 0)
        return memset(config->memory, 0, size);
    vms_rec_report(config, "bad configuration:", "memory is misaligned, or less than vms_rec_memory_needed",
                   0);
    return NULL;
}

struct vms_recorder *vms_rec_create(const struct vms_rec_config *given) {
    struct vms_rec_config config;
    const char *problem = adopt(&config, given);
    if (problem) {
        vms_rec_report(&config, "bad configuration:", problem, 0);
        return NULL;
    }
    struct layout layout = lay_out(&config);
    struct vms_recorder *rec = obtain(&config, layout.size);
    if (!rec)
        return NULL;

    rec->config = config;
    point_at_parts(rec, &layout);
    copy_tables(rec, &layout);
    rec->innermost = VMS_REC_NO_PHASE;
    vms_rec_set_budget(rec, VMS_REC_ABSENT);
    vms_rec_set_zones(rec, VMS_REC_ABSENT, VMS_REC_ABSENT, VMS_REC_ABSENT, VMS_REC_ABSENT);
    start_clock(rec);
    vms_rec_start_lifetime(rec, 0);
    vms_rec_output_from_environment(rec);
    return rec;
}

void vms_rec_destroy(struct vms_recorder *rec) {
    if (!rec)
        return;
    rec->in_callback = true; /* The collector may be half gone. */
    rec->config.heap_bytes = NULL;
    vms_rec_close_all(rec);
    vms_rec_output_close(rec);
    if (!rec->config.memory)
        free(rec);
}

void vms_rec_destroy_early(struct vms_recorder *rec, const char *why) {
    if (rec)
        vms_rec_copy_name(rec->why_early, sizeof rec->why_early,
                          why && *why ? why : "Recording ended early.");
    vms_rec_destroy(rec);
}
