/* slow_pauses.c - lists the pauses that are longer than a limit, and then the findings.
 *
 *     cc slow_pauses.c $(pkg-config --cflags --libs vmscope) -o slow_pauses
 *     ./slow_pauses 10 gc.log
 */
#include <vmscope/vmscope.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static double in_ms(int64_t ns) {
    return (double)ns / 1e6;
}

static bool list_pauses(const struct vmscope_stream *stream, double limit_ms) {
    printf("%s (%s): %" PRId64 " collections\n", stream->name, stream->runtime, stream->collections);
    struct vmscope_walk *walk = vmscope_walk_open(stream);
    if (!walk)
        return false;
    for (const struct vmscope_pause *pause; (pause = vmscope_walk_next(walk));) {
        if (pause->count > 1 || in_ms(pause->duration_ns) <= limit_ms)
            continue;
        printf("  %.3f ms, %s", in_ms(pause->duration_ns), pause->kind);
        if (pause->line != VMSCOPE_ABSENT)
            printf(", %s:%" PRId64, pause->file, pause->line);
        putchar('\n');
    }
    vmscope_walk_close(walk);
    return true;
}

static bool report(const struct vmscope_log *log, double limit_ms) {
    const struct vmscope_stream *stream;
    for (size_t i = 0; (stream = vmscope_stream_at(log, i)); i++)
        if (!list_pauses(stream, limit_ms))
            return false;

    puts(vmscope_verdict_of(log)->headline);
    const struct vmscope_finding *finding;
    for (size_t i = 0; (finding = vmscope_finding_at(log, i)); i++)
        printf("  %s in %s: %s\n", finding->id, finding->stream->name, finding->message);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: slow_pauses MILLISECONDS LOG...\n", stderr);
        return 2;
    }
    struct vmscope_log *log = vmscope_open_all((const char *const *)argv + 2, (size_t)argc - 2);
    const char *warning, *error = vmscope_error(log);
    for (size_t i = 0; (warning = vmscope_warning_at(log, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);
    if (!error && !report(log, strtod(argv[1], NULL)))
        error = "out of memory";
    if (error)
        fprintf(stderr, "%s\n", error);
    vmscope_close(log);
    return error ? 2 : 0;
}
