/* profile.h - the one model of what a JIT did: functions, their compilations, and the exits from those.
 *
 * Readers fill in what their format gives; a figure that it does not give is VMS_ABSENT, and text is "".
 * An origin is a stack that starts in the compiled function, and whose calls were all inlined.
 * Fields under "Tallied" are filled in by vms_jit_settle once all input is read.
 */
#ifndef VMS_JIT_PROFILE_H
#define VMS_JIT_PROFILE_H

#include "base/error.h"
#include "base/warnings.h"
#include "code/code.h"
#include "jit/engine.h"

enum {
    VMS_JIT_MAX_INLINE_DEPTH = 64
};

struct vms_jit_counts {
    int64_t by_tier[VMS_JIT_MAX_TIERS];
};

/* A property is named in the code, as in a.b, or by a key, as in a[b]. */
enum vms_jit_naming {
    VMS_JIT_NAMED,
    VMS_JIT_KEYED,
    VMS_JIT_NAMINGS
};

/* Counts of CPU samples. A function has those of its own code, wherever that was inlined, and those of the
 * built-ins that it called; not those of the other functions that it called. */
struct vms_jit_samples {
    int64_t all;
    int64_t by_tier[VMS_JIT_INTERPRETER + 1]; /* All 0 where the samples name no tiers. */
    int64_t inlined;
    int64_t unoptimized;              /* On instructions that an optimizing tier would have compiled. */
    int64_t lookups[VMS_JIT_NAMINGS]; /* Optimized code searching for a property. */
};

struct vms_jit_instruction {
    int64_t offset;
    struct vms_span opcode, text;
    /* Tallied. */
    struct vms_jit_counts source;  /* Runs of this instruction, wherever it was inlined. */
    struct vms_jit_counts machine; /* Runs of the code made for it in its own function's compilations. */
    struct vms_jit_exit *exits, *last_exit;
};

/* A function's bytecode, in order of offset. */
struct vms_jit_listing {
    struct vms_span *header;
    struct vms_jit_instruction *instructions;
    size_t header_count, count;
};

/* Namesakes, and one function in two processes, each have a history of their own. So each holds its
 * vms_code_function, and meets other models' at its place. */
struct vms_jit_function {
    struct vms_code_function code; /* First, for vms_jit_owner. */
    size_t index;
    const char *hash;
    bool inlined_in_top_tier; /* Where the log lists what was inlined, and has no origins for it. */
    struct vms_span source;
    int64_t bytecode_size;
    struct vms_jit_listing bytecode;
    struct vms_jit_compilation *compilations, *last_compilation;
    int64_t compilation_count;
    const struct vms_jit_obstacle *obstacle; /* Or NULL. */
    bool is_sampled;                         /* Otherwise `samples` being 0 says nothing. */
    bool is_only_sampled;                    /* The JIT's log does not have it. */
    struct vms_jit_samples samples;

    /* Tallied. */
    /* Shared with the same function in other threads and processes, and with the namesakes that the samples
     * do not tell it from. NULL if nothing is known of its samples. */
    struct vms_jit_samples *pooled;
    const char *label;  /* "mix#B1czRT" */
    const char *handle; /* The label, made to select this function alone: "twin#ChOMs3@2". */
    struct vms_jit_counts source_counts, machine_counts, compiled;
    int64_t source_peak, machine_peak; /* Of the hottest instruction, all tiers together. */
    int64_t inline_sites, inlined_copies;
    int64_t exit_count; /* At its own instructions, in whichever function's code. */
    int64_t compile_ns;
};

struct vms_jit_exit {
    struct vms_jit_compilation *compilation;
    struct vms_code_stack origin;
    bool owners_guessed; /* The inlined frames' functions are only the nearest ones in the script. */
    const char *reason;
    int64_t count;
    bool is_watchpoint;
    uint64_t *addresses;
    size_t address_count;
    struct vms_jit_exit *next;      /* In its compilation. */
    struct vms_jit_exit *next_here; /* At its instruction. */
};

struct vms_jit_counter {
    struct vms_code_stack origin;
    int64_t count;
};

/* Some lines of compiler output. */
struct vms_jit_description {
    struct vms_code_stack origin;
    struct vms_span text;
};

/* A function's bytecode as the compiler saw it, with predicted types. */
struct vms_jit_reading {
    struct vms_jit_function *function;
    struct vms_jit_listing listing;
};

/* When something happened. */
struct vms_jit_moment {
    int64_t order; /* Rises through one input. */
    int64_t ns;    /* Since that input began. */
};

struct vms_jit_compilation {
    struct vms_jit_function *function;
    struct vms_jit_compilation *next; /* Of the same function. */
    size_t index;                     /* In the profile. */
    int64_t number;                   /* In its function, from 1. */
    const char *kind;
    size_t tier;
    int64_t compile_ns;
    struct vms_jit_moment born, died;

    bool discarded;
    const char *discard_reason; /* "" if the log gives none besides the exits. */
    const char *discard_detail;
    struct vms_jit_exit *exits, *last_exit;

    int64_t inlined_gets, inlined_puts, inlined_calls;
    struct vms_jit_counter *counters;
    struct vms_jit_description *descriptions;
    struct vms_jit_reading *readings;
    size_t counter_count, description_count, reading_count;
};

struct vms_jit_event {
    double seconds; /* On the log's own clock; NAN if it has none. */
    int64_t line;
    const struct vms_jit_function *function;
    const struct vms_jit_compilation *compilation; /* Or NULL. */
    const char *summary, *detail;
};

/* Why even optimized code has to search for a property. */
enum vms_jit_snag {
    VMS_JIT_NO_SNAG,
    VMS_JIT_MANY_SHAPES,
    VMS_JIT_DICTIONARY, /* The object is stored as a hash table. */
    VMS_JIT_STRINGS,    /* Many shapes, but all are the engine's own forms of a string. */
    VMS_JIT_SNAGS
};

/* What turned an object into a hash table. */
struct vms_jit_conversion {
    const char *words;          /* Follows "when": "a property was deleted". */
    const char *advice;         /* A sentence. */
    struct vms_code_frame site; /* Its function is NULL if the log does not say. */
};

/* A property access that remembers the shapes it has seen. */
struct vms_jit_cache {
    struct vms_code_frame site;
    const char *access; /* "load", "keyed store" */
    const char *key;    /* The property last asked for. */
    const char *state;
    enum vms_jit_naming naming;
    bool stores;
    enum vms_jit_snag snag;
    /* Of a dictionary. NULL if only the samples show it, so that a proxy or a native object may be meant. */
    const struct vms_jit_conversion *conversion;
    bool in_top_tier; /* Seen running in code of the top tier. */
    int64_t shapes;   /* Distinct ones seen, at least. */
    int64_t misses, executions;
    int64_t samples; /* Those that could be placed at this very access. */
};

/* The samples at one instruction, from a file that holds nothing else. */
struct vms_jit_spot {
    const struct vms_jit_function *function;
    int64_t offset, samples;
};

struct vms_jit_sampling {
    const char *title; /* Of their source: "v8.log". NULL if there are none. */
    int64_t count;     /* With the engine's own work, and without the time spent waiting. */
    int64_t uncounted; /* In native code, where that includes the profiler's own work. */
    int64_t interval_ns;
    bool has_tiers, has_lookups;
};

/* Zero it and set `code` to start. Running out of memory sets arena.failed. */
struct vms_jit_profile {
    const struct vms_jit_engine *engine;
    const char *format, *format_title; /* "v8-log", "v8.log" */
    bool is_brief;                     /* The engine has another format, which tells the same and more. */
    bool is_samples_only;              /* Its functions are to be joined to another format's. */
    struct vms_error fault; /* Why nothing in it can be trusted; its status is VMS_OK if there is none. */
    size_t tier_count;
    bool has_bytecode;     /* And counts for it. */
    bool has_compilations; /* Also those that were never left. */
    bool has_caches, has_places;
    int64_t deopt_count;   /* As the engine reports them: jettisons, or bailouts and invalidations. */
    int64_t unread_deopts; /* Damaged, or in a form that is not known. */
    struct vms_jit_sampling sampling;

    VMS_ARRAY(struct vms_jit_function *) functions;
    VMS_ARRAY(struct vms_jit_compilation *) compilations;
    VMS_ARRAY(struct vms_jit_event) events;
    VMS_ARRAY(struct vms_jit_cache *) caches;
    VMS_ARRAY(struct vms_jit_spot) spots;
    VMS_ARRAY(const char *) inputs; /* The files that added functions. */
    const char *input;              /* The file being read. */
    struct vms_warnings warnings;
    int64_t warning_count; /* With those past VMS_MAX_WARNINGS. */

    struct vms_code *code;
    struct vms_arena arena;
};

/* Appends to one of the profile's arrays, or notes the failure. */
#define VMS_JIT_PUSH(profile, array, ...)                                                                    \
    (VMS_PUSH((profile)->array, __VA_ARGS__) || ((profile)->arena.failed = true, false))

/* These give NULL when out of memory. */
struct vms_jit_function *vms_jit_add_function(struct vms_jit_profile *profile, const char *name);
struct vms_jit_compilation *vms_jit_add_compilation(struct vms_jit_profile *profile,
                                                    struct vms_jit_function *function, size_t tier);
/* Copies the origin. */
struct vms_jit_exit *vms_jit_add_exit(struct vms_jit_profile *profile,
                                      struct vms_jit_compilation *compilation, struct vms_code_stack origin);
/* Counts `count` samples in that tier. `is_own` is false for time in a built-in, which no tier speeds up. */
void vms_jit_add_samples(const struct vms_jit_profile *profile, struct vms_jit_function *function,
                         size_t tier, int64_t count, bool is_own);
void vms_jit_warn(struct vms_jit_profile *profile, const char *format, ...) VMS_PRINTF(2, 3);
void vms_jit_profile_free(struct vms_jit_profile *profile);

/* The instruction that starts at `offset`, or NULL. */
struct vms_jit_instruction *vms_jit_instruction_at(const struct vms_jit_listing *listing, int64_t offset);

/* For qsort. */
static inline int vms_jit_compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* The function of a frame of an origin; NULL for an inlined one that the log does not identify. */
static inline struct vms_jit_function *vms_jit_owner(const struct vms_code_frame *frame) {
    return (struct vms_jit_function *)frame->function;
}

/* Where it starts, in the source as it was written; or NULL. */
static inline const struct vms_code_place *vms_jit_place_of(const struct vms_jit_function *function) {
    return vms_code_as_written(function->code.place);
}

/* `function` may be NULL. */
static inline const struct vms_code_function *vms_jit_code_of(const struct vms_jit_function *function) {
    return function ? &function->code : NULL;
}

#endif
