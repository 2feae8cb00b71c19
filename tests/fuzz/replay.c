/* replay.c - runs a fuzz target on the files named, without libFuzzer. A fault ends it through the
 * sanitizers. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        struct stat status;
        FILE *file = fopen(argv[i], "rb");
        if (!file || fstat(fileno(file), &status) != 0) {
            perror(argv[i]);
            exit(EXIT_FAILURE);
        }
        uint8_t *data = malloc((size_t)status.st_size);
        fprintf(stderr, "%s\n", argv[i]);
        LLVMFuzzerTestOneInput(data, fread(data, 1, (size_t)status.st_size, file));
        free(data);
        fclose(file);
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
