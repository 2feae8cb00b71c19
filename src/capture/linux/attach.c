#include "capture/linux/attach.h"

#include "capture/linux/announce.h"
#include "capture/linux/probe_log.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_ATTACHMENTS = 32
};

static struct vms_attachment attachments[MOST_ATTACHMENTS + 1];
static char folder[VMS_CAPTURE_FOLDER_MAX + 1];
static char executable[PATH_MAX];
static char *const *arguments;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_listed;

void vms_attach_lock(void) {
    pthread_mutex_lock(&lock);
}

void vms_attach_unlock(void) {
    pthread_mutex_unlock(&lock);
}

/* The thread that held the lock did not come along. */
static void after_fork(void) {
    pthread_mutex_init(&lock, NULL);
}

/* Other libraries' constructors may look variables up before ours has run; no thread exists that early. */
static void list_once(void) {
    if (is_listed || !environ)
        return;
    is_listed = true;
    const char *named = vms_variable(environ, VMS_CAPTURE_VARIABLE);
    if (!named || strlen(named) >= sizeof folder)
        return;
    memcpy(folder, named, strlen(named) + 1);
    (void)!readlink("/proc/self/exe", executable, sizeof executable - 1);
    size_t count = 0;
    for (const struct vms_switch *const *table = vms_switch_tables; *table; table++)
        for (const struct vms_switch *row = *table; row->name && count < MOST_ATTACHMENTS;
             row = vms_switch_after(row))
            attachments[count++].first = row;
}

struct vms_attachment *vms_attachments(void) {
    return attachments;
}

static const struct vms_switch *choose(struct vms_attachment *attachment) {
    if (attachment->chosen)
        return attachment->chosen;
    const struct vms_switch *row =
        vms_switch_choose(attachment->first, &(struct vms_started_with){executable, arguments, environ});
    if (row && row->why_left_alone)
        vms_leave_alone(folder, row->why_left_alone);
    attachment->chosen = row;
    return row;
}

/* The program's allocator may be the caller, so memory is mapped; and it is kept. */
static void *lasting_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

struct vms_log_file *vms_attach_file(const char *wanted) {
    static struct known {
        struct known *next;
        struct vms_log_file log;
    } * files;
    struct known *file = files;
    while (file && strcmp(file->log.wanted.text, wanted) != 0)
        file = file->next;
    if (!file && (file = lasting_memory(sizeof *file))) {
        snprintf(file->log.wanted.text, sizeof file->log.wanted.text, "%s", wanted);
        file->next = files;
        files = file;
    }
    return file ? &file->log : NULL;
}

static struct vms_log_file *log_of(struct vms_attachment *attachment) {
    attachment->engaged = true;
    return vms_attach_file(vms_log_path(folder, attachment->chosen, getpid()).text);
}

/* NULL if the setting must not be applied. A runtime that is told to log where it cannot may refuse to start,
 * so a process that has outlived the run, changed user or entered a sandbox is left alone. */
static const struct vms_log_file *engage(struct vms_attachment *attachment) {
    vms_attach_lock();
    struct vms_log_file *log = log_of(attachment);
    bool opened = log && vms_log_file_open(log);
    vms_attach_unlock();
    return opened && access(vms_logs_folder(folder).text, W_OK | X_OK) == 0 ? log : NULL;
}

/* The setting's value, which lasts as getenv's must; or `own` if the setting is not to be applied. Runtimes
 * read their options a few times, but a program may do so in a loop: equal answers are shared. */
static const char *lasting_value(struct vms_attachment *attachment, const struct vms_switch_setting *setting,
                                 const char *own) {
    static struct answer {
        struct answer *next;
        char text[];
    } * answers;
    const struct vms_log_file *log = engage(attachment);
    if (!log)
        return own;
    size_t size = vms_setting_value(attachment->chosen, setting, own, folder, log->copy, NULL, 0) + 1;
    struct answer *fresh = lasting_memory(sizeof *fresh + size);
    if (!fresh)
        return own;
    vms_setting_value(attachment->chosen, setting, own, folder, log->copy, fresh->text, size);
    vms_attach_lock();
    struct answer *answer = answers;
    while (answer && strcmp(answer->text, fresh->text) != 0)
        answer = answer->next;
    if (answer) {
        munmap(fresh, sizeof *fresh + size);
    } else {
        fresh->next = answers;
        answers = answer = fresh;
    }
    vms_attach_unlock();
    return answer->text;
}

static void call(struct vms_attachment *attachment, const struct vms_switch_setting *setting) {
    void (*function)(const char *) = (void (*)(const char *))dlsym(RTLD_DEFAULT, setting->name);
    const char *value = lasting_value(attachment, setting, NULL);
    if (function && value)
        function(value);
}

/* Colons or spaces part the items, as in LD_PRELOAD. A variable with none left is removed. */
static void remove_items(const struct vms_switch_setting *setting) {
    const char *rest = vms_variable(environ, setting->name);
    char *kept = rest ? lasting_memory(strlen(rest) + 1) : NULL;
    if (!kept)
        return;
    for (char *end = kept; *rest; rest += strspn(rest, ": ")) {
        struct vms_span item = {rest, strcspn(rest, ": ")};
        rest += item.len;
        if (vms_find(item, setting->value))
            continue;
        if (end > kept)
            *end++ = ':';
        end = mempcpy(end, item.at, item.len);
    }
    if (*kept)
        setenv(setting->name, kept, true);
    else
        unsetenv(setting->name);
}

void vms_attach(char *const *process_arguments) {
    arguments = process_arguments;
    list_once();
    pthread_atfork(NULL, NULL, after_fork);
    vms_announce_start(folder, NULL, arguments);
    for (struct vms_attachment *attachment = attachments; attachment->first; attachment++) {
        const struct vms_switch *row = choose(attachment);
        if (row)
            VMS_EACH_SETTING(setting, row) {
                if (setting->means == VMS_BY_CALL && !setting->after_lookup)
                    call(attachment, setting);
                if (setting->means == VMS_PROBED)
                    vms_probe_load(folder, row, setting->value);
                if (setting->means == VMS_REMOVED)
                    remove_items(setting);
            }
    }
}

static bool awaits(const struct vms_switch_setting *setting, const char *name) {
    const char *awaited = setting->means == VMS_ON_LOOKUP || setting->means == VMS_ON_FIRST_LOOKUP
                              ? setting->name
                              : setting->after_lookup;
    return awaited && awaited[0] == name[0] && strcmp(awaited, name) == 0;
}

static bool is_looked_up(const struct vms_switch *row, const char *name) {
    for (const struct vms_switch *end = vms_switch_after(row); row < end; row++)
        VMS_EACH_SETTING(setting, row) {
            if (awaits(setting, name))
                return true;
        }
    return false;
}

const char *vms_attach_lookup(const char *name, const char *own) {
    list_once();
    for (struct vms_attachment *attachment = attachments; attachment->first; attachment++) {
        /* A runtime may have been loaded since the start, as the JVM is. */
        if (!attachment->chosen && !(is_looked_up(attachment->first, name) && choose(attachment)))
            continue;
        bool was_engaged = attachment->engaged;
        VMS_EACH_SETTING(setting, attachment->chosen) {
            if (!awaits(setting, name) || (setting->means != VMS_ON_LOOKUP && was_engaged))
                continue;
            if (setting->means == VMS_BY_CALL)
                call(attachment, setting);
            else
                own = lasting_value(attachment, setting, own);
        }
    }
    return own;
}

bool vms_attach_owns(const char *path) {
    return path && folder[0] && strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

void vms_attach_log(struct vms_attachment *attachment, struct vms_span line) {
    struct vms_log_file *log = log_of(attachment);
    if (log)
        vms_log_file_add(log, line, attachment->chosen->stamped);
}
