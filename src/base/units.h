/* units.h - the one place where times, sizes and shares become words, and words become them.
 *
 * Results are returned by value, so `printf("%s", vms_format_size(n).text)` needs no buffer; the text lives
 * to the end of that statement. An absent value prints as "-". KB, MB and GB are powers of 1024, as in
 * every log that vmscope reads.
 */
#ifndef VMS_BASE_UNITS_H
#define VMS_BASE_UNITS_H

#include "base/number.h"

struct vms_words {
    char text[48];
};

struct vms_words vms_format_duration(int64_t ns);          /* 0.052 ms, 3.4 ms, 812 ms, 12.3 s, 8 min 00 s */
struct vms_words vms_format_size(int64_t bytes);           /* 512 B, 4.1 MB, 63 MB, 1.2 GB */
struct vms_words vms_format_rate(double bytes_per_second); /* 4.1 MB/s */
struct vms_words vms_format_share(double share);           /* 0.2%, 31%; never 0% or 100% by rounding */
struct vms_words vms_format_count(int64_t count);          /* 1,234,567 */

/* value / unit with every digit and no unit, for machines: 14100000 in VMS_MS is 14.1.
 * `unit` is a power of ten. */
struct vms_words vms_format_exact(int64_t value, int64_t unit);

/* "" or "s". */
static inline const char *vms_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

/* Each takes the whole text, in any case, with an optional space before the unit. */
bool vms_parse_duration(struct vms_span text,
                        int64_t *ns);                      /* 10ms, 1.5 s, 250us, 2min, 1h30m; needs a unit */
bool vms_parse_size(struct vms_span text, int64_t *bytes); /* 512, 64k, 1.5GB, 200MiB, 1Gi */
bool vms_parse_share(struct vms_span text, double *share); /* 5%, or a fraction up to 1: 0.05 */

#endif
