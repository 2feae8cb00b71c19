#include "read/v8/short_line.h"

#include "read/v8/head.h"

enum {
    LONGEST_TITLE = 60
};

/* All that lies between a title and the reasons. */
struct figures {
    const char *from; /* Where they were read. */
    bool has_pause, has_reasons;
    int64_t before, after, committed_before, committed_after, pause_ns, external_ns;
    struct vms_span steps; /* The note on marking steps; or empty. */
    struct vms_span rest;
};

/* Spaces in these lines vary by version, and terminals drop or double them. Callers try the usual
 * spelling first: without that, these lines take 6% more instructions. */
VMS_INLINE bool take_spaced(struct vms_span *text, const char *word) {
    vms_skip_spaces(text);
    bool taken = vms_take(text, word);
    vms_skip_spaces(text);
    return taken;
}

/* "17.0 (30.9)" */
VMS_INLINE bool take_size_pair(struct vms_span *text, int64_t *used, int64_t *committed) {
    return vms_take_scaled(text, VMS_MB, used) && (vms_take(text, " (") || take_spaced(text, "(")) &&
           vms_take_scaled(text, VMS_MB, committed) && vms_take(text, ")");
}

VMS_INLINE bool take_sizes(struct vms_span *text, struct figures *figures) {
    int64_t pooled;
    if (!take_size_pair(text, &figures->before, &figures->committed_before) ||
        !(vms_take(text, " -> ") || take_spaced(text, "->") || take_spaced(text, "-&gt;")) ||
        !take_size_pair(text, &figures->after, &figures->committed_after) ||
        !(vms_take(text, " MB, ") || take_spaced(text, "MB,")))
        return false;
    if (vms_take(text, "pooled: 0 MB, ") || !take_spaced(text, "pooled:"))
        return true;
    return vms_take_scaled(text, VMS_MB, &pooled) && (vms_take(text, " MB, ") || take_spaced(text, "MB,"));
}

/* "PAUSE / EXTERNAL ms"; but up to V8 4.2 "EXTERNAL / PAUSE ms", with a whole first number, or "PAUSE ms". */
VMS_INLINE bool take_pause(struct vms_span *text, struct figures *figures) {
    const char *digit = text->at;
    int64_t first, second = VMS_ABSENT;
    if (!vms_take_scaled(text, VMS_MS, &first))
        return false;
    while (digit < text->at && *digit != '.')
        digit++;
    bool is_whole = digit == text->at;
    if (((vms_take(text, " / ") || take_spaced(text, "/")) && !vms_take_scaled(text, VMS_MS, &second)) ||
        !(vms_take(text, " ms") || take_spaced(text, "ms")))
        return false;
    vms_skip_spaces(text);
    bool external_first = is_whole && vms_known(second);
    figures->pause_ns = external_first ? second : first;
    figures->external_ns = external_first ? first : second;
    return true;
}

static int64_t time_after(struct vms_span text, const char *label) {
    int64_t ns;
    return vms_take_through(&text, label, NULL) && vms_take_scaled(&text, VMS_MS, &ns) &&
                   vms_starts_with(text, " ms")
               ? ns
               : VMS_ABSENT;
}

/* "+ 9.1 ms in 14 steps since start of marking, biggest step 1.6 ms, walltime since start of marking 16 ms"
 */
static void read_steps(struct vms_span text, struct vms_record *record) {
    struct vms_span rest = text;
    int64_t count = 0;
    vms_record_set(record, VMS_STEPS_NS, time_after(text, "+ "));
    vms_record_set(record, VMS_MARKING_WALL_NS, time_after(text, "walltime since start of marking "));
    /* Node 22 prints 0 steps, and 0.0 as the biggest, however many there were. */
    if (vms_take_through(&rest, " in ", NULL) && vms_take_int(&rest, &count) &&
        vms_starts_with(rest, " steps") && count) {
        vms_record_set(record, VMS_V8_STEP_COUNT, count);
        vms_record_set(record, VMS_V8_LONGEST_STEP_NS, time_after(text, "biggest step "));
    }
}

/* Moves `text` to the next record's head, and returns what came before that. */
static struct vms_span take_own_text(struct vms_span *text) {
    struct vms_span rest = *text, own = *text;
    struct vms_v8_head head;
    const char *next = vms_v8_find_head(&rest, &head);
    own.len = next ? (size_t)(next - own.at) : own.len;
    vms_skip(text, own.len);
    return own;
}

static struct vms_v8_reasons find_ending(struct vms_v8_phrases *phrases, struct vms_span *text,
                                         struct vms_sink *out) {
    for (const struct vms_v8_ending *ending = phrases->endings;
         ending < phrases->endings + VMS_COUNT(phrases->endings); ending++) {
        if (vms_span_equal(*text, (struct vms_span){ending->text, ending->len})) {
            vms_skip(text, text->len);
            return ending->reasons;
        }
    }
    struct vms_span own = take_own_text(text);
    struct vms_v8_reasons reasons = vms_v8_reasons_in(out, vms_trim(own));
    struct vms_v8_ending *ending = &phrases->endings[phrases->endings_added % VMS_COUNT(phrases->endings)];
    if (own.len <= sizeof ending->text) {
        memcpy(ending->text, own.at, ending->len = own.len);
        ending->reasons = reasons;
        phrases->endings_added++;
    }
    return reasons;
}

/* Nearly every line has this note, which is not wanted. Without this, and the previewer's guess at
 * "Scavenge", these lines take 7% longer. */
VMS_INLINE void skip_usual_note(struct vms_span *text) {
    static const char least[] = "mu = 0.000, current mu = 0.000) ";
    static const char ranges[sizeof least] = {[5] = 9, [7] = 9, 9, 9, [25] = 9, [27] = 9, 9, 9};
    const size_t len = sizeof least - 1;
    struct vms_span rest = *text;
    if (vms_take(&rest, "(average ") && rest.len >= len &&
        vms_length_within(rest.at, least, ranges, len) == len) {
        vms_skip(&rest, len);
        *text = vms_trim(rest);
    }
}

/* The notes in parentheses. False if one is cut, as a crash report may cut them anywhere. */
VMS_INLINE bool take_notes(struct vms_span *text, struct figures *figures) {
    bool is_cut = false;
    skip_usual_note(text);
    while (!is_cut && vms_peek(*text) == '(') {
        struct vms_span inside = {text->at + 1, text->len - 1}, note = inside;
        is_cut = !vms_take_through(&inside, ")", &note) || vms_find_char(note, '(');
        vms_skip_spaces(&note);
        bool tells_steps = vms_peek(note) == '+';
        if (is_cut) {
            struct vms_span rest = *text;
            note = take_own_text(&rest);
            *text = rest;
        } else {
            *text = vms_trim(inside);
        }
        if (tells_steps)
            figures->steps = note;
    }
    return !is_cut;
}

static void read_figures(struct vms_span text, struct figures *figures) {
    figures->from = text.at;
    figures->steps.len = 0;
    figures->has_pause = take_sizes(&text, figures) && take_pause(&text, figures);
    figures->has_reasons = figures->has_pause && take_notes(&text, figures);
    figures->rest = text;
}

VMS_INLINE const struct vms_v8_title *take_known_title(const struct vms_v8_phrases *phrases,
                                                       struct vms_span *text) {
    for (const struct vms_v8_title *title = phrases->titles;
         title < phrases->titles + VMS_COUNT(phrases->titles); title++) {
        size_t len = title->text.len;
        if (len && text->len > len + 1 && vms_is_digit(text->at[len + 1]) && text->at[len] == ' ' &&
            vms_same_bytes(text->at, title->text.at, len)) {
            vms_skip(text, len + 1);
            return title;
        }
    }
    return NULL;
}

/* Any words before the sizes make a title, so that a future collector is still counted. */
VMS_INLINE struct vms_span take_words(struct vms_span *text) {
    struct vms_span words = {text->at, 0};
    const size_t most = text->len < LONGEST_TITLE ? text->len : LONGEST_TITLE;
    while (words.len < most && !vms_is_digit(words.at[words.len]) && words.at[words.len] != '[')
        words.len++;
    vms_skip(text, words.len);
    return vms_trim_end(words);
}

static bool starts_with_sizes(struct vms_span text) {
    struct figures scratch;
    return take_sizes(&text, &scratch);
}

bool vms_v8_may_be_short(struct vms_span text) {
    struct vms_span words = take_words(&text);
    return words.len && (vms_v8_kind_of_title(words) != VMS_OTHER || starts_with_sizes(text));
}

static const struct vms_v8_title *take_new_title(struct vms_v8_phrases *phrases, struct vms_span *text,
                                                 bool *is_cut, struct vms_sink *out) {
    struct vms_span rest = *text, words = take_words(&rest);
    enum vms_kind kind = vms_v8_kind_of_title(words);
    if (!words.len || !starts_with_sizes(rest)) {
        *is_cut = words.len &&
                  (kind != VMS_OTHER || (!vms_is_digit(vms_peek(rest)) && vms_v8_is_start_of_title(words)));
        return NULL;
    }
    struct vms_v8_title *title = &phrases->titles[phrases->titles_added++ % VMS_COUNT(phrases->titles)];
    vms_name name = vms_sink_name(out, words);
    *title = (struct vms_v8_title){vms_sink_name_text(out, name), name, kind};
    *text = rest;
    return title;
}

/* Reads the figures from where they most likely begin: past the head's " ms: ", and then some words. */
static bool preview(struct vms_span text, void *result) {
    struct figures *figures = result;
    if (!vms_take_through(&text, " ms: ", NULL) || !(vms_take(&text, "Scavenge ") || take_words(&text).len))
        return false;
    read_figures(text, figures);
    return figures->has_pause;
}

const struct vms_previewer vms_v8_short_previewer = {sizeof(struct figures), preview};

enum vms_v8_outcome vms_v8_read_short(struct vms_v8_phrases *phrases, const struct vms_line *line,
                                      struct vms_span *text, struct vms_record *record,
                                      struct vms_sink *out) {
    struct vms_span start = *text;
    bool is_cut = false;
    const struct vms_v8_title *title = take_known_title(phrases, &start);
    if (!title && !(title = take_new_title(phrases, &start, &is_cut, out)))
        return is_cut ? VMS_V8_CUT : VMS_V8_NO_RECORD;
    struct figures own;
    const struct figures *figures = line->preview;
    if (!figures || line->previewer != &vms_v8_short_previewer || figures->from != start.at) {
        read_figures(start, &own);
        figures = &own;
    }
    if (!figures->has_pause)
        return VMS_V8_CUT;
    record->event.title = title->name;
    record->event.kind = title->kind;
    record->event.duration_ns = figures->pause_ns;
    vms_record_set(record, VMS_HEAP_BEFORE, figures->before);
    vms_record_set(record, VMS_HEAP_AFTER, figures->after);
    vms_record_set(record, VMS_COMMITTED_BEFORE, figures->committed_before);
    vms_record_set(record, VMS_COMMITTED_AFTER, figures->committed_after);
    vms_record_set(record, VMS_EXTERNAL_NS, figures->external_ns);
    /* A scavenge's steps are counted again by the full collection that they lead to. */
    if (figures->steps.len && title->kind != VMS_YOUNG)
        read_steps(figures->steps, record);
    *text = figures->rest;
    if (figures->has_reasons)
        vms_v8_set_reasons(record, find_ending(phrases, text, out));
    return VMS_V8_READ;
}

bool vms_v8_holds_sizes(struct vms_span text) {
    int64_t used, committed;
    return vms_take_through(&text, ") -> ", NULL) && take_size_pair(&text, &used, &committed) &&
           vms_starts_with(text, " MB, ");
}
