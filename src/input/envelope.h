/* envelope.h - what log shippers, terminals and comment boxes put around a line. */
#ifndef VMS_INPUT_ENVELOPE_H
#define VMS_INPUT_ENVELOPE_H

#include "input/fields.h"

/* What the envelopes of one line said. */
struct vms_envelope {
    struct vms_stamp arrival;
    char origin[128];
    size_t origin_len;
    bool splits_lines; /* This shipper cuts long lines into pieces... */
    bool is_partial;   /* ...and more of this one follows, */
    bool on_stderr;    /* in the next piece from the same descriptor. */
    bool is_shared;    /* Android Studio leaves a header out where it repeats, and indents the line. */
};

/* What earlier lines can change about how a line's envelopes are read. */
struct vms_envelope_history {
    struct vms_calendar calendar;
    bool is_shared; /* The last line's envelope was. */
};

/* Never after a shared envelope, which is more history than these hold. */
VMS_INLINE bool vms_same_history(const struct vms_envelope_history *a, const struct vms_envelope_history *b) {
    return vms_same_calendar(&a->calendar, &b->calendar) && !a->is_shared && !b->is_shared;
}

/* Set `names` and zero the rest at the start of a log. */
struct vms_unwrapper {
    const struct vms_field_names *names;
    struct vms_fields entry;
    struct vms_envelope_history history;
    struct vms_envelope shared; /* The last line's, if it `is_shared`. */
    struct vms_stamp last_stamp;
    char last_start[sizeof "2026-03-03 10:00:00 +01:00" -
                    1]; /* The text that it came from, if it was of whole seconds... */
    size_t last_len;    /* ...and how much of that it took. */
    struct vms_json_parser *json;
};

/* "2026-12-25T15:57:45.385+0530: " is JDK 8's own, and marks the start of an event, not its arrival. */
VMS_INLINE bool vms_starts_with_jvm_date(struct vms_span text) {
    return text.len > 28 && text.at[28] == ':' && text.at[10] == 'T' && text.at[19] == '.' &&
           (text.at[23] == '+' || text.at[23] == '-') && vms_is_digit(text.at[0]);
}

/* False for the bulk of bare GC lines, which start with a bracket and a number, or are indented. So it is
 * false for the two stamps below as well. */
VMS_INLINE bool vms_may_have_envelope(struct vms_span text) {
    if (vms_is_letter(text.at[0])) /* "D/Mono", "Mar 03" or "web-1 | " */
        return (text.len > 5 && (text.at[1] == '/' || (text.at[3] == ' ' && (vms_is_digit(text.at[4]) ||
                                                                             vms_is_digit(text.at[5]))))) ||
               vms_find_char(text, '|');
    if (text.at[0] != '[')
        return text.at[0] != ' ' && !vms_starts_with_jvm_date(text);
    return text.len > 26 &&
           (text.at[1] == 'p' ||
            (text.at[5] == '-' && (text.at[11] == ' ' || text.at[24] == 'Z' || text.at[20] == 'Z')));
}

enum {
    VMS_EPOCH_DIGITS = 10 /* Of the seconds since 1970. */
};

/* "[  123.456789]" from journald, or "   1772532000.123" from logcat. They count only as the outermost. */
VMS_INLINE bool vms_may_start_with_seconds(struct vms_span text) {
    if (text.len < sizeof "[    1.000000] a[1]:" - 1)
        return false;
    if (!vms_take(&text, "[")) {
        vms_skip(&text, vms_leading_spaces(text.at, text.len));
        return text.len > VMS_EPOCH_DIGITS && text.at[VMS_EPOCH_DIGITS] == '.';
    }
    if (!vms_is_digit(text.at[11])) /* However long the system has been up. */
        return false;
    vms_skip_spaces(&text);
    return vms_take_digits(&text).len && vms_take(&text, ".") && text.len > 6 && text.at[6] == ']';
}

/* Takes envelopes off `text`, outermost first. Returns true after a container (JSON, or a shipper that splits
 * lines): `text` is then raw output again, which may hold colour, line breaks and further envelopes, and may
 * point into the unwrapper until its next use. */
bool vms_unwrap(struct vms_unwrapper *unwrapper, struct vms_span *text, struct vms_envelope *envelope);

/* Adds what the entry says of its time and writer. */
void vms_envelope_add_entry(struct vms_envelope *envelope, const struct vms_fields *entry);

void vms_unwrapper_free(struct vms_unwrapper *unwrapper);

#endif
