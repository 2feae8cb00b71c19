/* culprit.h - what a finding blames: a place in the program's code and, for memory, what is made there and
 * what holds it. `vmscope heap` calls one a suspect. Whatever the input does not give is NULL, empty or 0. */
#ifndef VMS_ANALYSE_CULPRIT_H
#define VMS_ANALYSE_CULPRIT_H

#include "code/code.h"

struct vms_heap_origin;

/* The usual ways of holding too much. */
enum vms_hold_shape {
    VMS_NO_SHAPE,
    VMS_HELD_AS_MAP,
    VMS_HELD_AS_LIST,
    VMS_HELD_AS_LISTENERS,
    VMS_HELD_AS_TIMERS,
    VMS_HELD_AS_CHAIN,
    VMS_HELD_AS_BACKLOG,
    VMS_HELD_AS_THREAD_LOCAL,
    VMS_HELD_AS_VIEWS,
    VMS_HELD_AS_SUBSTRINGS,
    VMS_HELD_AS_PROMISES,
    VMS_HELD_AS_THREADS,
    VMS_HELD_AS_CLASS_LOADERS,
};

/* Whose code a function is, the nearest to the user first. */
enum vms_owner {
    VMS_OF_PROGRAM,
    VMS_OF_DEPENDENCY,
    VMS_OF_RUNTIME,
};

/* A function, and a place in it. */
struct vms_site {
    const char *function;
    const struct vms_code_place *place;
};

/* Like objects within a suspect. */
struct vms_part {
    const char *path, *type;
    int64_t bytes, objects;
    const char *example; /* The start of one string, if the user asked to see those. */
};

struct vms_other_path {
    const char *held_by;
    int64_t references;
};

struct vms_culprit {
    /* The code. For memory, that which allocated it. */
    const char *function;
    const struct vms_code_place *place;

    /* Of a JIT's finding. */
    const char *function_id; /* Selects that function alone in the JIT explorer. */
    const char *inlined;     /* The id of the function that holds the place, if that was inlined into it. */
    const char *position;    /* The place in words, or else an offset in bytecode. */
    bool is_exact;           /* The place is the very expression, and not only the start of its function. */
    /* What to show where there is no source file. */
    struct vms_span function_source, instruction;

    /* Of memory: what was allocated, is held, or was gained, by the list that it is in. */
    int64_t bytes, objects;
    double share; /* Of all such bytes in its process. */
    const char *type;
    const struct vms_heap_origin *origin; /* One of the inputs of its process. */
    const char *process;                  /* If the inputs tell of several. */
    enum vms_owner owner;                 /* Of `function`. */
    struct vms_site caller;               /* The program's nearest frame, if `function` is a dependency's. */
    bool is_site_inferred;     /* A profile's site was matched to a dump's holder by their sizes. */
    const char *held_by;       /* "settings._events.reloaded (Array)" */
    const char *holder_script; /* Where the variable that starts that path is declared. */
    struct vms_site closure;   /* The program's function that each of the objects is or holds. */
    /* The program's variable or field at the end of that path, and the script to look for it in; and, once
     * read/store.h has found it, the line that adds to it. */
    const char *store_name, *store_script;
    const struct vms_code_place *store;
    enum vms_hold_shape shape;

    /* From a dump. */
    int64_t held_bytes;           /* All that it holds at the end. */
    int64_t retained_bytes;       /* Of those, what nothing else holds; absent if the dump is partial. */
    int64_t outside_bytes;        /* Of those, what lies outside the collected heap. */
    const struct vms_part *parts; /* The largest first. */
    const struct vms_other_path *other_paths;
    size_t part_count, other_path_count;
};

static inline bool vms_is_mostly_off_heap(const struct vms_culprit *suspect) {
    return suspect->outside_bytes > suspect->held_bytes / 2;
}

#endif
