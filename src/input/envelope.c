#include "input/envelope.h"

#include <stdio.h>

enum {
    MOST_LAYERS = 8,
    LONGEST_LABEL = 100,
    LONGEST_FIELD = 80, /* Leaves room in an origin for the program and the pid. */
    EPOCH_MS_DIGITS = 13,
    LEAST_ID_DIGITS = 8, /* Hexadecimal ones in a row, which no word has. */
    CONTAINER_ID_DIGITS = 64,
    SHORT_ID_DIGITS = 12 /* As docker shows it. */
};

VMS_INLINE void add_origin(struct vms_envelope *envelope, const char *label, struct vms_span name) {
    size_t gap = envelope->origin_len > 0, label_len = strlen(label);
    if (!name.len || envelope->origin_len + gap + label_len + name.len > sizeof envelope->origin)
        return;
    char *end = envelope->origin + envelope->origin_len;
    *end = ' ';
    end = vms_copy_span(vms_copy_span(end + gap, (struct vms_span){label, label_len}), name);
    envelope->origin_len = (size_t)(end - envelope->origin);
}

/* The finest stamp wins; a shipper's own is usually finer than one that a process manager added inside. */
static void add_stamp(struct vms_envelope *envelope, struct vms_stamp stamp) {
    if (envelope->arrival.kind == VMS_STAMP_NONE || stamp.resolution_ns < envelope->arrival.resolution_ns)
        envelope->arrival = stamp;
}

/* Host, container and program names. */
VMS_INLINE struct vms_span take_label(struct vms_span *text) {
    struct vms_span label = {text->at, 0};
    for (; label.len < text->len && label.len < LONGEST_LABEL; label.len++) {
        char c = text->at[label.len];
        if (!vms_is_letter(c) && !vms_is_digit(c) && c != '-' && c != '_' && c != '.' && c != '/' && c != '@')
            break;
    }
    vms_skip(text, label.len);
    return label;
}

/* The space that ends a prefix. An empty line has lost it to trimming. */
VMS_INLINE bool take_gap(struct vms_span *text) {
    return !text->len || vms_take(text, " ") || vms_take(text, "\t") || vms_span_is(*text, "\r");
}

/* "web1 node[699]: " or "node[699]: " from syslog and journald; "app[web.1]: " from Heroku. */
static bool take_syslog_tag(struct vms_span *text, bool needs_process, struct vms_envelope *envelope) {
    struct vms_span rest = *text, host = {"", 0}, tag = take_label(&rest), process = {"", 0};
    if (tag.len && vms_take(&rest, " ")) {
        host = tag;
        tag = take_label(&rest);
    }
    if (vms_take(&rest, "[")) {
        process = take_label(&rest);
        if (!vms_take(&rest, "]"))
            return false;
    }
    if (!tag.len || (!process.len && (needs_process || !host.len)) || !vms_take(&rest, ":") ||
        !take_gap(&rest))
        return false;
    add_origin(envelope, "", host);
    add_origin(envelope, "", tag);
    add_origin(envelope, vms_is_digit(vms_peek(process)) ? "pid " : "", process);
    *text = rest;
    return true;
}

VMS_INLINE bool take_logcat_level(struct vms_span *text, char after) {
    if (text->len < 2 || text->at[1] != after || !vms_find_char(vms_span_of("VDIWEFA"), text->at[0]))
        return false;
    vms_skip(text, 2);
    return true;
}

/* A tag and its colon. ART's tag is the name of the process, which may be "example:remote". */
VMS_INLINE bool take_logcat_tag(struct vms_span *text) {
    while (vms_take_through(text, ":", NULL))
        if (take_gap(text))
            return true;
    return false;
}

/* "D/Mono    ( 4321): " */
static bool take_logcat_brief(struct vms_span *text, struct vms_envelope *envelope) {
    struct vms_span rest = *text, tag;
    if (!take_logcat_level(&rest, '/') || !vms_take_through(&rest, "(", &tag) || tag.len > LONGEST_LABEL ||
        vms_find(tag, ": "))
        return false;
    vms_skip_spaces(&rest);
    struct vms_span pid = vms_take_digits(&rest);
    if (!pid.len || !vms_take(&rest, "):") || !take_gap(&rest))
        return false;
    add_origin(envelope, "pid ", pid);
    *text = rest;
    return true;
}

/* Android Studio, after "8841-8841": "/com.example D/Mono: " or "  Mono   com.example   D  " */
VMS_INLINE bool take_studio_tag(struct vms_span *rest) {
    struct vms_span word;
    bool slashed = vms_take(rest, "/");
    if (!vms_take_word(rest, &word) || (!slashed && !vms_take_word(rest, &word)))
        return false;
    vms_skip_spaces(rest);
    if (slashed)
        return take_logcat_level(rest, '/') && take_logcat_tag(rest);
    return take_logcat_level(rest, ' ') && take_gap(rest);
}

/* " 4321  4321 D Mono    : ", and Android Studio's forms. */
static bool take_logcat_thread(struct vms_span *text, struct vms_envelope *envelope) {
    struct vms_span rest = *text;
    vms_skip_spaces(&rest);
    struct vms_span pid = vms_take_digits(&rest);
    bool studio = vms_take(&rest, "-");
    vms_skip_spaces(&rest);
    if (!pid.len || !vms_take_digits(&rest).len)
        return false;
    if (studio ? !take_studio_tag(&rest)
               : !(vms_take(&rest, " ") && take_logcat_level(&rest, ' ') && take_logcat_tag(&rest)))
        return false;
    add_origin(envelope, "pid ", pid);
    envelope->is_shared = studio;
    *text = rest;
    return true;
}

/* CRI: "stdout F " for a full line or its last piece, "stdout P " for another piece. */
VMS_INLINE bool take_cri_tag(struct vms_span *text, struct vms_envelope *envelope) {
    struct vms_span rest = *text;
    bool on_stderr = vms_take(&rest, "stderr ");
    if (!on_stderr && !vms_take(&rest, "stdout "))
        return false;
    bool partial = vms_take(&rest, "P");
    if ((!partial && !vms_take(&rest, "F")) || !take_gap(&rest))
        return false;
    envelope->splits_lines = true;
    envelope->is_partial = partial;
    envelope->on_stderr = on_stderr;
    *text = rest;
    return true;
}

/* Log streams have long names that differ only near the end, so a name that is cut keeps a hash of the whole.
 */
static void add_field(struct vms_envelope *envelope, const char *label, struct vms_span name) {
    char cut[LONGEST_FIELD + 1];
    if (name.len > LONGEST_FIELD) {
        uint32_t hash = 0;
        for (size_t i = 0; i < name.len; i++)
            hash = hash * 31 + (unsigned char)name.at[i];
        snprintf(cut, sizeof cut, "%.*s~%08x", LONGEST_FIELD - (int)strlen("~12345678"), name.at, hash);
        name = vms_span_of(cut);
    }
    add_origin(envelope, label, name);
}

void vms_envelope_add_entry(struct vms_envelope *envelope, const struct vms_fields *entry) {
    if (entry->time.kind != VMS_STAMP_NONE)
        add_stamp(envelope, entry->time);
    add_field(envelope, "", vms_fields_text(entry, VMS_HOST_FIELD));
    add_field(envelope, "", vms_fields_text(entry, VMS_PROGRAM_FIELD));
    struct vms_span process = vms_fields_text(entry, VMS_PID_FIELD), past_digits = process;
    vms_take_digits(&past_digits);
    if (process.len == CONTAINER_ID_DIGITS)
        process.len = SHORT_ID_DIGITS;
    add_field(envelope, past_digits.len ? "" : "pid ", process);
}

/* `{job="api", pod="web-0"}` from logcli, which pads it to the width of the longest. */
static bool take_loki_labels(struct vms_unwrapper *unwrapper, struct vms_span *text,
                             struct vms_envelope *envelope) {
    struct vms_span rest = *text, value;
    if (!vms_take(&rest, "{"))
        return false;
    vms_fields_clear(&unwrapper->entry);
    while (!vms_take(&rest, "}")) {
        struct vms_span name = take_label(&rest);
        if (!name.len || !vms_take(&rest, "=\"") || !vms_take_through(&rest, "\"", &value))
            return false;
        struct vms_field field = vms_field_named(unwrapper->names, name);
        if (field.role != VMS_MESSAGE_FIELD && field.role != VMS_TIME_FIELD)
            vms_fields_set(&unwrapper->entry, field, value);
        vms_take(&rest, ", ");
    }
    vms_envelope_add_entry(envelope, &unwrapper->entry);
    vms_skip_spaces(&rest);
    *text = rest;
    return true;
}

/* "ecs/api/0f3c9a1be2d4 " from `aws logs tail`. Only its look tells it from a line's first word: it has a
 * slash or an id. */
static bool take_log_stream(struct vms_span *text, struct vms_envelope *envelope) {
    struct vms_span rest = *text, name;
    if (!(vms_is_letter(vms_peek(rest)) || vms_is_digit(vms_peek(rest))) || !vms_take_word(&rest, &name))
        return false;
    size_t digits = 0;
    for (size_t i = 0; i < name.len && digits < LEAST_ID_DIGITS; i++)
        digits = vms_is_digit(name.at[i]) || (name.at[i] >= 'a' && name.at[i] <= 'f') ? digits + 1 : 0;
    if ((digits < LEAST_ID_DIGITS && !vms_find_char(name, '/')) || vms_ends_with(name, ":") ||
        !take_gap(&rest))
        return false;
    add_field(envelope, "", name);
    *text = rest;
    return true;
}

/* It writes milliseconds with six digits, and no fraction where they are 0. */
VMS_INLINE bool is_from_aws(struct vms_span written, struct vms_stamp stamp) {
    return vms_cut(&written, "+00:00") && (stamp.resolution_ns == VMS_SECOND ||
                                           (stamp.resolution_ns == VMS_US && vms_ends_with(written, "000")));
}

/* Whole seconds, as Mono writes them, are the same for many lines. Reading each anew takes 5% more
 * instructions on its log. What is compared is long enough to hold any zone. */
static bool take_full_stamp(struct vms_unwrapper *unwrapper, struct vms_span *text, struct vms_stamp *stamp) {
    const char *start = text->at;
    bool is_long = text->len >= sizeof unwrapper->last_start;
    if (is_long && unwrapper->last_len &&
        memcmp(start, unwrapper->last_start, sizeof unwrapper->last_start) == 0) {
        *stamp = unwrapper->last_stamp;
        vms_skip(text, unwrapper->last_len);
        return true;
    }
    if (!vms_take_stamp(text, stamp))
        return false;
    if (is_long && stamp->resolution_ns == VMS_SECOND) {
        memcpy(unwrapper->last_start, start, sizeof unwrapper->last_start);
        unwrapper->last_len = (size_t)(text->at - start);
        unwrapper->last_stamp = *stamp;
    }
    return true;
}

/* A leading time, from docker logs -t, kubectl, pm2, ts or a CI job, and what follows it in other shippers.
 */
static bool take_stamped(struct vms_unwrapper *unwrapper, struct vms_span *text,
                         struct vms_envelope *envelope) {
    struct vms_span rest = *text;
    struct vms_stamp stamp;
    bool bracketed = vms_take(&rest, "[");
    if (!take_full_stamp(unwrapper, &rest, &stamp) &&
        !vms_take_yearless_stamp(&rest, &unwrapper->history.calendar, &stamp))
        return false;
    /* Jenkins and others bracket their times; the JVM's own have a T and a numeric zone. */
    struct vms_span written = vms_span_between(text->at, rest.at);
    if (bracketed && (!(vms_ends_with(written, "Z") || vms_find_char(written, ' ')) || !vms_take(&rest, "]")))
        return false;
    bool colon = vms_take(&rest, ":");
    if (!take_gap(&rest))
        return false;
    add_stamp(envelope, stamp);
    *text = rest;
    if (!colon && !take_cri_tag(text, envelope) && !take_logcat_thread(text, envelope) &&
        !take_syslog_tag(text, stamp.kind != VMS_STAMP_NO_YEAR, envelope) &&
        !take_loki_labels(unwrapper, text, envelope) && is_from_aws(written, stamp))
        take_log_stream(text, envelope);
    return true;
}

/* "Tue 2026-03-03 10:00:00 CET ". Only UTC is known by name. */
static bool take_full_date(struct vms_span *text, struct vms_stamp *stamp) {
    struct vms_span zone;
    if (text->len < 4 || text->at[3] != ' ')
        return false;
    vms_skip(text, 4);
    return vms_take_stamp(text, stamp) && (stamp->kind == VMS_STAMP_UTC || vms_take_word(text, &zone));
}

/* "[  123.456789]" or "1772532000.123456". */
static bool take_seconds(struct vms_span *text, struct vms_stamp *stamp) {
    bool since_boot = vms_take(text, "[");
    vms_skip_spaces(text);
    if (!since_boot && (text->len <= VMS_EPOCH_DIGITS || text->at[VMS_EPOCH_DIGITS] != '.'))
        return false;
    const char *start = text->at;
    /* With no fraction, it is a process: old V8 writes "[4121] 100 ms: ". */
    if (!vms_take_epoch(text, VMS_SECOND, stamp) || !vms_find_char(vms_span_between(start, text->at), '.'))
        return false;
    stamp->kind = since_boot ? VMS_STAMP_SINCE_BOOT : VMS_STAMP_UTC;
    return !since_boot || vms_take(text, "]");
}

/* journalctl's short-full, short-unix and short-monotonic, and logcat's epoch. A program's own line may start
 * like these, so they count only with the tag that follows. */
static bool take_tagged(struct vms_span *text, struct vms_envelope *envelope) {
    struct vms_span rest = *text;
    struct vms_stamp stamp;
    if (!(vms_is_letter(*rest.at) ? take_full_date(&rest, &stamp) : take_seconds(&rest, &stamp)) ||
        !vms_take(&rest, " ") ||
        !(take_logcat_thread(&rest, envelope) || take_logcat_brief(&rest, envelope) ||
          take_syslog_tag(&rest, false, envelope)))
        return false;
    add_stamp(envelope, stamp);
    *text = rest;
    return true;
}

/* "web-1  | " from compose; "0|api      | " from pm2; "[pod/web-5d9/app] " from kubectl --prefix. */
static bool take_named(struct vms_span *text, struct vms_envelope *envelope) {
    struct vms_span rest = *text, name;
    if (vms_take(&rest, "[pod/")) {
        name = take_label(&rest);
        if (!vms_take(&rest, "]"))
            return false;
    } else {
        name = take_label(&rest);
        if (vms_is_digit(vms_peek(name)) && rest.len > 1 && rest.at[1] != ' ' && vms_take(&rest, "|"))
            name = vms_span_between(name.at, vms_span_end(take_label(&rest)));
        vms_skip_spaces(&rest);
        if (!vms_take(&rest, "|"))
            return false;
    }
    if (!name.len || !take_gap(&rest))
        return false;
    add_origin(envelope, "", name);
    *text = rest;
    return true;
}

/* "1772532000015<tab>" before the same time in words, in the text that Grafana downloads. */
static bool take_grafana_count(struct vms_span *text) {
    struct vms_span rest = *text;
    struct vms_stamp count, written;
    if (text->len <= EPOCH_MS_DIGITS || text->at[EPOCH_MS_DIGITS] != '\t' ||
        !vms_take_epoch(&rest, VMS_MS, &count) || !vms_take(&rest, "\t") ||
        !vms_take_stamp(&(struct vms_span){rest.at, rest.len}, &written) || written.ns != count.ns)
        return false;
    *text = rest;
    return true;
}

/* A Markdown quote, a dashboard's box, or the byte-order mark of a file that was joined on. */
static bool take_decoration(struct vms_span *text) {
    static const char bar[] = "│";
    if (vms_take(text, bar)) {
        *text = vms_trim_end(*text);
        vms_cut(text, bar);
        vms_take(text, " ");
        return true;
    }
    return vms_take(text, "> ") || vms_take(text, "\xef\xbb\xbf");
}

/* {"log":"text\n","stream":"stdout","time":"..."}, with no newline if the line goes on. Shippers that start
 * the same way add more fields, and have joined the pieces and dropped the newline. */
static bool open_docker(struct vms_json line, struct vms_span *text, struct vms_envelope *envelope) {
    struct vms_span log = {0}, stream = vms_span_of(""), time = stream;
    for (struct vms_json_walk walk = vms_json_members(line); vms_json_next(&walk);) {
        if (vms_span_is(walk.key, "log") && vms_json_type(walk.value) == VMS_JSON_STRING)
            log = vms_json_text(walk.value);
        else if (vms_span_is(walk.key, "stream"))
            stream = vms_json_text(walk.value);
        else if (vms_span_is(walk.key, "time"))
            time = vms_json_text(walk.value);
        else if (!vms_span_is(walk.key, "attrs"))
            return false;
    }
    if (!log.at)
        return false;
    *text = log;
    envelope->splits_lines = true;
    envelope->is_partial = !vms_ends_with(log, "\n");
    envelope->on_stderr = vms_span_is(stream, "stderr");
    struct vms_stamp stamp;
    if (vms_take_stamp(&time, &stamp))
        add_stamp(envelope, stamp);
    return true;
}

/* docker's json-file, or an entry of a log service, of `journalctl -o json` or of `pm2 logs --json`. */
static bool take_json(struct vms_unwrapper *unwrapper, struct vms_span *text, struct vms_envelope *envelope) {
    if (vms_peek(*text) != '{')
        return false;
    bool like_docker = vms_starts_with(*text, "{\"log\":");
    struct vms_span object = vms_trim_end(*text);
    vms_cut(&object, ","); /* It was copied out of an array. */
    struct vms_json line;
    if ((!like_docker && !vms_may_have_message(unwrapper->names, *text)) ||
        (!unwrapper->json && !(unwrapper->json = vms_json_parser_new())) ||
        vms_json_parse(unwrapper->json, object, &line))
        return false;
    if (like_docker && open_docker(line, text, envelope))
        return true;
    struct vms_fields *entry = &unwrapper->entry;
    vms_fields_clear(entry);
    vms_fields_set_json(entry, unwrapper->names, vms_span_of(""), line);
    if (!entry->ranks[VMS_MESSAGE_FIELD] || entry->lacks_memory)
        return false;
    *text = vms_fields_text(entry, VMS_MESSAGE_FIELD);
    vms_envelope_add_entry(envelope, entry);
    return true;
}

bool vms_unwrap(struct vms_unwrapper *unwrapper, struct vms_span *text, struct vms_envelope *envelope) {
    if (unwrapper->history.is_shared && vms_starts_with(*text, "    ") && !envelope->origin_len) {
        *envelope = unwrapper->shared;
        vms_skip_spaces(text);
        return false;
    }
    unwrapper->history.is_shared = false;
    for (int layer = 0; layer < MOST_LAYERS && text->len && !envelope->splits_lines; layer++) {
        if (take_json(unwrapper, text, envelope))
            return true;
        bool is_taken = vms_may_have_envelope(*text)
                            ? take_stamped(unwrapper, text, envelope) || take_logcat_brief(text, envelope) ||
                                  take_tagged(text, envelope) || take_named(text, envelope) ||
                                  take_grafana_count(text) || take_decoration(text)
                            : !layer && vms_may_start_with_seconds(*text) && take_tagged(text, envelope);
        if (!is_taken)
            break;
    }
    unwrapper->history.is_shared = envelope->is_shared;
    if (envelope->is_shared)
        unwrapper->shared = *envelope;
    return envelope->splits_lines;
}

void vms_unwrapper_free(struct vms_unwrapper *unwrapper) {
    vms_json_parser_free(unwrapper->json);
    vms_fields_free(&unwrapper->entry);
}
