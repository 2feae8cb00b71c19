/* node.c - the addon behind node.cjs. It breaks into Node's main thread, busy or idle, when it is time to
 * look at the heap: at each tick of work, after each full collection, and when a signal asks the program to
 * stop.
 */
#include "base/stamp.h"
#include "capture/linux/heap/node_api.h"
#include "capture/linux/heap/rounds.h"
#include "capture/linux/heap/stop_signals.h"
#include "capture/linux/proc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

/* More than being woken to look costs the main thread, and about what one request does. */
#define WORK_NS (300 * VMS_US)

enum {
    SAMPLE_BYTES = 32768,
    STACK_DEPTH = 64,
    /* V8's number for a full collection is one of these two bits, by its version. */
    FULL_COLLECTIONS = 2 | 4,
    MOST_ARGUMENTS = 5,
    TEXT_BYTES = 1024,
};

static const struct vms_dump_kind snapshot = {"v8", ".heapsnapshot"};

static struct vms_rounds rounds;
static struct vms_call_tree tree;
static bool is_sampling;

static struct {
    pthread_mutex_t lock;
    void *environment; /* NULL once it must not be interrupted. */
    napi_env env;
    napi_ref look;
    clockid_t cpu_clock;
    _Atomic int64_t own_cpu_ns;
    _Atomic bool is_looking, has_collected, has_ticked;
} main_thread = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int64_t cpu_ns(void) {
    return vms_or(vms_clock_ns(main_thread.cpu_clock), 0);
}

static void look(enum vms_occasion occasion) {
    napi_env env = main_thread.env;
    napi_handle_scope scope;
    napi_value function, argument, ignored;
    int64_t before_ns = cpu_ns();
    if (napi_open_handle_scope(env, &scope) != 0)
        return;
    /* As the inspector does, when DevTools evaluates an expression in a busy program. What runs is only
     * node.cjs, which calls none of the program's code. */
    struct v8_allowing_script allowed;
    v8_allow_script(&allowed, v8_current_isolate());
    if (napi_get_reference_value(env, main_thread.look, &function) != 0 ||
        napi_create_double(env, occasion, &argument) != 0 ||
        napi_call_function(env, function, function, 1, &argument, &ignored) != 0)
        napi_get_and_clear_last_exception(env, &ignored);
    /* The script may have thrown in mid-round, as when the program has changed a built-in. */
    vms_round_close(&rounds);
    v8_end_allowing_script(&allowed);
    napi_close_handle_scope(env, scope);
    main_thread.own_cpu_ns += cpu_ns() - before_ns;
}

static void on_interrupt(void *unused) {
    (void)unused;
    if (!main_thread.environment || atomic_exchange(&main_thread.is_looking, true))
        return;
    vms_stop_signals_hold();
    if (atomic_exchange(&main_thread.has_collected, false))
        look(VMS_AT_FULL_COLLECTION);
    if (atomic_exchange(&main_thread.has_ticked, false) && !vms_stop_signals_are_held())
        look(VMS_AT_TICK);
    if (vms_stop_signals_are_held()) {
        look(VMS_AT_SIGNAL);
        vms_stop_signals_release();
    }
    main_thread.is_looking = false;
}

static void interrupt(void) {
    pthread_mutex_lock(&main_thread.lock);
    if (main_thread.environment)
        node_request_interrupt(main_thread.environment, on_interrupt, NULL);
    pthread_mutex_unlock(&main_thread.lock);
}

static void on_collection(void *isolate, int type, int flags) {
    (void)isolate, (void)type, (void)flags;
    if (!main_thread.is_looking && !atomic_exchange(&main_thread.has_collected, true))
        interrupt();
}

static void *keep_time(void *unused) {
    (void)unused;
    for (int64_t before_ns = 0;;) {
        int64_t began_ns = vms_rounds_clock_ns();
        vms_stop_signals_wait(VMS_TICK_NS, interrupt, &main_thread.is_looking);
        if (main_thread.is_looking)
            continue;
        int64_t used_ns = cpu_ns() - main_thread.own_cpu_ns;
        bool has_worked = used_ns - before_ns >= WORK_NS;
        before_ns = used_ns;
        if (has_worked)
            rounds.worked_ns += vms_max(vms_min(vms_rounds_clock_ns() - began_ns, VMS_TICK_NS), 0);
        if ((has_worked || vms_rounds_await_first(&rounds)) &&
            !atomic_exchange(&main_thread.has_ticked, true))
            interrupt();
    }
    return NULL;
}

static void stop_interrupting(void *unused) {
    (void)unused;
    pthread_mutex_lock(&main_thread.lock);
    main_thread.environment = NULL;
    pthread_mutex_unlock(&main_thread.lock);
    vms_stop_signals_release();
}

/* The functions that node.cjs calls. */

struct call {
    napi_env env;
    napi_value arguments[MOST_ARGUMENTS];
};

struct text {
    char text[TEXT_BYTES];
};

static int64_t number(const struct call *call, int index) {
    int64_t value = 0;
    napi_get_value_int64(call->env, call->arguments[index], &value);
    return value;
}

static struct text text(const struct call *call, int index) {
    struct text value = {""};
    napi_get_value_string_utf8(call->env, call->arguments[index], value.text, sizeof value.text, NULL);
    return value;
}

static napi_value give(const struct call *call, int64_t value) {
    napi_value result = NULL;
    napi_create_double(call->env, (double)value, &result);
    return result;
}

/* The inspector would start the profiler so that each reading forced a collection. It fails if the program is
 * profiling itself. */
static napi_value call_sample(const struct call *call) {
    is_sampling = v8_start_sampling(v8_heap_profiler(v8_current_isolate()), SAMPLE_BYTES, STACK_DEPTH, 0);
    return give(call, is_sampling);
}

static napi_value call_watch(const struct call *call) {
    void *isolate = v8_current_isolate();
    main_thread.env = call->env;
    if (napi_create_reference(call->env, call->arguments[0], 1, &main_thread.look) != 0 ||
        pthread_getcpuclockid(pthread_self(), &main_thread.cpu_clock) != 0)
        return NULL;
    main_thread.environment = node_current_environment(v8_current_context(isolate));
    napi_add_env_cleanup_hook(call->env, stop_interrupting, NULL);
    v8_after_collections(isolate, on_collection, FULL_COLLECTIONS);
    vms_stop_signals_start(keep_time);
    return NULL;
}

static napi_value call_leave(const struct call *call) {
    if (main_thread.environment && !atomic_exchange(&main_thread.is_looking, true))
        look((enum vms_occasion)number(call, 0));
    stop_interrupting(NULL);
    main_thread.is_looking = false;
    return NULL;
}

static napi_value call_cpu(const struct call *call) {
    return give(call, cpu_ns());
}

static napi_value call_child(const struct call *call) {
    struct text function = text(call, 1), file = text(call, 2);
    struct vms_call_frame frame = {function.text, file.text, (int)number(call, 3), (int)number(call, 4),
                                   false};
    return give(call,
                vms_call_tree_child(&tree, (uint32_t)number(call, 0), vms_call_tree_frame(&tree, frame)));
}

static napi_value call_add(const struct call *call) {
    vms_call_tree_add(&tree, (uint32_t)number(call, 0), (enum vms_tree_weight)number(call, 1),
                      number(call, 2));
    return NULL;
}

static napi_value call_count_samples(const struct call *call) {
    return give(call, vms_round_count_samples(&rounds, number(call, 0)));
}

static napi_value call_begin(const struct call *call) {
    rounds.outside_bytes = number(call, 3);
    bool is_due =
        vms_round_begin(&rounds, (enum vms_occasion)number(call, 0), number(call, 1), number(call, 2));
    if (is_due)
        vms_call_tree_clear_live(&tree);
    return give(call, is_due);
}

static napi_value call_find_room(const struct call *call) {
    napi_value path = NULL;
    vms_round_find_room(&rounds, number(call, 0), number(call, 1));
    napi_create_string_utf8(call->env, rounds.dump.text, strlen(rounds.dump.text), &path);
    return path;
}

static napi_value call_end(const struct call *call) {
    struct text failure = text(call, 1);
    rounds.outside_bytes = number(call, 2);
    vms_round_end(&rounds, number(call, 0), failure.text[0] ? failure.text : NULL,
                  is_sampling ? &tree : NULL);
    return NULL;
}

static napi_value call_save_allocated(const struct call *call) {
    (void)call;
    vms_rounds_save_allocated(&rounds, &tree);
    return NULL;
}

static napi_value call_count_worker(const struct call *call) {
    (void)call;
    rounds.workers++;
    return NULL;
}

static const struct function {
    const char *name;
    napi_value (*run)(const struct call *call);
} functions[] = {
    {"sample", call_sample},
    {"watch", call_watch},
    {"leave", call_leave},
    {"cpu", call_cpu},
    {"child", call_child},
    {"add", call_add},
    {"begin", call_begin},
    {"end", call_end},
    {"saveAllocated", call_save_allocated},
    {"findRoom", call_find_room},
    {"countSamples", call_count_samples},
    {"countWorker", call_count_worker},
};

static napi_value dispatch(napi_env env, napi_callback_info info) {
    struct call call = {.env = env};
    size_t count = MOST_ARGUMENTS;
    void *function;
    if (napi_get_cb_info(env, info, &count, call.arguments, NULL, &function) != 0)
        return NULL;
    return ((const struct function *)function)->run(&call);
}

napi_value napi_register_module_v1(napi_env env, napi_value exports) {
    if (!vms_rounds_start(&rounds, &snapshot))
        return exports;
    for (const struct function *row = functions; row < functions + VMS_COUNT(functions); row++) {
        napi_value function;
        if (napi_create_function(env, row->name, strlen(row->name), dispatch, (void *)row, &function) == 0)
            napi_set_named_property(env, exports, row->name, function);
    }
    return exports;
}
