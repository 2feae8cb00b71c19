#include "jit/profile.h"

#include "base/limits.h"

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
    *function = (struct vms_jit_function){.index = profile->functions.count - 1,
                                          .name = name,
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

struct vms_jit_origin vms_jit_copy_origin(struct vms_jit_profile *profile, struct vms_jit_origin origin) {
    struct vms_jit_frame *frames =
        origin.depth ? VMS_NEW(&profile->arena, struct vms_jit_frame, origin.depth) : NULL;
    if (!frames)
        return (struct vms_jit_origin){0};
    memcpy(frames, origin.frames, origin.depth * sizeof *frames);
    return (struct vms_jit_origin){frames, origin.depth};
}

struct vms_jit_exit *vms_jit_add_exit(struct vms_jit_profile *profile,
                                      struct vms_jit_compilation *compilation, struct vms_jit_origin origin) {
    struct vms_jit_exit *exit = VMS_NEW(&profile->arena, struct vms_jit_exit, 1);
    origin = vms_jit_copy_origin(profile, origin);
    if (!exit || !origin.depth)
        return NULL;
    *exit = (struct vms_jit_exit){.compilation = compilation, .origin = origin, .reason = "", .count = 1};
    *(compilation->exits ? &compilation->last_exit->next : &compilation->exits) = exit;
    return compilation->last_exit = exit;
}

/* Takes ":12" from the end. */
static bool take_last_number(struct vms_span *text, int64_t *number) {
    const char *colon = text->len ? memrchr(text->at, ':', text->len) : NULL;
    if (!colon)
        return false;
    struct vms_span digits = vms_span_between(colon + 1, vms_span_end(*text));
    *text = vms_span_between(text->at, colon);
    return vms_take_int(&digits, number) && !digits.len;
}

struct vms_span vms_jit_without_url(struct vms_jit_profile *profile, struct vms_span text) {
    struct vms_span url = text;
    char *path = vms_take(&url, "file://") ? VMS_NEW(&profile->arena, char, url.len) : NULL;
    if (!path)
        return text;
    size_t len = 0;
    while (url.len) {
        struct vms_span digits = {url.at + 1, 2};
        uint64_t byte;
        bool escaped = url.len > 2 && *url.at == '%' && vms_take_hex(&digits, &byte) && !digits.len;
        path[len++] = escaped ? (char)byte : *url.at;
        vms_skip(&url, escaped ? 3 : 1);
    }
    return (struct vms_span){path, len};
}

const struct vms_jit_place *vms_jit_place_of(struct vms_jit_profile *profile, struct vms_span text) {
    text = vms_jit_without_url(profile, text);
    struct vms_span script = text;
    int64_t line, column;
    if (!take_last_number(&script, &column) || !take_last_number(&script, &line))
        return NULL;
    struct vms_jit_place *place = vms_jit_entry(&profile->places, text, &profile->arena, sizeof *place);
    if (place && !place->text)
        *place = (struct vms_jit_place){.text = vms_jit_word(profile, text),
                                        .script = vms_jit_word(profile, script),
                                        .line = line,
                                        .column = column};
    return place;
}

int vms_jit_compare_places(const struct vms_jit_place *a, const struct vms_jit_place *b) {
    if (a->script != b->script)
        return strcmp(a->script, b->script);
    return a->line != b->line ? vms_jit_compare(a->line, b->line) : vms_jit_compare(a->column, b->column);
}

const char *vms_jit_word(struct vms_jit_profile *profile, struct vms_span text) {
    struct vms_buffer spelled = {0};
    bool ok = true;
    if (vms_find_char(text, '\0')) {
        for (size_t i = 0; ok && i < text.len; i++)
            ok = vms_buffer_add(&spelled,
                                text.at[i] ? (struct vms_span){text.at + i, 1} : vms_span_of("\\x00"));
        text = vms_buffer_span(&spelled);
    }
    uint32_t number = vms_names_add(&profile->words, text);
    profile->arena.failed |= !ok || (text.len && !number);
    free(spelled.items);
    return vms_names_text(&profile->words, number).at;
}

void vms_jit_warn(struct vms_jit_profile *profile, const char *format, ...) {
    if (++profile->warning_count > VMS_MAX_WARNINGS)
        return;
    va_list values;
    va_start(values, format);
    const char *warning = vms_arena_vprintf(&profile->arena, format, values);
    va_end(values);
    (void)VMS_JIT_PUSH(profile, warnings, warning);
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
    for (size_t i = 0; i < profile->documents.count; i++) {
        free(profile->documents.items[i].text);
        vms_json_parser_free(profile->documents.items[i].parser);
    }
    free(profile->documents.items);
    free(profile->functions.items);
    free(profile->compilations.items);
    free(profile->events.items);
    free(profile->caches.items);
    free(profile->inputs.items);
    free(profile->warnings.items);
    vms_jit_index_free(&profile->places);
    vms_jit_index_free(&profile->scripts);
    vms_names_free(&profile->words);
    vms_arena_free(&profile->arena);
    *profile = (struct vms_jit_profile){0};
}
