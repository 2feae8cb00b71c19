/* preload.c - the C library functions that libvmscope-capture.so stands in for.
 *
 * It is loaded into every process of the command, shells and compilers included. Each function does what the
 * C library's does, errno included, unless the call is a runtime's reading of its options or writing of its
 * log.
 */
#undef _FORTIFY_SOURCE /* These two would rename the functions that are defined here. */
#undef _FILE_OFFSET_BITS

#include "capture/linux/attach.h"
#include "capture/linux/divert.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

/* The definition that ours hides. It is found on first use: other libraries' constructors run before ours. */
#define HIDDEN(function) ((__typeof__(&(function)))find_hidden(&hidden_##function, #function))

static void *_Atomic hidden_vfprintf, *_Atomic hidden___vfprintf_chk, *_Atomic hidden_fwrite,
    *_Atomic hidden_fopen, *_Atomic hidden_fopen64;

static void *find_hidden(void *_Atomic *known, const char *name) {
    if (!*known)
        *known = dlsym(RTLD_NEXT, name);
    return *known;
}

int __vfprintf_chk(FILE *stream, int checks, const char *format, va_list values);
int __fprintf_chk(FILE *stream, int checks, const char *format, ...);
const char *__asan_default_options(void);

/* glibc passes main's arguments to constructors. */
__attribute__((constructor)) static void start(int count, char **arguments) {
    (void)count;
    int saved = errno;
    vms_attach(arguments);
    errno = saved;
}

/* A program built with AddressSanitizer would otherwise refuse to start behind a preloaded library. */
EXPORT const char *__asan_default_options(void) {
    return "verify_asan_link_order=0";
}

/* Allocators call this while they start, so it cannot wait for dlsym, which allocates. */
EXPORT char *getenv(const char *name) {
    int saved = errno;
    const char *value = *name ? vms_attach_lookup(name, vms_variable(environ, name)) : NULL;
    errno = saved;
    return (char *)value;
}

/* The two differ only in a privileged program, which loads no library of ours. */
EXPORT char *secure_getenv(const char *name) {
    return getenv(name);
}

static int divert(enum vms_printer printer, FILE *stream, const char *format, va_list values) {
    int saved = errno;
    int len = format ? vms_divert_print(printer, stream, format, values) : -1;
    errno = saved;
    return len;
}

EXPORT int vfprintf(FILE *stream, const char *format, va_list values) {
    int len = divert(VMS_VFPRINTF, stream, format, values);
    return len >= 0 ? len : HIDDEN(vfprintf)(stream, format, values);
}

EXPORT int __vfprintf_chk(FILE *stream, int checks, const char *format, va_list values) {
    int len = divert(VMS_VFPRINTF, stream, format, values);
    return len >= 0 ? len : HIDDEN(__vfprintf_chk)(stream, checks, format, values);
}

EXPORT int fprintf(FILE *stream, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int len = divert(VMS_FPRINTF, stream, format, values);
    if (len < 0)
        len = HIDDEN(vfprintf)(stream, format, values);
    va_end(values);
    return len;
}

EXPORT int __fprintf_chk(FILE *stream, int checks, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int len = divert(VMS_FPRINTF, stream, format, values);
    if (len < 0)
        len = HIDDEN(__vfprintf_chk)(stream, checks, format, values);
    va_end(values);
    return len;
}

EXPORT size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    int saved = errno;
    bool taken = (stream == stdout || stream == stderr) &&
                 vms_divert_write(stream, (struct vms_span){items, size * count});
    errno = saved;
    return taken ? count : HIDDEN(fwrite)(items, size, count, stream);
}

/* Opens a log that a runtime writes by itself. Runtimes crash when that fails, as it will once the run is
 * over, so they then get a file in memory. They may open it for each thread and never flush: writing whole
 * lines keeps those from tearing each other, and loses none in a crash. */
static FILE *open_log(FILE *(*open_file)(const char *, const char *), const char *path, const char *mode) {
    char own_path[VMS_CAPTURE_PATH_MAX];
    const char *pid = strstr(path, "%p");
    if (pid)
        snprintf(own_path, sizeof own_path, "%.*s%ld%s", (int)(pid - path), path, (long)getpid(),
                 pid + strlen("%p"));
    FILE *stream = open_file(pid ? own_path : path, mode);
    if (!stream && mode[0] != 'r')
        return fdopen(memfd_create("discarded", MFD_CLOEXEC), mode);
    if (stream)
        setvbuf(stream, NULL, _IOLBF, 0);
    return stream;
}

EXPORT FILE *fopen(const char *path, const char *mode) {
    return vms_attach_owns(path) ? open_log(HIDDEN(fopen), path, mode) : HIDDEN(fopen)(path, mode);
}

EXPORT FILE *fopen64(const char *path, const char *mode) {
    return vms_attach_owns(path) ? open_log(HIDDEN(fopen64), path, mode) : HIDDEN(fopen64)(path, mode);
}
