#include "capture/identify.h"

#include "base/word_list.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct vms_span vms_name_without_version(const char *path) {
    struct vms_span name = vms_span_of(vms_base_name(path));
    if (name.len > 2 && vms_is_digit(name.at[name.len - 2]) && vms_is_letter(name.at[name.len - 1]))
        name.len--;
    while (vms_cut_digits(&name).len || vms_cut(&name, ".") || vms_cut(&name, "-"))
        continue;
    return name;
}

const struct vms_host *vms_identify_host(const char *executable, struct vms_span log,
                                         struct vms_identity *identity) {
    struct vms_span name = vms_name_without_version(executable);
    const struct vms_host *found = NULL;
    for (uint16_t table = 0; vms_host_tables[table]; table++) {
        for (uint16_t row = 0; vms_host_tables[table][row].log; row++) {
            const struct vms_host *host = &vms_host_tables[table][row];
            bool launches = vms_is_listed(host->launchers, name);
            if (launches || (!found && vms_span_is(log, host->log))) {
                *identity = (struct vms_identity){
                    .table = table, .row = row, .is_embedded = !launches && host->launchers};
                found = host;
            }
            if (launches)
                return host;
        }
    }
    return found;
}

const struct vms_host *vms_host_of(const struct vms_identity *identity) {
    for (size_t table = 0; vms_host_tables[table]; table++)
        for (size_t row = 0; table == identity->table && vms_host_tables[table][row].log; row++)
            if (row == identity->row)
                return &vms_host_tables[table][row];
    return NULL;
}

/* The file's own name, after its package's if it is in one: half of npm is called cli.js. */
static void name_after_file(const char *path, struct vms_identity *identity) {
    struct vms_span rest = vms_span_of(path), package = {"", 0};
    while (vms_take_through(&rest, "/node_modules/", NULL)) {
        struct vms_span inside = rest;
        if ((vms_peek(inside) != '@' || vms_take_through(&inside, "/", NULL)) &&
            vms_take_through(&inside, "/", NULL))
            package = vms_span_between(rest.at, inside.at);
    }
    snprintf(identity->program, sizeof identity->program, "%.*s%s", VMS_SPAN_ARGS(package),
             vms_base_name(path));
}

/* A word that names no file may be the value of an option that is not listed, and so a secret. */
static void name_after_script(const struct vms_usage_rules *rules, const char *word,
                              struct vms_identity *identity) {
    char longer[PATH_MAX], path[PATH_MAX];
    if (realpath(word, path) ||
        (rules->ending && snprintf(longer, sizeof longer, "%s%s", word, rules->ending) > 0 &&
         realpath(longer, path)))
        name_after_file(path, identity);
}

/* "org.example.Main". A file of arguments may have named the class already, and the word is then the
 * program's.
 */
static bool is_surely_class(const char *word) {
    const char *dot = strrchr(word, '.');
    for (const char *c = word; *c; c++)
        if (!vms_is_letter(*c) && !vms_is_digit(*c) && !strchr("._$", *c))
            return false;
    return dot && *word >= 'a' && dot[1] >= 'A' && dot[1] <= 'Z' && strpbrk(dot, "aeiouy");
}

/* Returns the index of the first argument that is not the host's own. */
static size_t name_program(const struct vms_usage_rules *rules, char *const *arguments,
                           struct vms_identity *identity) {
    bool after_file_of_arguments = false, after_subcommand = false;
    const char *word;
    size_t i = 1;
    for (; (word = arguments[i]); i++) {
        struct vms_span whole = vms_span_of(word), value = whole, option = whole;
        bool has_value = vms_take_through(&value, "=", &option);
        if (vms_is_listed(rules->naming, option)) {
            word = has_value ? value.at : arguments[i + 1];
            after_file_of_arguments = false;
            break;
        }
        if (rules->module && !*identity->program && vms_take(&whole, rules->module)) {
            word = whole.len ? whole.at : arguments[i + 1];
            name_after_file(word ? word : "", identity);
            return i;
        }
        if (vms_is_listed(rules->inline_code, option) && (*word == '-' || !after_subcommand)) {
            snprintf(identity->program, sizeof identity->program, "%s %.*s", vms_host_of(identity)->name,
                     VMS_SPAN_ARGS(option));
            i += !has_value && arguments[i + 1];
        } else if (*word == '-' && word[1]) {
            i += vms_is_listed(rules->valued, whole) && arguments[i + 1];
        } else if (rules->runs_classes && *word == '@') {
            after_file_of_arguments = true;
        } else if (!after_subcommand && vms_is_listed(rules->subcommands, whole)) {
            after_subcommand = true;
        } else {
            break;
        }
    }
    if (!word || *identity->program)
        return i;
    if (!rules->runs_classes)
        name_after_script(rules, word, identity);
    else if (!after_file_of_arguments || is_surely_class(word))
        name_after_file(word, identity);
    return i;
}

size_t vms_count_own_arguments(char *const *arguments, struct vms_identity *identity) {
    return name_program(&vms_host_of(identity)->usage, arguments, identity);
}

static void keep_limit(const char *size, struct vms_identity *identity) {
    snprintf(identity->limit, sizeof identity->limit, "%.*s", (int)strcspn(size, " \t\n,\"'"), size);
}

/* `text` may hold several options, as a variable or --v8-flags does. */
static void find_limit(const struct vms_limit_rules *rules, const char *text, struct vms_identity *identity) {
    for (const char *at = text; at && *at; at++) {
        const char *size;
        for (size_t i = 0; i < VMS_COUNT(rules->options) && rules->options[i]; i++)
            if ((at == text || strchr(VMS_BEFORE_OPTION, at[-1])) &&
                (size = vms_after_option(at, rules->options[i])))
                keep_limit(size, identity);
        for (size_t i = 0; i < VMS_COUNT(rules->obscuring) && rules->obscuring[i]; i++)
            identity->has_usual_limit &= !vms_after_option(at, rules->obscuring[i]);
    }
}

static const char *variable(const struct vms_started_with *process, const char *name) {
    return name ? vms_variable(process->environment, name) : NULL;
}

void vms_identify_program(const struct vms_started_with *process, struct vms_identity *identity) {
    const struct vms_host *host = vms_host_of(identity);
    const struct vms_limit_rules *rules = &host->limit;
    size_t own_arguments = 0;
    if (identity->is_embedded || !host->launchers)
        name_after_file(process->executable, identity);
    else if (process->arguments && process->arguments[0])
        own_arguments = name_program(&host->usage, process->arguments, identity);
    /* The program that embeds a runtime may set any limit. */
    if (identity->is_embedded)
        return;

    identity->has_usual_limit = true;
    identity->heeds_cgroup = variable(process, rules->cgroup_variable);
    for (size_t i = 0; i < VMS_COUNT(rules->before); i++)
        find_limit(rules, variable(process, rules->before[i]), identity);
    for (size_t i = 1; i < own_arguments; i++)
        find_limit(rules, process->arguments[i], identity);
    find_limit(rules, variable(process, rules->after), identity);
    if (variable(process, rules->variable))
        keep_limit(variable(process, rules->variable), identity);
    identity->has_usual_limit &= !*identity->limit;
}
