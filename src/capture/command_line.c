#include "capture/launch.h"

#include "capture/linux/executable.h"
#include "capture/switches.h"
#include "read/registry.h"

#include <stdlib.h>

/* Only one runtime has a starter. */
static const struct vms_switch *row_with_starter(void) {
    const struct vms_runtime *const *runtime = vms_runtimes;
    while (!(*runtime)->switches || !(*runtime)->switches->starter)
        runtime++;
    return (*runtime)->switches;
}

/* A path, as in `env GOGC=200 ./server` and `sh -c './server -v'`, or the words `go run`. A bare name does
 * not count: `make docker` does not ask about Docker. */
static bool names_program_for(struct vms_arena *arena, const struct vms_starter *starter,
                              const char *const *arguments) {
    const char *previous = arguments[0];
    for (size_t i = 1; arguments[i]; i++) {
        if (strchr(arguments[i], '/') && vms_is_program_for(starter, arguments[i]))
            return true;
        for (struct vms_span rest = vms_span_of(arguments[i]), span; vms_take_word(&rest, &span);) {
            const char *word = vms_arena_copy(arena, span);
            if (vms_is_launch(starter, previous, word) ||
                (strchr(word, '/') && vms_is_program_for(starter, word)))
                return true;
            previous = word;
        }
    }
    return false;
}

const struct vms_switch *vms_starter_for_children(struct vms_arena *arena,
                                                  const struct vms_request *request) {
    const struct vms_switch *row = row_with_starter();
    return request->go || names_program_for(arena, row->starter, request->arguments) ? row : NULL;
}

char *const *vms_arguments_to_run(struct vms_arena *arena, const char *const *arguments, const char *links) {
    const struct vms_starter *starter = row_with_starter()->starter;
    if (!vms_is_launch(starter, arguments[0], arguments[1]) && !vms_is_program_for(starter, arguments[0]))
        return (char *const *)arguments;
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **longer = VMS_NEW(arena, const char *, count + 2);
    if (longer) {
        longer[0] = vms_arena_copy(arena, vms_span_of(vms_helper_path(links, starter->helper).text));
        memcpy(longer + 1, arguments, count * sizeof *longer);
    }
    return (char *const *)longer;
}

static bool is_plain(const char *word) {
    for (const char *c = word; *c; c++)
        if (!vms_is_letter(*c) && !vms_is_digit(*c) && !strchr("%+,-./:=@_", *c))
            return false;
    return *word;
}

static bool add_quoted(struct vms_buffer *line, const char *word) {
    if (is_plain(word))
        return vms_buffer_add(line, vms_span_of(word));
    struct vms_span rest = vms_span_of(word), part;
    bool ok = VMS_PUSH(*line, '\'');
    while (ok && vms_take_through(&rest, "'", &part))
        ok = vms_buffer_add(line, part) && vms_buffer_add(line, vms_span_of("'\\''"));
    return ok && vms_buffer_add(line, rest) && VMS_PUSH(*line, '\'');
}

const char *vms_quote_command(struct vms_arena *arena, const char *const *arguments) {
    struct vms_buffer line = {0};
    for (size_t i = 0; arguments[i]; i++)
        arena->failed |= !((i == 0 || VMS_PUSH(line, ' ')) && add_quoted(&line, arguments[i]));
    const char *text = vms_arena_copy(arena, vms_buffer_span(&line));
    free(line.items);
    return text;
}
