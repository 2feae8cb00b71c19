/* shells.c - the table of commands as bash, zsh and fish code. Their templates hold the logic. */
#include "manual/parts.h"

enum value_kind {
    NO_VALUE,
    A_FILE,
    A_FOLDER,
    A_CHOICE,
    FREE_TEXT,
};

static enum value_kind kind_of(const struct vms_option *option) {
    if (!option->value)
        return NO_VALUE;
    if (option->choice)
        return A_CHOICE;
    return strcmp(option->value, "FILE") == 0  ? A_FILE
           : strcmp(option->value, "DIR") == 0 ? A_FOLDER
                                               : FREE_TEXT;
}

/* Separated by spaces. Names of commands, options and choices need no quoting. */
static const char *choices_of(struct vms_arena *arena, const struct vms_option *option) {
    const char *list = "", *choice;
    for (size_t i = 0; option->choice && (choice = option->choice(i)); i++)
        list = vms_arena_printf(arena, "%s%s%s", list, i ? " " : "", choice);
    return list;
}

/* For the inside of single quotes, with a backslash before each of `special`. */
static void put_quoted(FILE *out, const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void put_bash_option(FILE *out, struct vms_arena *arena, const struct vms_option *option) {
    const char *const takes[] = {[NO_VALUE] = "",
                                 [A_FILE] = "FILE",
                                 [A_FOLDER] = "DIR",
                                 [A_CHOICE] = choices_of(arena, option),
                                 [FREE_TEXT] = "TEXT"};
    fprintf(out, "            [--%s]='%s'", option->name, takes[kind_of(option)]);
    if (option->letter)
        fprintf(out, " [-%c]='%s'", option->letter, takes[kind_of(option)]);
    putc('\n', out);
}

void vms_bash_table(FILE *out, struct vms_arena *arena) {
    fputs("    commands='help", out);
    for (const struct vms_command *const *command = vms_commands; *command; command++)
        fprintf(out, " %s", (*command)->name);
    fputs("'\n    case $1 in\n", out);
    for (const struct vms_command *const *command = vms_commands; *command; command++) {
        fprintf(out, "    %s)\n        wraps=%s\n        takes=(\n", (*command)->name,
                (*command)->operands_end_options ? "true" : "false");
        for (const struct vms_option *const *option = (*command)->options; *option; option++)
            put_bash_option(out, arena, *option);
        fputs("        ) ;;\n", out);
    }
    fputs("    *) return 1 ;;\n    esac\n", out);
}

/* One of _arguments' specifications: '*--to=[what to write]:FORM:(csv jsonl)' */
static void put_zsh_option(FILE *out, struct vms_arena *arena, const struct vms_option *option) {
    const char *const actions[] = {[A_FILE] = "_files",
                                   [A_FOLDER] = "_files -/",
                                   [A_CHOICE] = vms_arena_printf(arena, "(%s)", choices_of(arena, option)),
                                   [FREE_TEXT] = " "};
    fputs(option->value ? "        '*'" : "        ", out);
    const char *name = vms_arena_printf(arena, "--%s%s", option->name, option->value ? "=" : "");
    if (option->letter)
        fprintf(out, "{-%c%s,%s}'[", option->letter, option->value ? "+" : "", name);
    else
        fprintf(out, "%s'[", name);
    put_quoted(out, option->help, "\\[]:");
    putc(']', out);
    if (option->value)
        fprintf(out, ":%s:%s", option->value, actions[kind_of(option)]);
    fputs("'\n", out);
}

void vms_zsh_table(FILE *out, struct vms_arena *arena) {
    fputs("  subcommands=(\n", out);
    for (const struct vms_command *const *command = vms_commands; *command; command++) {
        fprintf(out, "    '%s:", (*command)->name);
        put_quoted(out, (*command)->summary, "\\");
        fputs("'\n", out);
    }
    fputs("  )\n  case $1 in\n", out);
    for (const struct vms_command *const *command = vms_commands; *command; command++) {
        fprintf(out, "    %s)\n      wraps=%s\n      specs=(\n", (*command)->name,
                (*command)->operands_end_options ? "true" : "false");
        for (const struct vms_option *const *option = (*command)->options; *option; option++)
            put_zsh_option(out, arena, *option);
        fputs("      ) ;;\n", out);
    }
    fputs("    *) return 1 ;;\n  esac\n", out);
}

static void put_fish_option(FILE *out, struct vms_arena *arena, const struct vms_command *command,
                            const struct vms_option *option) {
    const char *const values[] = {[NO_VALUE] = "",
                                  [A_FILE] = " -rF",
                                  [A_FOLDER] = " -xa '(__fish_complete_directories)'",
                                  [A_CHOICE] =
                                      vms_arena_printf(arena, " -xa '%s'", choices_of(arena, option)),
                                  [FREE_TEXT] = " -x"};
    fprintf(out, "complete -c vmscope -n '__vmscope_in %s' -l %s", command->name, option->name);
    if (option->letter)
        fprintf(out, " -s %c", option->letter);
    fprintf(out, "%s -d '", values[kind_of(option)]);
    put_quoted(out, option->help, "\\");
    fputs("'\n", out);
}

/* Where the wrapped command starts depends on which of the options before it take a value. */
static void put_fish_wrapper(FILE *out, const struct vms_command *command) {
    fprintf(out, "set -g __vmscope_wraps_%s", command->name);
    for (const struct vms_option *const *option = command->options; *option; option++) {
        if ((*option)->value)
            fprintf(out, " --%s", (*option)->name);
        if ((*option)->value && (*option)->letter)
            fprintf(out, " -%c", (*option)->letter);
    }
    putc('\n', out);
}

void vms_fish_table(FILE *out, struct vms_arena *arena) {
    fputs("set -g __vmscope_commands help\n", out);
    for (const struct vms_command *const *command = vms_commands; *command; command++) {
        fprintf(out, "\nset -a __vmscope_commands %s\n", (*command)->name);
        fprintf(out, "complete -c vmscope -n __vmscope_wants_command -a %s -d '", (*command)->name);
        put_quoted(out, (*command)->summary, "\\");
        fputs("'\n", out);
        if ((*command)->operands_end_options)
            put_fish_wrapper(out, *command);
        for (const struct vms_option *const *option = (*command)->options; *option; option++)
            put_fish_option(out, arena, *command, *option);
    }
}
