#include "capture/linux/announce.h"

#include "capture/linux/message.h"
#include "capture/linux/proc.h"

#include <dlfcn.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A logger writes a whole stack trace at once, and the error is near its start. */
enum {
    SEARCHED_BYTES = 4096
};

static const char *folder;
static char *const *arguments;
static char executable[PATH_MAX];
static struct vms_capture_path early_log; /* Of a runtime that started before our constructor ran. */
static struct vms_message greeting = {.kind = VMS_HELLO};
static const struct vms_host *_Atomic host;

static void say_goodbye(int64_t status) {
    if (getpid() != greeting.hello.pid)
        return;
    struct vms_small_file file;
    /* getrusage would count the memory of the parent that it was forked from. */
    int64_t peak_bytes = vms_keyed_number(vms_read_small(&file, "/proc/self/status"), "VmHWM:", VMS_KB);
    vms_message_send(folder, &(struct vms_message){
                                 .kind = VMS_GOODBYE,
                                 .goodbye = {status, vms_clock_ns(CLOCK_PROCESS_CPUTIME_ID), peak_bytes}});
}

static void at_exit(int status, void *unused) {
    (void)unused;
    say_goodbye(status & UCHAR_MAX);
}

/* Bun leaves this way, which does not tell the status. */
static void at_exit_in_haste(void) {
    say_goodbye(VMS_ABSENT);
}

static void greet(const char *log_path) {
    struct vms_hello *hello = &greeting.hello;
    hello->pid = getpid();
    snprintf(hello->log, sizeof hello->log, "%.*s", (int)sizeof hello->log - 1, vms_base_name(log_path));
    vms_message_send(folder, &greeting);
}

/* With the name that its log will have, unless another process has had its pid. */
static void greet_before_log(void) {
    greet(vms_log_path(folder, &(struct vms_switch){.name = host->log}, getpid()).text);
}

static const char *file_with_version(const char *symbol_name) {
    Dl_info library;
    void *symbol = dlsym(RTLD_DEFAULT, symbol_name);
    if (!symbol || !dladdr(symbol, &library))
        return "";
    /* For the executable, dladdr gives only argv[0]. */
    return strstr(vms_base_name(library.dli_fname), ".so") ? library.dli_fname : executable;
}

static void describe_self(const struct vms_host *found) {
    struct vms_hello *hello = &greeting.hello;
    vms_identify_program(&(struct vms_started_with){executable, arguments, environ}, &hello->identity);
    if (found->limit.find) {
        found->limit.find(executable, arguments, hello->identity.limit, sizeof hello->identity.limit);
        hello->identity.has_usual_limit &= !*hello->identity.limit;
    }
    bool asks = hello->identity.has_usual_limit && found->limit.ask_default;
    hello->default_limit_bytes = asks ? found->limit.ask_default() : VMS_ABSENT;
    snprintf(hello->version_file, sizeof hello->version_file, "%.*s", (int)sizeof hello->version_file - 1,
             found->version.symbol ? file_with_version(found->version.symbol) : executable);
    if (asks || found->version.symbol)
        dlerror(); /* Or the program would find our failure there. */
    host = found;
}

static void after_fork(void) {
    if (host && host->logs_after_fork)
        greet_before_log();
}

void vms_announce_start(const char *capture_folder, const char *next_executable,
                        char *const *process_arguments) {
    if (next_executable)
        snprintf(executable, sizeof executable, "%s", next_executable);
    if (!*capture_folder ||
        (!next_executable && readlink("/proc/self/exe", executable, sizeof executable - 1) < 0))
        return;
    folder = capture_folder;
    arguments = process_arguments;
    on_exit(at_exit, NULL);
    at_quick_exit(at_exit_in_haste);
    pthread_atfork(NULL, NULL, after_fork);
    const struct vms_host *found = vms_identify_host(executable, vms_span_of(""), &greeting.hello.identity);
    if (found && !found->loads_engine_later) {
        describe_self(found);
        greet_before_log();
    }
    if (*early_log.text)
        vms_announce_log(early_log.text);
}

void vms_announce_log(const char *path) {
    if (!folder) {
        snprintf(early_log.text, sizeof early_log.text, "%s", path);
        return;
    }
    /* "v8-jit-4121.log" is the log of the switch "v8-jit". */
    const char *name = vms_base_name(path), *dash = strrchr(name, '-');
    struct vms_span log = vms_span_between(name, dash ? dash : name);
    const struct vms_host *found = host ? NULL : vms_identify_host(executable, log, &greeting.hello.identity);
    if (found)
        describe_self(found);
    if (found || (host && vms_span_is(log, host->log) && strcmp(name, greeting.hello.log) != 0))
        greet(path);
}

static bool is_fatal(const struct vms_error_rules *rules, struct vms_span text) {
    for (size_t i = 0; i < VMS_COUNT(rules->fatal) && rules->fatal[i]; i++)
        if (vms_starts_with(text, rules->fatal[i]))
            return true;
    return false;
}

/* Of a program that goes on and on, the first error and the first fatal one are enough. */
static void send_error(struct vms_span text, bool fatal) {
    static _Atomic bool sent[2];
    struct vms_message message = {.kind = VMS_ERROR, .error.is_fatal = fatal};
    struct vms_span rest = text;
    vms_take_through(&rest, "\n", &text);
    snprintf(message.error.text, sizeof message.error.text, "%.*s", VMS_SPAN_ARGS(text));
    if (atomic_exchange(&sent[fatal], true))
        return;
    vms_message_send(folder, &message);
    if (fatal && host->error.linger_ms)
        poll(NULL, 0, host->error.linger_ms);
}

void vms_announce_write(int descriptor, struct vms_span bytes) {
    /* The trace of an uncaught exception takes many writes, and they are the thread's last. */
    static _Thread_local __attribute__((tls_model("initial-exec"))) bool is_dying;
    if (!host || !host->error.name ||
        (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO && !host->error.copies_descriptors))
        return;
    if (host->error.last_words && vms_span_is(bytes, host->error.last_words))
        send_error(bytes, true);
    is_dying |= is_fatal(&host->error, bytes);
    bytes.len = bytes.len < SEARCHED_BYTES ? bytes.len : SEARCHED_BYTES;
    /* The bare name is also in lists of loaded classes. */
    if (vms_take_through(&bytes, host->error.name, NULL) && vms_take(&bytes, ": "))
        send_error(bytes, is_dying);
}

void vms_announce_print(const char *format, va_list values) {
    if (!host || !host->error.name || !is_fatal(&host->error, vms_span_of(format)))
        return;
    char text[160];
    va_list copy;
    va_copy(copy, values);
    if (vsnprintf(text, sizeof text, format, copy) > 0 && strstr(text, host->error.name))
        send_error(vms_span_of(""), true);
    va_end(copy);
}
