#include "capture/switches.h"

#include "capture/identify.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

const char *vms_variable(char *const *environment, const char *name) {
    size_t len = strlen(name);
    for (; environment && *environment; environment++)
        if (strncmp(*environment, name, len) == 0 && (*environment)[len] == '=')
            return *environment + len + 1;
    return NULL;
}

const char *vms_after_option(const char *text, const char *option) {
    for (; *option && *option != '*'; text++, option++)
        if (*text != *option && !(*text == '_' && *option == '-'))
            return NULL;
    return text;
}

/* `text` may hold several options, as a variable or --v8-flags does. */
static bool holds_option(const char *text, const char *option) {
    for (const char *at = text; at && *at; at++) {
        const char *end =
            at == text || strchr(VMS_BEFORE_OPTION, at[-1]) ? vms_after_option(at, option) : NULL;
        if (end && (!*end || strchr(VMS_BEFORE_OPTION ":", *end) || strchr(option, '*')))
            return true;
    }
    return false;
}

/* A program that embeds the runtime is taken to read its arguments as the runtime's launcher does. */
static size_t count_own_arguments(const struct vms_switch *row, const struct vms_started_with *process) {
    struct vms_identity identity = {0};
    struct vms_span log = {row->name, strcspn(row->name, "-")}; /* "v8-jit" goes with "v8". */
    return vms_identify_host(process->executable, log, &identity)
               ? vms_count_own_arguments(process->arguments, &identity)
               : 0;
}

/* The index of the first argument that is the option, or 0. */
static size_t find_option(char *const *arguments, const char *option) {
    for (size_t i = 1; arguments && arguments[0] && arguments[i]; i++)
        if (arguments[i][0] == '-' && holds_option(arguments[i], option))
            return i;
    return 0;
}

static void *find_symbol(const char *name) {
    void *symbol = dlsym(RTLD_DEFAULT, name);
    if (!symbol)
        dlerror(); /* Or the program would find our failure there. */
    return symbol;
}

static bool answers_yes(const char *name) {
    bool (*function)(void) = (bool (*)(void))find_symbol(name);
    return function && function();
}

static bool has_helper(const char *capture_folder, const char *name) {
    return capture_folder && access(vms_helper_path(capture_folder, name).text, R_OK) == 0;
}

static bool passes(const struct vms_switch *row, const struct vms_condition *condition,
                   const struct vms_started_with *process) {
    if (condition->test == VMS_EXPORTS)
        return find_symbol(condition->name);
    if (condition->test == VMS_ANSWERS_YES)
        return answers_yes(condition->name);
    if (condition->test == VMS_OPTION || condition->test == VMS_ANY_OPTION) {
        size_t at = find_option(process->arguments, condition->name);
        return at && (condition->test == VMS_ANY_OPTION || at < count_own_arguments(row, process));
    }
    if (condition->test == VMS_RUNS)
        return process->executable &&
               vms_span_is(vms_name_without_version(process->executable), condition->name);
    if (condition->test == VMS_HAS_HELPER)
        return has_helper(vms_variable(process->environment, VMS_CAPTURE_VARIABLE), condition->name);
    const char *value = vms_variable(process->environment, condition->name);
    if (condition->test == VMS_OPTION_IN)
        return holds_option(value, condition->text);
    return value && (!condition->text || strstr(value, condition->text));
}

static bool applies(const struct vms_switch *row, const struct vms_started_with *process) {
    for (size_t i = 0; i < VMS_COUNT(row->when) && row->when[i].test; i++)
        if (passes(row, &row->when[i], process) == row->when[i].negated)
            return false;
    for (size_t i = 0; i < VMS_COUNT(row->when_any) && row->when_any[i].test; i++)
        if (passes(row, &row->when_any[i], process) != row->when_any[i].negated)
            return true;
    return !row->when_any[0].test;
}

const struct vms_switch *vms_switch_after(const struct vms_switch *row) {
    const char *name = row->name;
    while (row->name && strcmp(row->name, name) == 0)
        row++;
    return row;
}

const struct vms_switch *vms_switch_choose(const struct vms_switch *row,
                                           const struct vms_started_with *process) {
    for (const struct vms_switch *end = vms_switch_after(row); row < end; row++)
        if (applies(row, process))
            return row;
    return NULL;
}

struct vms_capture_path vms_logs_folder(const char *capture_folder) {
    struct vms_capture_path path;
    snprintf(path.text, sizeof path.text, "%s/logs", capture_folder);
    return path;
}

struct vms_capture_path vms_log_path(const char *capture_folder, const struct vms_switch *row, long pid) {
    struct vms_capture_path path;
    snprintf(path.text, sizeof path.text, "%s/logs/%s-%ld.log", capture_folder, row->name, pid);
    return path;
}

struct vms_capture_path vms_helper_path(const char *capture_folder, const char *name) {
    struct vms_capture_path path;
    snprintf(path.text, sizeof path.text, "%s/helpers/%s", capture_folder, name);
    return path;
}

struct vms_capture_path vms_left_alone_mark(const char *capture_folder) {
    struct vms_capture_path path;
    snprintf(path.text, sizeof path.text, "%s/left-alone", capture_folder);
    return path;
}

void vms_leave_alone(const char *capture_folder, const char *why) {
    (void)!symlink(why, vms_left_alone_mark(capture_folder).text);
}

/* An empty file takes no descriptor, and no room on a disk that is full. */
void vms_mark_lost(const struct vms_capture_path *log) {
    char mark[VMS_CAPTURE_PATH_MAX + sizeof VMS_LOST_SUFFIX];
    snprintf(mark, sizeof mark, "%s" VMS_LOST_SUFFIX, log->text);
    mknod(mark, S_IFREG | 0666, 0);
}

struct writer {
    char *into;
    size_t size, len;
};

static void put_char(struct writer *writer, char c) {
    if (writer->len + 1 < writer->size)
        writer->into[writer->len] = c;
    writer->len++;
}

static void put(struct writer *writer, const char *text) {
    for (; *text; text++)
        put_char(writer, *text);
}

size_t vms_setting_value(const struct vms_switch *row, const struct vms_switch_setting *setting,
                         const char *own, const char *capture_folder, const char *copy, char *into,
                         size_t size) {
    struct writer writer = {into, size, 0};
    if (own && *own && setting->separator) {
        put(&writer, own);
        put(&writer, setting->separator);
    }
    for (struct vms_span rest = vms_span_of(setting->value); rest.len;) {
        if (vms_take(&rest, "{log}")) {
            put(&writer, vms_log_path(capture_folder, row, getpid()).text);
        } else if (vms_take(&rest, "{logs}")) {
            put(&writer, vms_logs_folder(capture_folder).text);
        } else if (vms_take(&rest, "{copy}")) {
            put(&writer, copy);
        } else if (vms_take(&rest, "{helpers}")) {
            put(&writer, capture_folder);
            put(&writer, "/helpers");
        } else {
            put_char(&writer, vms_peek(rest));
            vms_skip(&rest, 1);
        }
    }
    if (size)
        into[writer.len < size ? writer.len : size - 1] = '\0';
    return writer.len;
}
