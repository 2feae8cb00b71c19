/* switch.h - how to turn a runtime's log on and keep it out of the program's own output.
 *
 * The tables are read/RUNTIME/switches.c. They are also linked into the helpers that `vmscope run` puts
 * inside other programs, so they hold constants and nothing else.
 *
 * Neighbouring rows with one name are alternatives: each process takes the first whose conditions all hold.
 * Every list ends with a zeroed row or at its bound.
 */
#ifndef VMS_TIMELINE_SWITCH_H
#define VMS_TIMELINE_SWITCH_H

#include <stdbool.h>
#include <stddef.h>

/* Holds "jit", "phases" and "heap" when the user asks for them, and the name of a row whose starter is
 * needed. */
#define VMS_WANTED_VARIABLE "VMSCOPE_CAPTURE_WITH"

enum vms_test {
    VMS_EXPORTS = 1, /* The process has a symbol called `name`. */
    VMS_VARIABLE,    /* The variable `name` is set, and holds `text` if that is given. */
    /* One of the runtime's own arguments is the option `name`, with or without a value. A last * stands for
     * any ending, and _ counts as -. */
    VMS_OPTION,
    VMS_ANY_OPTION,  /* The same, but it may come after the program's name too. */
    VMS_OPTION_IN,   /* The variable `name` holds the option `text`, likewise. */
    VMS_RUNS,        /* The executable is called `name`, less any version. */
    VMS_ANSWERS_YES, /* The process has a function `name`, of no arguments, and it returns true. */
    VMS_HAS_HELPER,  /* The file `name` was built and installed. */
};

struct vms_condition {
    enum vms_test test;
    const char *name, *text;
    bool negated;
};

#define VMS_IF_EXPORTS(symbol)                                                                               \
    { .test = VMS_EXPORTS, .name = (symbol) }
#define VMS_IF_OPTION(option)                                                                                \
    { .test = VMS_OPTION, .name = (option) }
#define VMS_IF_OPTION_IN(variable, option)                                                                   \
    { .test = VMS_OPTION_IN, .name = (variable), .text = (option) }
#define VMS_IF_UNSET(variable)                                                                               \
    { .test = VMS_VARIABLE, .name = (variable), .negated = true }
#define VMS_WANTS(feature)                                                                                   \
    { .test = VMS_VARIABLE, .name = VMS_WANTED_VARIABLE, .text = (feature) }

enum vms_means {
    VMS_ON_LOOKUP = 1,   /* The runtime's getenv sees it; the environment itself stays as it was. */
    VMS_ON_FIRST_LOOKUP, /* The same, but only once, so that the program's own lookups see the truth. */
    VMS_BY_CALL,         /* `name` is a function of one string, which is called once, before main. */
    VMS_EXPORTED,        /* Put in the command's environment: for a runtime that does not use getenv. */
    VMS_REMOVED,         /* Items that hold `value` are taken out of the variable, for children too. */
    VMS_PRELOADED,       /* `value` is a library among the helpers. */
    VMS_PROBED,          /* `value` is a probe among the helpers: see timeline/probe.h. */
};

/* In `value`, {log} is this process's log file, {logs} the folder of all logs, and {helpers} that of the
 * helpers. None of them needs quoting. In a path that the runtime gives to fopen, %p is its pid. A runtime
 * that opens its log some other way adds {copy} to the name, which tells apart processes with one pid. */
struct vms_switch_setting {
    enum vms_means means;
    const char *name, *value;
    const char *separator;    /* Goes between the user's own value and this one. NULL replaces theirs. */
    const char *after_lookup; /* A call waits until the runtime first looks this variable up. */
};

enum vms_printer {
    VMS_VFPRINTF = 1,
    VMS_FPRINTF,
    VMS_FWRITE,
};

enum vms_route {
    VMS_TO_LOG,  /* Into the log, and out of the program's output unless the user asked for it too. */
    VMS_TO_BOTH, /* The program would have printed it anyway. */
    VMS_DROPPED, /* Noise that our settings cause. */
    VMS_ECHO,    /* It prints the first setting's name and value: give it the user's own value, or drop it. */
};

/* A call of C's stdio that begins a record. The record goes on, call by call, to the end of its line. */
struct vms_print {
    enum vms_printer printer;
    int descriptor;     /* 1 or 2; 0 for any. */
    const char *format; /* How the format string starts. A program's own text never passes as one. */
    const char *text;   /* What the first 80 bytes of output hold, or for fwrite start with; or NULL. */
    enum vms_route route;
    bool many_threads; /* Other threads add words to the line. */
};

/* For a runtime that a preloaded library cannot reach: a helper starts its programs. */
struct vms_starter {
    const char *helper;
    const char *sections[2]; /* Its programs are the ELF files that have one of these. */
    /* The tool that builds and starts programs, its subcommands that do so, and its option that names a
     * program to start them with. */
    const char *launcher, *launches[2], *launcher_option;
};

struct vms_switch {
    const char *name; /* Also names the log: NAME-PID.log. */
    struct vms_condition when[4];
    struct vms_condition when_any[4]; /* If there are any, one of these must hold too. */
    struct vms_switch_setting settings[5];
    const struct vms_print *prints;
    const struct vms_starter *starter; /* The same in each row of its table. */
    const char *why_left_alone;        /* For the user, if the run will lack collections of this process. */
    bool users_own; /* The user turned this log on, and still gets it where they expect it. */
    bool stamped;   /* Records have no clock, so each line gets the time at which it ended. */
};

#endif
