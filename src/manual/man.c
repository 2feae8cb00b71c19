/* man.c - the table of commands as roff. */
#include "manual/parts.h"

/* Hyphens and quotes stay ASCII, so that a command can be searched for and pasted. */
static void put_text(FILE *out, struct vms_span text) {
    static const char *const escapes[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
        ['`'] = "\\(ga", ['~'] = "\\(ti", ['^'] = "\\(ha"};
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.at[i];
        if (c < VMS_COUNT(escapes) && escapes[c])
            fputs(escapes[c], out);
        else
            putc(c, out);
    }
}

static void put_line(FILE *out, struct vms_span text) {
    if (vms_starts_with(text, "."))
        fputs("\\&", out);
    put_text(out, text);
    putc('\n', out);
}

static void put_usage(FILE *out, const struct vms_command *command) {
    for (struct vms_span rest = vms_span_of(command->usage), line; vms_take_help_line(&rest, &line);) {
        fprintf(out, ".SY \"vmscope %s\"\n", command->name);
        put_line(out, line);
    }
}

static void put_option(FILE *out, struct vms_arena *arena, const struct vms_option *option) {
    fputs(".TP\n", out);
    if (option->letter)
        fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", out);
    put_text(out, vms_span_of(option->name));
    fputs("\\fR", out);
    if (option->value)
        fprintf(out, " \\fI%s\\fR", option->value);
    putc('\n', out);
    put_line(out, vms_span_of(vms_option_help(arena, option)));
}

/* Those that narrow a log have a section of their own, and are only named under each command. */
static const struct vms_option *const log_options[] = {VMS_LOG_OPTIONS};

static bool is_log_option(const struct vms_option *option) {
    for (size_t i = 0; i < VMS_COUNT(log_options); i++)
        if (option == log_options[i])
            return true;
    return false;
}

static void put_options(FILE *out, struct vms_arena *arena, const struct vms_command *command) {
    const char *shared = "";
    for (const struct vms_option *const *option = command->options; *option; option++) {
        if (is_log_option(*option))
            shared =
                vms_arena_printf(arena, "%s%s\\fB\\-\\-%s\\fR", shared, *shared ? ", " : "", (*option)->name);
        else
            put_option(out, arena, *option);
    }
    if (*shared)
        fprintf(out, ".TP\n%s\nsee READING LOGS\n", shared);
}

static void put_command(FILE *out, struct vms_arena *arena, const struct vms_command *command) {
    struct vms_span rest, line;
    fprintf(out, ".SS %s\n", command->name);
    put_usage(out, command);
    fputs(".YS\n", out);
    for (rest = vms_span_of(command->description); vms_take_help_line(&rest, &line);) {
        fputs(line.at[0] == ' ' ? ".br\n" : ".PP\n", out);
        put_line(out, line);
    }
    put_options(out, arena, command);
    fputs(".PP\nExamples:\n.EX\n", out);
    for (rest = vms_span_of(command->examples); vms_take_help_line(&rest, &line);)
        put_line(out, line);
    fputs(".EE\n", out);
}

void vms_man_title(FILE *out, struct vms_arena *arena) {
    (void)arena;
    fputs(".TH VMSCOPE 1 \"\" \"vmscope " VMSCOPE_VERSION "\" \"User Commands\"\n", out);
}

void vms_man_synopsis(FILE *out, struct vms_arena *arena) {
    (void)arena;
    for (const struct vms_command *const *command = vms_commands; *command; command++)
        put_usage(out, *command);
}

void vms_man_description(FILE *out, struct vms_arena *arena) {
    put_line(out, vms_span_of(vms_about));
    for (const struct vms_command *const *command = vms_commands; *command; command++) {
        fprintf(out, ".TP 9\n.B %s\n", (*command)->name);
        put_line(out, vms_span_of((*command)->summary));
    }
    fputs(".SH READING LOGS\n", out);
    put_line(out, vms_span_of(vms_about_logs));
    for (size_t i = 0; i < VMS_COUNT(log_options); i++)
        put_option(out, arena, log_options[i]);
}

void vms_man_commands(FILE *out, struct vms_arena *arena) {
    for (const struct vms_command *const *command = vms_commands; *command; command++)
        put_command(out, arena, *command);
}
