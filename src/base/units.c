#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

VMS_PRINTF(1, 2) static struct vms_words words(const char *format, ...) {
    struct vms_words result;
    va_list values;
    va_start(values, format);
    vsnprintf(result.text, sizeof result.text, format, values);
    va_end(values);
    return result;
}

static struct vms_words in_two_units(const char *sign, int64_t ns, int64_t small, int64_t per_large,
                                     const char *large_name, const char *small_name) {
    int64_t count = ns / small + (ns % small >= small / 2);
    return words("%s%" PRId64 " %s %02" PRId64 " %s", sign, count / per_large, large_name, count % per_large,
                 small_name);
}

struct vms_words vms_format_duration(int64_t ns) {
    if (!vms_known(ns))
        return words("-");
    const char *sign = ns < 0 ? "-" : "";
    ns = ns < 0 ? -ns : ns;
    if (ns == 0)
        return words("0 ms");
    if (ns < VMS_US)
        return words("%s%" PRId64 " ns", sign, ns);
    if (ns < 999500 * VMS_US) {
        /* Rounded as integers, so that 14.15 in a log is 14.2 here whatever binary fractions make of it. */
        int64_t step = ns < 99500      ? VMS_US
                       : ns < 995000   ? 10 * VMS_US
                       : ns < 99950000 ? 100 * VMS_US
                                       : VMS_MS;
        int decimals = step == VMS_US ? 3 : step == 10 * VMS_US ? 2 : step == VMS_MS ? 0 : 1;
        int64_t rounded = (ns + step / 2) / step * step;
        return words("%s%.*f ms", sign, decimals, (double)rounded / VMS_MS);
    }
    if (ns < 59950 * VMS_MS)
        return words("%s%.*f s", sign, ns < 9995 * VMS_MS ? 2 : 1, (double)ns / VMS_SECOND);
    if (ns < VMS_HOUR - VMS_SECOND / 2)
        return in_two_units(sign, ns, VMS_SECOND, 60, "min", "s");
    if (ns < 2 * VMS_DAY)
        return in_two_units(sign, ns, VMS_MINUTE, 60, "h", "min");
    return in_two_units(sign, ns, VMS_HOUR, 24, "d", "h");
}

static struct vms_words size_words(double bytes, const char *suffix) {
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1023.5 && unit + 1 < VMS_COUNT(units); unit++)
        bytes /= 1024;
    return words("%.*f %s%s", unit > 0 && fabs(bytes) < 9.95 ? 1 : 0, bytes, units[unit], suffix);
}

struct vms_words vms_format_size(int64_t bytes) {
    return vms_known(bytes) ? size_words((double)bytes, "") : words("-");
}

struct vms_words vms_format_rate(double bytes_per_second) {
    return isfinite(bytes_per_second) ? size_words(bytes_per_second, "/s") : words("-");
}

struct vms_words vms_format_share(double share) {
    double percent = share * 100;
    if (!isfinite(percent))
        return words("-");
    if (percent > 0 && percent < 0.005)
        return words("<0.01%%");
    if (percent >= 99.5 && percent < 100)
        return words("%.1f%%", fmin(percent, 99.9));
    double size = fabs(percent);
    return words("%.*f%%", size == 0 || size >= 9.95 ? 0 : size < 0.095 ? 2 : 1, percent);
}

struct vms_words vms_format_count(int64_t count) {
    if (!vms_known(count))
        return words("-");
    struct vms_words plain = vms_format_exact(count, 1), grouped = {{0}};
    size_t len = strlen(plain.text), at = 0;
    for (size_t i = 0; i < len; i++) {
        if (i > 0 && (len - i) % 3 == 0 && plain.text[i - 1] != '-')
            grouped.text[at++] = ',';
        grouped.text[at++] = plain.text[i];
    }
    return grouped;
}

struct vms_words vms_format_exact(int64_t value, int64_t unit) {
    if (!vms_known(value))
        return words("-");
    /* By hand, from the last digit: exports write tens of millions of these. */
    char digits[sizeof(struct vms_words)];
    char *end = digits + sizeof digits, *at = end;
    uint64_t rest = (uint64_t)(value < 0 ? -value : value);
    for (; unit > 1; unit /= 10, rest /= 10)
        if (at != end || rest % 10)
            *--at = (char)('0' + rest % 10);
    if (at != end)
        *--at = '.';
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--at = '-';
    struct vms_words result = {{0}};
    memcpy(result.text, at, (size_t)(end - at));
    return result;
}

struct unit {
    int64_t factor;
    const char *spellings; /* Separated by spaces. */
};

static bool is_spelt(struct vms_span word, const char *spellings) {
    struct vms_span rest = vms_span_of(spellings), spelling;
    while (vms_take_word(&rest, &spelling))
        if (spelling.len == word.len && strncasecmp(spelling.at, word.at, word.len) == 0)
            return true;
    return false;
}

static bool in_number(char c) {
    return vms_is_digit(c) || c == '.';
}

/* Takes a number and its unit. With no unit the factor is `bare`, and 0 there refuses. */
static bool take_quantity(struct vms_span *text, const struct unit *units, int64_t bare, int64_t *value) {
    struct vms_span number = {text->at, 0};
    while (number.len < text->len && in_number(text->at[number.len]))
        number.len++;
    vms_skip(text, number.len);
    vms_skip_spaces(text);
    struct vms_span word = {text->at, 0};
    while (word.len < text->len && !in_number(text->at[word.len]) && text->at[word.len] != ' ')
        word.len++;
    vms_skip(text, word.len);
    vms_skip_spaces(text);
    int64_t factor = word.len ? 0 : bare;
    for (; !factor && units->factor; units++)
        if (is_spelt(word, units->spellings))
            factor = units->factor;
    return factor && vms_take_scaled(&number, factor, value) && number.len == 0;
}

bool vms_parse_duration(struct vms_span text, int64_t *ns) {
    static const struct unit units[] = {
        {1, "ns nsec nanosecond nanoseconds"},
        {VMS_US, "us µs μs usec microsecond microseconds"},
        {VMS_MS, "ms msec millis millisecond milliseconds"},
        {VMS_SECOND, "s sec secs second seconds"},
        {VMS_MINUTE, "m min mins minute minutes"},
        {VMS_HOUR, "h hr hrs hour hours"},
        {VMS_DAY, "d day days"},
        {0, NULL},
    };
    text = vms_trim(text);
    *ns = 0;
    if (vms_span_is(text, "0"))
        return true;
    do {
        int64_t part;
        if (!take_quantity(&text, units, 0, &part) || part > VMS_SCALED_MAX - *ns)
            return false;
        *ns += part;
    } while (text.len);
    return true;
}

bool vms_parse_size(struct vms_span text, int64_t *bytes) {
    static const struct unit units[] = {
        {1, "b byte bytes"},     {VMS_KB, "k kb ki kib"},        {VMS_MB, "m mb mi mib"},
        {VMS_GB, "g gb gi gib"}, {1024 * VMS_GB, "t tb ti tib"}, {0, NULL},
    };
    text = vms_trim(text);
    return take_quantity(&text, units, 1, bytes) && text.len == 0;
}

bool vms_parse_share(struct vms_span text, double *share) {
    enum {
        WHOLE = 1000000000
    };
    static const struct unit units[] = {{WHOLE / 100, "% percent"}, {0, NULL}};
    int64_t parts;
    text = vms_trim(text);
    if (!take_quantity(&text, units, WHOLE, &parts) || text.len || parts > WHOLE)
        return false;
    *share = (double)parts / WHOLE;
    return true;
}
