/* profile.h - the one model of what a JIT did: functions, their compilations, and the exits from those.
 *
 * Readers fill in what their format gives; a figure that it does not give is VMS_ABSENT, and text is "".
 * Fields under "Tallied" are filled in by vms_jit_settle once all input is read.
 */
#ifndef VMS_JIT_PROFILE_H
#define VMS_JIT_PROFILE_H

#include "base/json.h"
#include "base/number.h"
#include "jit/engine.h"
#include "jit/index.h"

enum {
    VMS_JIT_MAX_INLINE_DEPTH = 64
};

/* There is one of these for each distinct position, so they compare as pointers. */
struct vms_jit_place {
    const char *text; /* "/app/cart.js:4:15" */
    const char *script;
    int64_t line, column;   /* From 1. A column counts UTF-16 units. */
    struct vms_span source; /* From the start of that line to the end of the script, if it is at hand. */
    size_t source_offset;   /* Of the column, in bytes. */
};

/* Has no padding, so an origin's bytes serve as a key. */
struct vms_jit_frame {
    struct vms_jit_function *function; /* NULL for an inlined function that the log does not identify. */
    const struct vms_jit_place *place; /* Or NULL. */
    int64_t offset;                    /* In the function's bytecode. */
};

/* The first frame is in the compiled function; each but the last is a call that was inlined. */
struct vms_jit_origin {
    const struct vms_jit_frame *frames;
    size_t depth;
};

struct vms_jit_counts {
    int64_t by_tier[VMS_JIT_MAX_TIERS];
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

struct vms_jit_function {
    size_t index;
    const char *name; /* "" if anonymous; NULL if the log does not say. */
    const char *hash;
    const struct vms_jit_place *place; /* Or NULL. */
    bool internal;                     /* The runtime's own code. */
    bool inlined_in_top_tier;          /* Where the log lists what was inlined, and has no origins for it. */
    struct vms_span source;
    int64_t bytecode_size;
    struct vms_jit_listing bytecode;
    struct vms_jit_compilation *compilations, *last_compilation;
    int64_t compilation_count;

    /* Tallied. */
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
    struct vms_jit_origin origin;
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
    struct vms_jit_origin origin;
    int64_t count;
};

/* Some lines of compiler output. */
struct vms_jit_description {
    struct vms_jit_origin origin;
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

/* A property access that remembers the shapes it has seen. */
struct vms_jit_cache {
    struct vms_jit_frame site;
    const char *access; /* "load", "keyed store" */
    const char *key;    /* The property last asked for. */
    const char *state;
    bool too_many_shapes;
    bool in_top_tier; /* Seen running in code of the top tier. */
    int64_t shapes;   /* Distinct ones seen, at least. */
    int64_t misses, executions;
};

/* What a profile's text points into. */
struct vms_jit_document {
    char *text;
    struct vms_json_parser *parser;
};

/* Zero it to start. Running out of memory sets arena.failed. */
struct vms_jit_profile {
    const struct vms_jit_engine *engine;
    const char *format;
    size_t tier_count;
    bool has_bytecode;     /* And counts for it. */
    bool has_compilations; /* Also those that were never left. */
    bool has_caches;
    int64_t deopt_count; /* As the engine reports them: jettisons, or bailouts and invalidations. */

    VMS_ARRAY(struct vms_jit_function *) functions;
    VMS_ARRAY(struct vms_jit_compilation *) compilations;
    VMS_ARRAY(struct vms_jit_event) events;
    VMS_ARRAY(struct vms_jit_cache *) caches;
    VMS_ARRAY(const char *) inputs;
    VMS_ARRAY(const char *) warnings;
    int64_t warning_count; /* With those past VMS_MAX_WARNINGS. */

    struct vms_jit_index places, scripts; /* Of vms_jit_place and of vms_span, by their text. */
    VMS_ARRAY(struct vms_jit_document) documents;
    struct vms_names words;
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
                                      struct vms_jit_compilation *compilation, struct vms_jit_origin origin);
/* The place for "script:line:column"; NULL too if the text is not of that form. */
const struct vms_jit_place *vms_jit_place_of(struct vms_jit_profile *profile, struct vms_span text);

/* A file: URL as the path that it stands for, in lasting memory; other text as it is. */
struct vms_span vms_jit_without_url(struct vms_jit_profile *profile, struct vms_span text);

/* A lasting copy, shared between equal texts. NUL is spelled \x00. */
const char *vms_jit_word(struct vms_jit_profile *profile, struct vms_span text);
struct vms_jit_origin vms_jit_copy_origin(struct vms_jit_profile *profile, struct vms_jit_origin origin);
void vms_jit_warn(struct vms_jit_profile *profile, const char *format, ...) VMS_PRINTF(2, 3);
void vms_jit_profile_free(struct vms_jit_profile *profile);

/* By script, line and column. */
int vms_jit_compare_places(const struct vms_jit_place *a, const struct vms_jit_place *b);

/* The instruction that starts at `offset`, or NULL. */
struct vms_jit_instruction *vms_jit_instruction_at(const struct vms_jit_listing *listing, int64_t offset);

/* For qsort. */
static inline int vms_jit_compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* The origin must not be empty. */
static inline const struct vms_jit_frame *vms_jit_innermost(struct vms_jit_origin origin) {
    return &origin.frames[origin.depth - 1];
}

static inline struct vms_span vms_jit_origin_key(struct vms_jit_origin origin) {
    return (struct vms_span){(const char *)origin.frames, origin.depth * sizeof *origin.frames};
}

#endif
