#include "jit/profile.h"

#include <stdlib.h>

const struct vms_jit_reason *vms_jit_explain(const struct vms_jit_reason *table, const char *words) {
    while (table->pattern && !strstr(words, table->pattern))
        table++;
    return table;
}

struct vms_jit_function *vms_jit_add_function(struct vms_jit_profile *profile, const char *name) {
    struct vms_jit_function *function = VMS_NEW(&profile->arena, struct vms_jit_function, 1);
    if (!function || !VMS_JIT_PUSH(profile, functions, function))
        return NULL;
    if (!profile->inputs.count || profile->inputs.items[profile->inputs.count - 1] != profile->input)
        (void)VMS_JIT_PUSH(profile, inputs, profile->input);
    *function = (struct vms_jit_function){.index = profile->functions.count - 1,
                                          .code = {.name = name},
                                          .hash = "",
                                          .source = vms_span_of(""),
                                          .bytecode_size = VMS_ABSENT,
                                          .compile_ns = VMS_ABSENT};
    return function;
}

struct vms_jit_compilation *vms_jit_add_compilation(struct vms_jit_profile *profile,
                                                    struct vms_jit_function *function, size_t tier) {
    struct vms_jit_compilation *compilation = VMS_NEW(&profile->arena, struct vms_jit_compilation, 1);
    if (!compilation || !VMS_JIT_PUSH(profile, compilations, compilation))
        return NULL;
    *compilation = (struct vms_jit_compilation){.function = function,
                                                .index = profile->compilations.count - 1,
                                                .number = ++function->compilation_count,
                                                .kind = profile->engine->tiers[tier].name,
                                                .tier = tier,
                                                .compile_ns = VMS_ABSENT,
                                                .born = {VMS_ABSENT, VMS_ABSENT},
                                                .died = {VMS_ABSENT, VMS_ABSENT},
                                                .discard_reason = "",
                                                .discard_detail = "",
                                                .inlined_gets = VMS_ABSENT,
                                                .inlined_puts = VMS_ABSENT,
                                                .inlined_calls = VMS_ABSENT};
    *(function->compilations ? &function->last_compilation->next : &function->compilations) = compilation;
    return function->last_compilation = compilation;
}

struct vms_jit_exit *vms_jit_add_exit(struct vms_jit_profile *profile,
                                      struct vms_jit_compilation *compilation, struct vms_code_stack origin) {
    struct vms_jit_exit *exit = VMS_NEW(&profile->arena, struct vms_jit_exit, 1);
    origin = vms_code_stack(profile->code, origin);
    if (!exit || !origin.depth)
        return NULL;
    *exit = (struct vms_jit_exit){.compilation = compilation, .origin = origin, .reason = "", .count = 1};
    *(compilation->exits ? &compilation->last_exit->next : &compilation->exits) = exit;
    return compilation->last_exit = exit;
}

void vms_jit_add_samples(const struct vms_jit_profile *profile, struct vms_jit_function *function,
                         size_t tier, int64_t count, bool is_own) {
    function->samples.all += count;
    function->samples.by_tier[tier] += count;
    if (is_own && !vms_jit_tier_optimizes(profile->engine, tier))
        function->samples.unoptimized += count;
}

void vms_jit_warn(struct vms_jit_profile *profile, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vms_add_warning(&profile->warnings, &profile->warning_count, &profile->arena, format, values);
    va_end(values);
}

struct vms_jit_instruction *vms_jit_instruction_at(const struct vms_jit_listing *listing, int64_t offset) {
    size_t low = 0, high = listing->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (listing->instructions[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < listing->count && listing->instructions[low].offset == offset ? &listing->instructions[low]
                                                                               : NULL;
}

void vms_jit_profile_free(struct vms_jit_profile *profile) {
    free(profile->functions.items);
    free(profile->compilations.items);
    free(profile->events.items);
    free(profile->caches.items);
    free(profile->spots.items);
    free(profile->inputs.items);
    free(profile->warnings.items);
    vms_arena_free(&profile->arena);
    *profile = (struct vms_jit_profile){0};
}
