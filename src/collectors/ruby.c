/* ruby.c - records Ruby's collector through its internal tracepoints: ruby -r/path/to/vmscope_ruby.so.
 *
 * Ruby brackets every stretch of collector work with ENTER and EXIT, and each of those is a slice. START,
 * END_MARK and END_SWEEP fall inside them, often many slices apart, since sweeping is lazy and major marking
 * is incremental. The hook must not allocate a Ruby object.
 *
 * Sizes are those of object slots. What objects keep in malloc memory is not known to the collector.
 */
#include "vmscope/recorder.h"

#include <pthread.h>
#include <ruby/debug.h>
#include <ruby/ruby.h>
#include <ruby/version.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum phase {
    MARK,
    SWEEP
};

static const struct vms_rec_phase phases[] = {
    [MARK] = {"mark", VMS_REC_NO_PHASE, VMS_REC_MARK},
    [SWEEP] = {"sweep", VMS_REC_NO_PHASE, VMS_REC_SWEEP},
};

enum reason {
    MARKING_STEP,
    SWEEPING_STEP,
    OTHER,
    FIRST_NAMED
};

/* From FIRST_NAMED on, the words of GC.latest_gc_info; where two apply, the earlier says more. */
static const struct vms_rec_reason reasons[] = {
    [MARKING_STEP] = {"incremental marking", 0},
    [SWEEPING_STEP] = {"lazy sweep", 0},
    [OTHER] = {"other", 0},
    {"method", VMS_REC_EXPLICIT},
    {"capi", VMS_REC_EXPLICIT},
    {"stress", VMS_REC_DIAGNOSTIC},
    {"oldmalloc", VMS_REC_EXTERNAL},
    {"nofree", 0},
    {"oldgen", 0},
    {"shady", 0},
    {"malloc", VMS_REC_EXTERNAL},
    {"newobj", 0},
};

enum statistic {
    LIVE_SLOTS,
    MARKED_SLOTS,
    AVAILABLE_SLOTS,
    ALLOCATED_OBJECTS,
    OLD_OBJECTS
};

static const char *const stat_names[] = {
    [LIVE_SLOTS] = "heap_live_slots",
    [MARKED_SLOTS] = "heap_marked_slots",
    [AVAILABLE_SLOTS] = "heap_available_slots",
    [ALLOCATED_OBJECTS] = "total_allocated_objects",
    [OLD_OBJECTS] = "old_objects",
};

/* Five words: the one size of slot up to Ruby 3.1, and the smallest since. */
#define SLOT_BYTES (5 * sizeof(VALUE))

/* A process has one Ruby heap. Hooks run under the VM's lock. */
static struct {
    struct vms_recorder *rec;
    VALUE reason_symbols[COUNT(reasons)], stat_symbols[COUNT(stat_names)], gc_by, major_by, tracepoint;
    bool in_slice, in_cycle, swept, young;
    enum phase phase;
    int64_t counted_bytes, old_bytes;
} ruby;

static int64_t bytes_of(enum statistic which) {
    return (int64_t)(rb_gc_stat(ruby.stat_symbols[which]) * SLOT_BYTES);
}

static int reason_of(VALUE gc_by, VALUE major_by) {
    for (size_t i = FIRST_NAMED; i < COUNT(reasons); i++)
        if (ruby.reason_symbols[i] == gc_by || ruby.reason_symbols[i] == major_by)
            return (int)i;
    return OTHER;
}

static void begin_slice(int reason) {
    vms_rec_begin_slice(ruby.rec, reason);
    vms_rec_begin_phase(ruby.rec, ruby.phase);
    ruby.in_slice = true;
}

static void end_slice(void) {
    vms_rec_end_phase(ruby.rec, ruby.phase);
    vms_rec_end_slice(ruby.rec, ruby.swept ? VMS_REC_DONE : VMS_REC_MORE);
    ruby.in_slice = false;
    ruby.in_cycle = !ruby.swept;
}

/* Ruby counts a cycle from its start, so one that is cut off in its lazy sweep is counted here too. */
static void close_cycle(void) {
    if (ruby.in_slice)
        end_slice();
    if (ruby.in_cycle)
        vms_rec_end_cycle(ruby.rec);
    ruby.in_cycle = false;
}

/* The first slice begins here, just after its ENTER: Ruby also enters for work that is no collection. */
static void begin_cycle(void) {
    close_cycle();
    VALUE major_by = rb_gc_latest_gc_info(ruby.major_by);
    ruby.in_cycle = true;
    ruby.swept = false;
    ruby.young = NIL_P(major_by);
    ruby.phase = MARK;
    begin_slice(reason_of(rb_gc_latest_gc_info(ruby.gc_by), major_by));

    int64_t allocated_bytes = bytes_of(ALLOCATED_OBJECTS);
    vms_rec_set(ruby.rec, VMS_REC_YOUNG, ruby.young);
    vms_rec_set(ruby.rec, VMS_REC_NUMBER, (int64_t)rb_gc_count());
    vms_rec_set(ruby.rec, VMS_REC_HEAP_BEFORE_BYTES, bytes_of(LIVE_SLOTS));
    vms_rec_set(ruby.rec, VMS_REC_ALLOCATED_BYTES, allocated_bytes - ruby.counted_bytes);
    ruby.counted_bytes = allocated_bytes;
    ruby.old_bytes = bytes_of(OLD_OBJECTS);
}

/* What was marked is the heap after: by the end of a lazy sweep the program has filled it again. */
static void end_marking(void) {
    int64_t marked_bytes = bytes_of(MARKED_SLOTS);
    vms_rec_set(ruby.rec, VMS_REC_HEAP_AFTER_BYTES, marked_bytes);
    vms_rec_set(ruby.rec, VMS_REC_COMMITTED_BYTES, bytes_of(AVAILABLE_SLOTS));
    if (ruby.young)
        vms_rec_set(ruby.rec, VMS_REC_PROMOTED_BYTES, bytes_of(OLD_OBJECTS) - ruby.old_bytes);
    else
        vms_rec_set(ruby.rec, VMS_REC_LIVE_BYTES, marked_bytes);
    vms_rec_next_phase(ruby.rec, ruby.phase = SWEEP);
}

static void on_event(VALUE tracepoint, void *context) {
    (void)context;
    rb_event_flag_t event = rb_tracearg_event_flag(rb_tracearg_from_tracepoint(tracepoint));
    if (event == RUBY_INTERNAL_EVENT_GC_START)
        begin_cycle();
    else if (event == RUBY_INTERNAL_EVENT_GC_ENTER && ruby.in_cycle && !ruby.in_slice)
        begin_slice(ruby.phase == MARK ? MARKING_STEP : SWEEPING_STEP);
    else if (event == RUBY_INTERNAL_EVENT_GC_END_MARK && ruby.in_slice)
        end_marking();
    else if (event == RUBY_INTERNAL_EVENT_GC_END_SWEEP)
        ruby.swept = true;
    else if (event == RUBY_INTERNAL_EVENT_GC_EXIT && ruby.in_slice)
        end_slice();
}

static VALUE symbol(const char *name) {
    return ID2SYM(rb_intern(name));
}

static void prepare_symbols(void) {
    for (size_t i = FIRST_NAMED; i < COUNT(reasons); i++)
        ruby.reason_symbols[i] = symbol(reasons[i].name);
    for (size_t i = 0; i < COUNT(stat_names); i++)
        ruby.stat_symbols[i] = symbol(stat_names[i]);
    ruby.gc_by = symbol("gc_by");
    ruby.major_by = symbol("major_by");
    /* Each of these allocates the first time that it is called. */
    rb_gc_latest_gc_info(ruby.gc_by);
    ruby.counted_bytes = bytes_of(ALLOCATED_OBJECTS);
}

/* As a destructor, this is later than any at_exit block, which may still collect. */
__attribute__((destructor)) static void detach(void) {
    close_cycle();
    vms_rec_destroy(ruby.rec);
    ruby.rec = NULL;
}

/* So that a child's run starts now, and not at its first pause. */
static void on_fork_in_child(void) {
    vms_rec_flush(ruby.rec);
}

static void on_new_ractor(VALUE tracepoint, void *context) {
    (void)tracepoint, (void)context;
    if (!ruby.rec)
        return;
    rb_tracepoint_disable(ruby.tracepoint);
    close_cycle();
    vms_rec_destroy_early(ruby.rec, "Recording ended when the program started a Ractor.");
    ruby.rec = NULL;
}

/* Collections in other Ractors are not reported, and Ruby 3.1 crashes if it collects with a tracepoint on
 * while a Ractor is starting. A tracepoint on that one method costs the rest of the program nothing. */
static void stop_at_first_ractor(void) {
    if (!rb_const_defined(rb_cObject, rb_intern("Ractor")))
        return;
    VALUE watch = rb_tracepoint_new(Qnil, RUBY_EVENT_CALL, on_new_ractor, NULL), keywords = rb_hash_new();
    rb_gc_register_mark_object(watch);
    rb_hash_aset(keywords, symbol("target"), rb_obj_method(rb_path2class("Ractor"), symbol("new")));
    rb_funcallv_kw(watch, rb_intern("enable"), 1, &keywords, RB_PASS_KEYWORDS);
}

/* RUBYOPT reaches every Ruby that a command starts, and their binary interfaces differ. */
static bool is_the_ruby_built_for(void) {
    return ruby_api_version[0] == RUBY_API_VERSION_MAJOR && ruby_api_version[1] == RUBY_API_VERSION_MINOR;
}

RUBY_FUNC_EXPORTED void Init_vmscope_ruby(void);

void Init_vmscope_ruby(void) {
    if (ruby.rec || !getenv("VMSCOPE_RECORD") || !is_the_ruby_built_for())
        return;
    ruby.rec = vms_rec_create(&(struct vms_rec_config){
        .size = sizeof(struct vms_rec_config),
        .name = "Ruby",
        .version = ruby_version,
        .phases = phases,
        .phase_count = COUNT(phases),
        .reasons = reasons,
        .reason_count = COUNT(reasons),
        .max_slices = 4096,
        .options = VMS_REC_LAZY_FILES,
    });
    if (!vms_rec_has_output(ruby.rec)) {
        detach();
        return;
    }
    stop_at_first_ractor();
    prepare_symbols();
    vms_rec_note(ruby.rec, "Sizes count object slots, not the malloc memory of long strings and arrays.");
    pthread_atfork(NULL, NULL, on_fork_in_child);
    rb_event_flag_t events = RUBY_INTERNAL_EVENT_GC_START | RUBY_INTERNAL_EVENT_GC_END_MARK |
                             RUBY_INTERNAL_EVENT_GC_END_SWEEP | RUBY_INTERNAL_EVENT_GC_ENTER |
                             RUBY_INTERNAL_EVENT_GC_EXIT;
    ruby.tracepoint = rb_tracepoint_new(Qnil, events, on_event, NULL);
    rb_gc_register_mark_object(ruby.tracepoint);
    rb_tracepoint_enable(ruby.tracepoint);
}
