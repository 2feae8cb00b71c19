/* stamp.h - wall-clock times as logs write them. */
#ifndef VMS_BASE_STAMP_H
#define VMS_BASE_STAMP_H

#include "base/units.h"

enum vms_stamp_kind {
    VMS_STAMP_NONE,
    VMS_STAMP_UTC,        /* The zone was given: `ns` counts from the epoch. */
    VMS_STAMP_LOCAL,      /* No zone: counted as if it were UTC, and shown as it was written. */
    VMS_STAMP_NO_YEAR,    /* No year either: placed in 1970. */
    VMS_STAMP_SINCE_BOOT, /* It orders and spaces lines, but tells no time of day. */
};

/* All zero is no stamp. */
struct vms_stamp {
    int64_t ns;
    int32_t resolution_ns; /* What its last digit is worth. */
    enum vms_stamp_kind kind;
};

/* 2026-03-03T10:00:00.015Z, with T or a space, - or /, any fraction, and Z, +01:00, +0100 or no zone. */
bool vms_take_stamp(struct vms_span *text, struct vms_stamp *stamp);

/* "Mar 3, 2026 @ 10:00:00.015" */
bool vms_take_kibana_stamp(struct vms_span *text, struct vms_stamp *stamp);

/* A count of `unit_ns` since 1970, with any fraction. With a unit of 0 it is of seconds, milliseconds,
 * microseconds or nanoseconds, whichever puts it after 2001. */
bool vms_take_epoch(struct vms_span *text, int64_t unit_ns, struct vms_stamp *stamp);

/* Carries year-less stamps over New Year and a leap day. Zero it at the start of a log. */
struct vms_calendar {
    int month;
    bool leap_day_seen;
    int64_t shift_days;
};

static inline bool vms_same_calendar(const struct vms_calendar *a, const struct vms_calendar *b) {
    return a->month == b->month && a->leap_day_seen == b->leap_day_seen && a->shift_days == b->shift_days;
}

/* "Mar 03 10:00:00" (syslog) or "03-09 23:59:58.137" (logcat), with any fraction. */
bool vms_take_yearless_stamp(struct vms_span *text, struct vms_calendar *calendar, struct vms_stamp *stamp);

/* ISO 8601 to the millisecond: with Z, without a zone, or as "03-09T23:59:58.137". "" for no stamp. */
struct vms_words vms_format_stamp(struct vms_stamp stamp);

/* A clock that never steps, for timeouts and progress. */
int64_t vms_monotonic_ns(void);

#endif
