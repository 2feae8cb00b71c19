/* output.c - where records go, and when.
 *
 * The world may still be stopped when a slice ends, so this uses no stdio and leaves errno as it
 * was. Whole lines are appended in one write each time, which lets processes share a file.
 */
#include "state.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

/* A write takes microseconds. These keep it under 1% of the pauses, and keep a watcher up to date. */
#define WRITE_AFTER_PAUSES_NS NS_PER_MS
#define WRITE_AFTER_NS (100 * NS_PER_MS)

static bool holds_files(const struct output *output) {
    return !output->file.is_lazy;
}

/* The report waits for vms_rec_output_report: a line may be half made, and on_error may call the recorder. */
static void fail(struct output *output, const char *what, int error) {
    misuse(output->rec, VMS_REC_OUTPUT_FAILED);
    if (output->failing)
        return;
    output->failing = true;
    if (output->quiet) {
        vms_rec_file_mark_loss(&output->file);
    } else {
        output->unreported = (struct failure){what, error};
        output->rec->has_unreported = true;
    }
}

static void report(struct vms_recorder *rec, const char *what, const char *subject, int error) {
    if (rec->in_report)
        return;
    int callers_errno = errno;
    bool was_in_callback = rec->in_callback;
    rec->in_report = rec->in_callback = true;
    vms_rec_report(&rec->config, what, subject, error);
    rec->in_report = false;
    rec->in_callback = was_in_callback;
    errno = callers_errno;
}

static void report_failure(struct output *output) {
    struct failure failure = output->unreported;
    if (!failure.error)
        return;
    output->unreported.error = 0;
    char path[PATH_BYTES];
    vms_rec_file_path(&output->file, path);
    report(output->rec, failure.what, *path ? path : "its output", failure.error);
}

void vms_rec_output_report(struct vms_recorder *rec) {
    while (rec->has_unreported && !rec->in_report) {
        rec->has_unreported = false;
        for (size_t i = 0; i < rec->output_count; i++)
            report_failure(&rec->outputs[i]);
    }
}

static bool deliver(struct output *output, size_t count) {
    int error = output->write ? 0 : vms_rec_file_open(&output->file, false);
    if (error) {
        fail(output, "cannot open", error);
        return false;
    }
    error = output->write ? output->write(output->context, output->text.bytes, count)
                          : vms_rec_file_write(&output->file, output->text.bytes, count);
    if (error)
        fail(output, "cannot write to", error);
    return !error;
}

/* What came before `ns` is not in this output, so its start record must not claim it. Nor may the record of a
 * cycle that has had slices already, which would reach back to the first of them. */
static void cover_from(struct output *output, int64_t ns) {
    const struct vms_recorder *rec = output->rec;
    output->covers_from_ns = ns;
    output->partial_cycle = rec->in_cycle && rec->cycle.figures[VMS_REC_PAUSES] ? rec->cycle_serial : 0;
}

/* Records that fail are lost, and leave a jump in the sequence. The start and the notes are made again. */
static void track_delivery(struct output *output, bool delivered) {
    if (delivered) {
        output->start = START_DELIVERED;
        output->notes_delivered = output->notes_buffered;
        return;
    }
    output->notes_buffered = output->notes_delivered;
    if (output->start != START_DELIVERED) {
        output->start = START_NEEDED;
        cover_from(output, output->rec->now_ns);
    }
}

/* Writes the first `count` bytes, or drops them. No line may go ahead of the start record. */
static void send(struct output *output, size_t count) {
    if (!count)
        return;
    int callers_errno = errno;
    if (!output->rec->is_closed && (output->form != VMS_REC_LINES || output->start != START_NEEDED))
        track_delivery(output, deliver(output, count));
    errno = callers_errno;
    output->text.used -= count;
    memmove(output->text.bytes, output->text.bytes + count, output->text.used);
}

static void send_whole_lines(struct text *text) {
    size_t count = text->used;
    while (count && text->bytes[count - 1] != '\n')
        count--;
    send((struct output *)text, count ? count : text->used);
}

static void send_all(struct vms_recorder *rec) {
    for (size_t i = 0; i < rec->output_count; i++)
        send(&rec->outputs[i], rec->outputs[i].text.used);
    rec->unwritten_pause_ns = 0;
    rec->written_at_ns = rec->now_ns;
}

/* Writes what must come before the next record. */
static void catch_up(struct output *output) {
    const struct vms_recorder *rec = output->rec;
    output->started = true;
    if (output->form != VMS_REC_LINES)
        return;
    if (output->start == START_NEEDED) {
        output->text.used = output->notes_buffered = 0; /* What a failure in mid-line left. */
        output->start = START_BUFFERED;
        output->sequence = larger(output->sequence, 1);
        vms_rec_lines_start(&output->text, rec, output->covers_from_ns);
    }
    /* A note counts only once it is whole in the buffer, and a write on the way there may fail. */
    for (size_t i = output->notes_buffered; i < rec->note_count; i++) {
        vms_rec_lines_note(&output->text, rec, &output->sequence, rec->notes[i]);
        output->notes_buffered += output->notes_buffered == i;
    }
}

/* A child is a new run: it leaves the parent's unwritten records to the parent, and has its own totals. If it
 * was forked inside a pause, its run begins with that pause. */
void vms_rec_output_notice_fork(struct vms_recorder *rec) {
    if (getpid() == rec->pid)
        return;
    rec->cycle_is_inherited = rec->in_cycle;
    vms_rec_tally_clear_phases(&rec->cycle);
    int64_t from_ns = rec->level_count ? rec->pause.figures[VMS_REC_START_NS] : advance(rec);
    vms_rec_start_lifetime(rec, from_ns);

    int callers_errno = errno;
    for (size_t i = 0; i < rec->output_count; i++) {
        struct output *output = &rec->outputs[i];
        output->text.used = output->notes_buffered = output->notes_delivered = 0;
        output->sequence = 0;
        output->start = START_NEEDED;
        output->started = output->failing = false;
        output->unreported.error = 0;
        cover_from(output, from_ns);
        if (strstr(output->file.pattern, "%p"))
            vms_rec_file_close(&output->file);
    }
    errno = callers_errno;
}

static void put_events(struct output *output, unsigned happenings) {
    const struct vms_recorder *rec = output->rec;
    if (happenings & CYCLE_FINISHED && output->partial_cycle == rec->cycle_serial)
        happenings ^= CYCLE_FINISHED | PARTIAL_CYCLE_FINISHED;
    vms_rec_lines_events(&output->text, rec, &output->sequence, happenings);
}

void vms_rec_output_write(struct vms_recorder *rec, unsigned happenings) {
    if (rec->cycle_is_inherited && happenings & CYCLE_FINISHED)
        happenings ^= CYCLE_FINISHED | PARTIAL_CYCLE_FINISHED;
    for (size_t i = 0; i < rec->output_count; i++) {
        struct output *output = &rec->outputs[i];
        if (!output->started && !(happenings & (PAUSE_ENDED | NURSERY_ENDED | CYCLE_FINISHED)))
            continue;
        catch_up(output);
        if (output->form == VMS_REC_LINES) {
            put_events(output, happenings);
        } else if (happenings & CYCLE_FINISHED && output->form != VMS_REC_TOTALS) {
            vms_rec_put_form(&output->text, rec, output->form);
            if (output->form == VMS_REC_JSON || output->form == VMS_REC_MESSAGE)
                put(&output->text, "\n");
        }
    }
    if (happenings & PAUSE_ENDED)
        rec->unwritten_pause_ns += rec->pause.figures[VMS_REC_PAUSE_NS];
    bool due = happenings & CYCLE_ENDED || rec->unwritten_pause_ns >= WRITE_AFTER_PAUSES_NS ||
               rec->now_ns - rec->written_at_ns >= WRITE_AFTER_NS;
    if (due && !rec->level_count)
        send_all(rec);
}

void vms_rec_note(struct vms_recorder *rec, const char *sentence) {
    if (rec && (!sentence || rec->note_count == MAX_NOTES))
        misuse(rec, VMS_REC_BAD_ARGUMENT);
    else if (rec)
        vms_rec_copy_name(rec->notes[rec->note_count++], NAME_BYTES, sentence);
}

void vms_rec_flush(struct vms_recorder *rec) {
    if (!rec || !rec->output_count)
        return;
    vms_rec_output_notice_fork(rec);
    for (size_t i = 0; i < rec->output_count; i++)
        if (rec->outputs[i].started)
            catch_up(&rec->outputs[i]);
    send_all(rec);
    vms_rec_output_report(rec);
}

void vms_rec_output_close(struct vms_recorder *rec) {
    for (size_t i = 0; i < rec->output_count; i++) {
        struct output *output = &rec->outputs[i];
        bool tells_why = *rec->why_early && output->form == VMS_REC_LINES;
        if (output->started || tells_why)
            catch_up(output);
        if (tells_why)
            vms_rec_lines_note(&output->text, rec, &output->sequence, rec->why_early);
        if (output->started && output->form == VMS_REC_LINES)
            vms_rec_lines_end(&output->text, rec, &output->sequence);
        else if (output->started && (output->form == VMS_REC_TEXT || output->form == VMS_REC_TOTALS))
            vms_rec_put_form(&output->text, rec, VMS_REC_TOTALS);
        send(output, output->text.used);
        vms_rec_file_close(&output->file);
    }
    rec->is_closed = true;
    vms_rec_output_report(rec);
}

/* The next free output, not yet counted; or NULL after a report. */
static struct output *prepare(struct vms_recorder *rec, enum vms_rec_form form, bool has_destination) {
    const char *problem = rec->is_closed                     ? "the recorder is being destroyed"
                          : rec->output_count == MAX_OUTPUTS ? "a recorder has at most 4"
                          : (unsigned)form > VMS_REC_TOTALS  ? "there is no such form"
                          : !has_destination                 ? "it has nowhere to go"
                                                             : NULL;
    if (problem) {
        report(rec, "cannot add an output:", problem, 0);
        return NULL;
    }
    vms_rec_output_notice_fork(rec);
    struct output *output = &rec->outputs[rec->output_count];
    *output = (struct output){.text = output->text, .rec = rec, .form = form, .file.fd = -1};
    output->file.is_lazy = rec->config.options & VMS_REC_LAZY_FILES;
    output->text.drain = send_whole_lines;
    cover_from(output, peek_ns(rec));
    return output;
}

static int enlist(struct output *output) {
    output->rec->output_count++;
    if (holds_files(output)) {
        catch_up(output);
        send(output, output->text.used);
    }
    vms_rec_output_report(output->rec);
    return 0;
}

static int standard_fd(const char *where) {
    return strcmp(where, "stdout") == 0 ? STDOUT_FILENO : strcmp(where, "stderr") == 0 ? STDERR_FILENO : -1;
}

static int add_place(struct output *output, const char *where) {
    output->file.fd = standard_fd(where);
    int error = output->file.fd < 0 ? vms_rec_file_set_path(&output->file, where) : 0;
    if (!error && holds_files(output))
        error = vms_rec_file_open(&output->file, true);
    if (!error)
        return enlist(output);
    fail(output, "cannot open", error);
    report_failure(output);
    return error;
}

int vms_rec_add_output(struct vms_recorder *rec, enum vms_rec_form form, const char *where) {
    if (!rec)
        return 0;
    struct output *output = prepare(rec, form, where && *where);
    return output ? add_place(output, where) : EINVAL;
}

int vms_rec_add_writer(struct vms_recorder *rec, enum vms_rec_form form, vms_rec_writer *write,
                       void *context) {
    if (!rec)
        return 0;
    struct output *output = prepare(rec, form, write != NULL);
    if (!output)
        return EINVAL;
    output->write = write;
    output->context = context;
    return enlist(output);
}

bool vms_rec_has_output(const struct vms_recorder *rec) {
    return rec && rec->output_count;
}

static bool take_prefix(const char **text, const char *prefix) {
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

/* [quiet:][FORM:]WHERE */
void vms_rec_output_from_environment(struct vms_recorder *rec) {
    /* Whoever starts a set-user-ID program must not choose a file for it to write. */
    const char *where = *rec->config.variable && !getauxval(AT_SECURE) ? getenv(rec->config.variable) : NULL;
    if (!where || !*where)
        return;
    bool quiet = take_prefix(&where, "quiet:");
    enum vms_rec_form form = take_prefix(&where, "lines:")   ? VMS_REC_LINES
                             : take_prefix(&where, "text:")  ? VMS_REC_TEXT
                             : take_prefix(&where, "short:") ? VMS_REC_SHORT
                             : take_prefix(&where, "json:")  ? VMS_REC_JSON
                             : standard_fd(where) >= 0       ? VMS_REC_SHORT
                                                             : rec->config.path_form;
    if (strcmp(where, "none") == 0 || (quiet && !*where))
        return;
    struct output *output = prepare(rec, form, *where);
    if (!output)
        return;
    output->quiet = quiet;
    cover_from(output, 0);
    add_place(output, where);
}
