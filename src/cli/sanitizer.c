/* sanitizer.c - settings for builds under AddressSanitizer; unused in others. */

const char *__asan_default_options(void);

/* ASan would set the core file limit to 0, and a program under `vmscope run` would inherit that.
 * It would also refuse to start under `vmscope run`, behind a preloaded library. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "disable_coredump=0:verify_asan_link_order=0";
}
