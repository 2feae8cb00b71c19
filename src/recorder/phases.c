/* phases.c - the stack of open phases, and workers' time.
 *
 * Every instant of a pause is charged to one phase only, the innermost. Inclusive times are added up the
 * declared tree when the pause ends. So however phases are misused, nothing counts twice, no child outlasts
 * its parent, and the phases never add up to more than the pause.
 */
#include "state.h"

#define COLD __attribute__((cold, noinline))

/* Stamps are CLOCK_MONOTONIC's, which never leaps, though a faulty hypervisor can step it back a little. */
void vms_rec_phases_settle(struct vms_recorder *rec) {
    int64_t last_ns = (int64_t)rec->reading, *self_ns = rec->self_ns;
    for (const struct stamp *stamp = rec->stamps, *end = rec->next_stamp; stamp < end; stamp++) {
        int64_t ns = timespec_ns(&stamp->time);
        if (__builtin_expect(ns < last_ns, 0)) {
            misuse(rec, VMS_REC_CLOCK_STEPPED);
            continue;
        }
        self_ns[stamp->phase] += ns - last_ns;
        last_ns = ns;
    }
    rec->now_ns += last_ns - (int64_t)rec->reading;
    rec->reading = (uint64_t)last_ns;
    rec->next_stamp = rec->stamps;
}

static __attribute__((noinline)) void leave_at_once(struct vms_recorder *rec, int phase) {
    if (rec->next_stamp != rec->stamps)
        vms_rec_phases_settle(rec);
    charge(rec, phase, clock_read(&rec->clock));
}

/* Notes that `phase` has been the innermost until now. clock_gettime waits for every instruction before it,
 * so arithmetic on each reading made a pair cost 1.16 times two bare readings; in batches it overlaps. */
ALWAYS_INLINE void leave(struct vms_recorder *rec, int phase) {
    if (rec->next_stamp == rec->stamps_end) {
        leave_at_once(rec, phase);
        return;
    }
    struct stamp *stamp = rec->next_stamp++;
    stamp->phase = phase;
    clock_gettime(CLOCK_MONOTONIC, &stamp->time);
}

static COLD void refuse(struct vms_recorder *rec, int phase) {
    misuse(rec, (size_t)phase >= rec->config.phase_count ? VMS_REC_BAD_ARGUMENT
                : !rec->level_count                      ? VMS_REC_OUT_OF_TURN
                                                         : VMS_REC_UNBALANCED_PHASE);
}

/* A collection inside another may start again from the top of the tree. */
static COLD void check_stray(struct vms_recorder *rec, int phase, unsigned depth) {
    if (rec->phases[phase].parent != VMS_REC_NO_PHASE || depth != rec->floor)
        misuse(rec, VMS_REC_MISPLACED_PHASE);
}

void vms_rec_begin_phase(struct vms_recorder *rec, int phase) {
    if (!rec)
        return;
    if ((unsigned)phase >= rec->usable_phases || rec->depth == MAX_OPEN_PHASES) {
        refuse(rec, phase);
        return;
    }
    int outer = rec->innermost;
    if (rec->phases[phase].parent != outer)
        check_stray(rec, phase, rec->depth);
    tally_mark(&rec->pause, phase);
    rec->outer[rec->depth++] = outer;
    rec->innermost = phase;
    leave(rec, outer);
}

/* The phase is not the innermost. If it is open in this level, those inside it end with it. */
static COLD void end_with_care(struct vms_recorder *rec, int phase) {
    if ((unsigned)phase < rec->usable_phases) {
        for (unsigned depth = rec->depth; depth-- > rec->floor + 1;) {
            if (rec->outer[depth] != phase)
                continue;
            advance(rec);
            vms_rec_phases_unwind(rec, depth);
            rec->innermost = rec->outer[--rec->depth];
            return;
        }
    }
    refuse(rec, phase);
}

void vms_rec_end_phase(struct vms_recorder *rec, int phase) {
    if (!rec)
        return;
    if (phase != rec->innermost || rec->depth == rec->floor) {
        end_with_care(rec, phase);
        return;
    }
    rec->innermost = rec->outer[--rec->depth];
    leave(rec, phase);
}

void vms_rec_next_phase(struct vms_recorder *rec, int phase) {
    if (!rec)
        return;
    if ((unsigned)phase >= rec->usable_phases || rec->depth == rec->floor) {
        vms_rec_begin_phase(rec, phase);
        return;
    }
    int ended = rec->innermost;
    if (rec->phases[phase].parent != rec->outer[rec->depth - 1])
        check_stray(rec, phase, rec->depth - 1);
    tally_mark(&rec->pause, phase);
    rec->innermost = phase;
    leave(rec, ended);
}

void vms_rec_phases_start(struct vms_recorder *rec) {
    rec->usable_phases = (unsigned)rec->config.phase_count;
    rec->self_ns[VMS_REC_NO_PHASE] = 0;
}

void vms_rec_phases_unwind(struct vms_recorder *rec, unsigned depth) {
    while (rec->depth > depth) {
        misuse(rec, VMS_REC_UNBALANCED_PHASE);
        rec->innermost = rec->outer[--rec->depth];
    }
}

void vms_rec_phases_discard(struct vms_recorder *rec) {
    vms_rec_phases_unwind(rec, 0);
    FOR_MARKED(phase, &rec->pause) {
        rec->self_ns[phase] = 0;
    }
}

static void collect_workers(struct vms_recorder *rec) {
    struct tally *pause = &rec->pause;
    for (int phase = 0; phase < (int)rec->config.phase_count; phase++) {
        struct phase *left = &rec->phases[phase];
        if (!atomic_load(&left->worker_ns))
            continue;
        int64_t ns = larger(atomic_exchange(&left->worker_ns, 0), 0);
        tally_mark(pause, phase);
        pause->phases[phase][VMS_REC_WORKERS] = ns;
        pause->phases[phase][VMS_REC_LONGEST_TASK] = atomic_exchange(&left->longest_task_ns, 0);
        pause->figures[VMS_REC_WORKER_NS] = sum_of(pause->figures[VMS_REC_WORKER_NS], ns);
    }
}

void vms_rec_phases_finish(struct vms_recorder *rec) {
    struct tally *pause = &rec->pause;
    rec->usable_phases = 0;
    FOR_MARKED(phase, pause) {
        int64_t ns = pause->phases[phase][VMS_REC_SELF] = rec->self_ns[phase];
        rec->self_ns[phase] = 0;
        for (int above = phase; above != VMS_REC_NO_PHASE; above = rec->phases[above].parent) {
            tally_mark(pause, above);
            pause->phases[above][VMS_REC_INCLUSIVE] += ns;
        }
    }
    if (atomic_load_explicit(&rec->workers_reported, memory_order_relaxed) &&
        atomic_exchange(&rec->workers_reported, false))
        collect_workers(rec);
}

/* None, if more of the pause lay outside every phase than in any one. */
int vms_rec_costliest_phase(const struct vms_recorder *rec) {
    int costliest = VMS_REC_NO_PHASE;
    int64_t most_ns = rec->self_ns[VMS_REC_NO_PHASE];
    FOR_MARKED(phase, &rec->pause) {
        if (rec->pause.phases[phase][VMS_REC_SELF] > most_ns) {
            most_ns = rec->pause.phases[phase][VMS_REC_SELF];
            costliest = phase;
        }
    }
    return costliest;
}

int64_t vms_rec_role_ns(const struct vms_recorder *rec, const struct tally *tally, unsigned role,
                        unsigned except) {
    int64_t ns = VMS_REC_ABSENT;
    FOR_MARKED(phase, tally) {
        if (rec->phases[phase].roles & role && !(rec->phases[phase].roles & except))
            ns = sum_of(ns, tally->phases[phase][VMS_REC_SELF]);
    }
    return ns;
}

void vms_rec_worker_time(struct vms_recorder *rec, int phase, int64_t ns) {
    if (!rec)
        return;
    if ((size_t)phase >= rec->config.phase_count || ns < 0) {
        misuse(rec, VMS_REC_BAD_ARGUMENT);
        return;
    }
    struct phase *left = &rec->phases[phase];
    int64_t longest_ns = atomic_load(&left->longest_task_ns);
    while (ns > longest_ns && !atomic_compare_exchange_weak(&left->longest_task_ns, &longest_ns, ns))
        continue;
    atomic_fetch_add(&left->worker_ns, ns);
    atomic_store(&rec->workers_reported, true);
}

int64_t vms_rec_clock_ns(const struct vms_recorder *rec) {
    return rec ? (int64_t)clock_read(&rec->clock) : VMS_REC_ABSENT;
}
