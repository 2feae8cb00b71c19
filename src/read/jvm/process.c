#include "read/jvm/process.h"

#include "read/processes.h"

/* Threads stamp a line before they queue to write it, so stamps can step back a little. */
#define CLOCK_SLACK_NS VMS_SECOND

void vms_jvm_start(struct vms_jvm *jvm, int64_t pid) {
    jvm->stream = vms_process_stream(jvm->out, pid);
    jvm->collector = &vms_jvm_unknown;
    jvm->now_ns = jvm->last_pause_end_ns = VMS_ABSENT;
    jvm->last_pause_id = jvm->cycles.closed_id = jvm->last_used_bytes = VMS_ABSENT;
    jvm->highest_pause_id = -1;
    if (jvm->stream)
        jvm->stream->gaps |= VMS_LACKS_STOPS;
}

void vms_jvm_finish(struct vms_jvm *jvm) {
    vms_jvm_release_inner(jvm);
    for (size_t i = 0; i < VMS_COUNT(jvm->cycles.slots); i++) {
        vms_jvm_close_cycle(jvm, &jvm->cycles.slots[i]);
        vms_jvm_free_phases(&jvm->cycles.slots[i].phases);
    }
    vms_jvm_free_phases(&jvm->phases);
    vms_jvm_free_phases(&jvm->inner_phases);
    *jvm = (struct vms_jvm){.out = jvm->out};
}

void vms_jvm_skip_gap(struct vms_jvm *jvm) {
    vms_jvm_release_inner(jvm);
    for (size_t i = 0; i < VMS_COUNT(jvm->cycles.slots); i++)
        vms_jvm_close_cycle(jvm, &jvm->cycles.slots[i]);
    jvm->cycles.floor = (struct vms_jvm_floor){.bytes = VMS_ABSENT};
    jvm->last_used_bytes = VMS_ABSENT;
    jvm->unclaimed.first = 0;
    jvm->next_flags |= VMS_AFTER_GAP;
    vms_sink_note(jvm->out, jvm->stream,
                  "Some collections are missing from this log, so its totals and share of time are too low.");
}

int64_t vms_jvm_time(struct vms_jvm *jvm, int64_t uptime_ns, struct vms_stamp wall) {
    if (wall.kind && !jvm->wall_zero.kind) {
        jvm->wall_zero = wall;
        jvm->wall_zero.ns -= vms_or(uptime_ns, vms_or(jvm->now_ns, 0));
        if (jvm->stream)
            jvm->stream->wall_origin = jvm->wall_zero;
    }
    int64_t since_zero;
    if (vms_known(uptime_ns))
        jvm->now_ns = uptime_ns;
    else if (wall.kind && !__builtin_sub_overflow(wall.ns, jvm->wall_zero.ns, &since_zero) &&
             since_zero > -VMS_SCALED_MAX && since_zero < VMS_SCALED_MAX)
        jvm->now_ns = since_zero;
    return jvm->now_ns;
}

void vms_jvm_allow_for_step(struct vms_jvm *jvm, struct vms_stamp wall, struct vms_place place) {
    if (!wall.kind || !jvm->wall_zero.kind || !vms_known(jvm->now_ns))
        return;
    double step_ns = (double)jvm->now_ns + (double)jvm->wall_zero.ns - (double)wall.ns;
    if (step_ns <= (double)CLOCK_SLACK_NS || step_ns > (double)VMS_SCALED_MAX)
        return;
    jvm->wall_zero.ns = wall.ns - jvm->now_ns;
    vms_sink_warn(jvm->out, place,
                  "the wall clock steps back by about %s; later times are shown as if it had not. "
                  "Add the uptime decorator to -Xlog for a clock that cannot step",
                  vms_format_duration((int64_t)step_ns).text);
}

void vms_jvm_cover_now(struct vms_jvm *jvm) {
    struct vms_stream *stream = jvm->stream;
    if (!stream || !vms_known(jvm->now_ns))
        return;
    stream->covered_from_ns = vms_min(vms_or(stream->covered_from_ns, jvm->now_ns), jvm->now_ns);
    stream->covered_until_ns = vms_max(stream->covered_until_ns, jvm->now_ns);
}

bool vms_jvm_clock_restarted(const struct vms_jvm *jvm, int64_t uptime_ns, struct vms_stamp wall) {
    if (!vms_known(uptime_ns) || !vms_known(jvm->last_pause_end_ns))
        return false;
    bool behind = uptime_ns < jvm->last_pause_end_ns - CLOCK_SLACK_NS;
    if (!behind || !wall.kind || !jvm->wall_zero.kind)
        return behind;
    /* `cat gc.log*` puts the pieces of one run out of order; their dates still agree on when it began. */
    double drift_ns = (double)wall.ns - (double)uptime_ns - (double)jvm->wall_zero.ns;
    return drift_ns > (double)CLOCK_SLACK_NS || drift_ns < -(double)CLOCK_SLACK_NS;
}

void vms_jvm_take_step(struct vms_jvm *jvm, const struct vms_jvm_step *step) {
    vms_jvm_infer_collector(jvm, step->message.text);
    if (jvm->collector->take_step(jvm, step) || !step->is_pause)
        return;
    vms_sink_warn(jvm->out, step->place, "\"%.*s\" is a new kind of pause; counted as \"other\"",
                  (int)vms_min((int64_t)step->message.text.len, 60), step->message.text.at);
    struct vms_record record;
    vms_jvm_begin_pause(jvm, step, VMS_OTHER, &record);
    struct vms_jvm_cycle *cycle = vms_jvm_find_cycle(jvm, step->message.id);
    if (cycle || (vms_known(step->message.id) && step->message.id == jvm->last_pause_id))
        record.event.type = VMS_PAUSE;
    record.event.cycle = cycle ? cycle->record.event.cycle : 0;
    vms_jvm_name_pause(jvm, step->message.text, &record);
    vms_jvm_emit_pause(jvm, &record);
}

bool vms_jvm_begin_outer_pause(struct vms_jvm *jvm, const struct vms_jvm_step *step, enum vms_kind kind,
                               struct vms_record *record) {
    /* The outer pause took its id first, and ends last. */
    bool holds_inner = jvm->has_inner && vms_known(step->message.id) &&
                       step->message.id < vms_record_get(&jvm->inner, VMS_ID) &&
                       step->duration_ns >= jvm->inner.event.duration_ns;
    if (!holds_inner)
        vms_jvm_release_inner(jvm);

    vms_record_init(record, VMS_PAUSE_AND_COLLECTION, kind, step->place, step->arrival);
    record->event.start_ns = step->start_ns;
    record->event.duration_ns = step->duration_ns;
    record->event.flags = jvm->details.event.flags;
    record->event.known = jvm->details.event.known;
    for (uint64_t left = record->event.known; left; left &= left - 1)
        record->facts[__builtin_ctzll(left)] = jvm->details.facts[__builtin_ctzll(left)];
    jvm->details.event.known = jvm->details.event.flags = 0;

    if (vms_known(step->message.id))
        vms_record_set(record, VMS_ID, step->message.id);
    vms_record_set(record, VMS_HEAP_BEFORE, step->heap.before);
    vms_record_set(record, VMS_HEAP_AFTER, step->heap.after);
    vms_record_set(record, VMS_COMMITTED_AFTER, step->heap.capacity);
    return holds_inner;
}

void vms_jvm_begin_pause(struct vms_jvm *jvm, const struct vms_jvm_step *step, enum vms_kind kind,
                         struct vms_record *record) {
    if (vms_jvm_begin_outer_pause(jvm, step, kind, record))
        vms_jvm_emit_inner(jvm);
}

/* JDK 8 prints the old generation only when it collects it. */
static void derive_old(struct vms_record *record, enum vms_fact old, enum vms_fact heap,
                       enum vms_fact young) {
    if (!vms_has(&record->event, old) && vms_has(&record->event, heap) && vms_has(&record->event, young))
        vms_record_set(record, old, vms_max(record->facts[heap] - record->facts[young], 0));
}

static void complete(struct vms_jvm *jvm, struct vms_jvm_phases *phases, struct vms_record *record) {
    const struct vms_event *event = &record->event;
    derive_old(record, VMS_JVM_OLD_BEFORE, VMS_HEAP_BEFORE, VMS_YOUNG_BEFORE);
    derive_old(record, VMS_OLD_AFTER, VMS_HEAP_AFTER, VMS_YOUNG_AFTER);
    if (event->kind == VMS_YOUNG && vms_has(event, VMS_JVM_OLD_BEFORE) && vms_has(event, VMS_OLD_AFTER)) {
        vms_record_set(record, VMS_PROMOTED,
                       vms_max(record->facts[VMS_OLD_AFTER] - record->facts[VMS_JVM_OLD_BEFORE], 0));
        vms_record_set(record, VMS_SURVIVED, vms_record_get(record, VMS_YOUNG_AFTER));
    }
    if (event->flags & VMS_EVACUATION_FAILED && jvm->collector != &vms_jvm_g1)
        derive_old(record, VMS_OLD_CAPACITY, VMS_COMMITTED_AFTER, VMS_YOUNG_CAPACITY);
    if (event->kind == VMS_FULL)
        vms_jvm_sum_full_phases(phases, record);
    vms_jvm_attach_phases(phases, jvm->out, jvm->stream, record);
}

/* Keeps what the lines after a pause need, to say how long the program really stood still. */
static void await_stop(struct vms_jvm *jvm, const struct vms_record *record) {
    const struct vms_event *event = &record->event;
    if (!jvm->unclaimed.first)
        jvm->unclaimed = (struct vms_jvm_pauses){.first = jvm->last_pause, .start_ns = event->start_ns};
    jvm->unclaimed.paused_ns = vms_add(jvm->unclaimed.paused_ns, event->duration_ns);
    jvm->unclaimed.beyond_ns = vms_add(jvm->unclaimed.beyond_ns, vms_record_get(record, VMS_BEYOND_NS));
    if (vms_known(event->start_ns) && event->start_ns - VMS_JVM_REAL_SLACK_NS > jvm->last_pause_end_ns)
        jvm->untimed_ns = 0;
    jvm->untimed_ns = vms_has(event, VMS_REAL_NS) ? 0 : vms_add(jvm->untimed_ns, event->duration_ns);
}

static vms_serial emit_completed(struct vms_jvm *jvm, struct vms_record *record) {
    jvm->last_pause = vms_jvm_emit(jvm, record);
    jvm->last_pause_id = vms_record_get(record, VMS_ID);
    jvm->highest_pause_id = vms_max(jvm->highest_pause_id, jvm->last_pause_id);
    await_stop(jvm, record);
    jvm->last_pause_end_ns = vms_end_ns(&record->event);
    if (jvm->stream)
        jvm->stream->gaps &= ~(unsigned)VMS_LACKS_PAUSES;
    return jvm->last_pause;
}

vms_serial vms_jvm_emit_pause(struct vms_jvm *jvm, struct vms_record *record) {
    complete(jvm, &jvm->phases, record);
    return emit_completed(jvm, record);
}

static void swap_phases(struct vms_jvm *jvm) {
    struct vms_jvm_phases phases = jvm->phases;
    jvm->phases = jvm->inner_phases;
    jvm->inner_phases = phases;
}

void vms_jvm_hold_inner(struct vms_jvm *jvm, struct vms_record *record) {
    jvm->has_inner = true;
    jvm->inner = *record;
    swap_phases(jvm);
}

void vms_jvm_emit_inner(struct vms_jvm *jvm) {
    struct vms_record *inner = &jvm->inner;
    jvm->has_inner = false;
    jvm->highest_pause_id = vms_max(jvm->highest_pause_id, vms_record_get(inner, VMS_ID));
    if (jvm->phases.nodes.count == 0)
        swap_phases(jvm);
    vms_jvm_clear_phases(&jvm->inner_phases);
    /* The outer pause gives the same change in the heap, and it must not count twice. */
    vms_record_set(inner, VMS_HEAP_BEFORE, VMS_ABSENT);
    vms_record_set(inner, VMS_HEAP_AFTER, VMS_ABSENT);
    vms_record_set(inner, VMS_BEYOND_NS, VMS_ABSENT);
    inner->event.type = VMS_COLLECTION;
    complete(jvm, &jvm->inner_phases, inner);
    vms_jvm_emit(jvm, inner);
}

void vms_jvm_release_inner(struct vms_jvm *jvm) {
    if (!jvm->has_inner)
        return;
    jvm->has_inner = false;
    complete(jvm, &jvm->inner_phases, &jvm->inner);
    emit_completed(jvm, &jvm->inner);
}

vms_serial vms_jvm_emit(struct vms_jvm *jvm, struct vms_record *record) {
    record->event.flags |= jvm->next_flags;
    jvm->next_flags = 0;
    return vms_sink_emit(jvm->out, jvm->stream, record);
}

void vms_jvm_take_cpu_times(struct vms_jvm *jvm, struct vms_jvm_cpu_times cpu) {
    struct vms_record times, *record = jvm->has_inner ? &jvm->inner : &times;
    times.event.known = 0;
    vms_record_set(record, VMS_USER_NS, cpu.user_ns);
    vms_record_set(record, VMS_SYSTEM_NS, cpu.system_ns);
    vms_record_set(record, VMS_REAL_NS, cpu.real_ns);
    /* The time goes on writing the log, as a rule. */
    int64_t paused_ns = jvm->has_inner ? jvm->inner.event.duration_ns : jvm->untimed_ns;
    bool stood_longer =
        cpu.real_ns - paused_ns > VMS_JVM_REAL_SLACK_NS && (jvm->has_inner || jvm->unclaimed.first);
    if (stood_longer)
        vms_record_set(record, VMS_BEYOND_NS, cpu.real_ns - paused_ns);
    if (jvm->has_inner)
        return;
    if (stood_longer)
        jvm->unclaimed.beyond_ns = vms_add(jvm->unclaimed.beyond_ns, cpu.real_ns - paused_ns);
    jvm->untimed_ns = 0;
    vms_sink_amend_all(jvm->out, jvm->stream, jvm->last_pause, &times);
}
