/* advice.h - what to try for a finding on one runtime. The tables are read/RUNTIME/advice.c.
 *
 * The first row that fits is used. A name in braces, such as {heap_mb}, stands for a number worked out from
 * the log (analyse/advise.c lists them); a row does not fit a log that cannot give one of its numbers, so
 * follow it with a plainer one. Where no row fits, there is advice that suits any runtime.
 */
#ifndef VMS_TIMELINE_ADVICE_H
#define VMS_TIMELINE_ADVICE_H

struct vms_advice {
    const char *finding;
    const char *situation; /* One that the finding's rule names; NULL for any. */
    const char *collector; /* A part of the stream's collector's name; NULL for any. */
    const char *text;
};

#endif
