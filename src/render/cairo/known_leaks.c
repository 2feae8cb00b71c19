/* known_leaks.c - for sanitized builds. fontconfig holds its settings by offsets, not pointers, so
 * LeakSanitizer takes them for lost. */

__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig\n";
}
