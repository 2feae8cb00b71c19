/* loggc.c - reads JavaScriptCore's logGC, at levels 1 and 2: finds the pieces in each line, and their heaps.
 *
 * Heads begin with '[' and tails end with ']', so two memchr calls step over the long middle of a record.
 */
#include "read/jsc/readers.h"
#include "read/jsc/tangle.h"
#include "read/notice.h"

#include <stdlib.h>

struct chore {
    uint32_t heap;
    enum vms_jsc_topic topic;
};

struct state {
    bool has_words;
    struct vms_jsc_words words;
    VMS_ARRAY(struct vms_jsc_heap) heaps; /* Numbered from 1. */
    struct vms_names addresses;
    VMS_ARRAY(uint32_t) heap_at; /* By number in `addresses`; the first is for logs that give none. */
    uint32_t last_address, last_heap;

    /* Pieces that wait for the rest of their record. */
    struct vms_jsc_request request;
    size_t requests, recent_requests; /* The latter since a cycle last ended. */
    size_t scopes_due, sizes_apart;
    int64_t size_apart_bytes;
    struct chore chores[VMS_JSC_MOST_OPEN];
    size_t chore_count;
    /* The log began inside a record. Its tail goes to the first heap that is named. */
    bool has_first_tail;
    struct vms_jsc_loose_tail first_tail;

    bool saw_pause;
    struct vms_jsc_tangle tangle;
};

static const struct vms_jsc_request no_request = {VMS_JSC_NO_TRIGGER, VMS_ABSENT};

/* One line being read. */
struct scan {
    struct state *state;
    struct vms_jsc_spot spot;
    struct vms_sink *out;
    bool found;
};

static struct vms_jsc_heap *heap_numbered(const struct state *state, uint32_t heap) {
    return &state->heaps.items[heap - 1];
}

static void end_pause(struct state *state, uint32_t number, const struct vms_jsc_tail *tail,
                      struct vms_jsc_spot spot, struct vms_sink *out) {
    struct vms_jsc_heap *heap = heap_numbered(state, number);
    if (!state->saw_pause && tail->longest_ns > tail->pause_ns && state->heaps.count == 1)
        vms_sink_note(out, heap->stream,
                      "The log begins after the process did, and a longer pause came before its first.");
    state->saw_pause = true;
    vms_jsc_end_pause(heap, &state->words, tail, spot, out);
}

/* A size on the wrong heap would show as a spike in its trend, so a doubtful tail gives only its pause. */
static void end_pause_late(struct state *state, uint32_t heap, struct vms_jsc_loose_tail loose,
                           struct vms_sink *out) {
    if (loose.doubtful) {
        loose.tail.after_bytes = loose.tail.cycle_ns = VMS_ABSENT;
        vms_sink_note(
            out, heap_numbered(state, heap)->stream,
            "Several heaps wrote at once, so a few of these pauses may be another heap's. The totals "
            "over all heaps are exact.");
    }
    end_pause(state, heap, &loose.tail, loose.spot, out);
}

static void close_record(struct state *state, const struct vms_jsc_open_record *record,
                         enum vms_jsc_expectation expected, struct vms_sink *out) {
    const struct vms_jsc_open_record closed = *record;
    struct vms_jsc_loose_tail loose;
    if (vms_jsc_tangle_close(&state->tangle, record, expected, &loose) ||
        vms_jsc_tangle_take_stray(&state->tangle, &loose))
        end_pause_late(state, closed.heap, loose, out);
    else
        vms_sink_damage(out, heap_numbered(state, closed.heap)->stream, closed.place,
                        "logGC record cut short before its pause time; skipped");
}

static void close_record_of(struct state *state, uint32_t heap, enum vms_jsc_expectation expected,
                            struct vms_sink *out) {
    const struct vms_jsc_open_record *record =
        state->tangle.open_count ? vms_jsc_tangle_find(&state->tangle, heap) : NULL;
    if (record)
        close_record(state, record, expected, out);
}

/* 0 when out of memory. */
static uint32_t add_heap(struct state *state, struct vms_span address, struct vms_sink *out) {
    if (!VMS_RESERVE(state->heaps, 1))
        return 0;
    if (!state->has_words)
        vms_jsc_find_words(&state->words, out);
    state->has_words = true;
    vms_jsc_open_heap(&state->heaps.items[state->heaps.count++], address, out);
    if (state->has_first_tail)
        end_pause_late(state, (uint32_t)state->heaps.count, state->first_tail, out);
    state->has_first_tail = false;
    return (uint32_t)state->heaps.count;
}

/* The heap that a head is from; a VM that starts at a used address is a new one. 0 when out of memory. */
static uint32_t heap_of(struct state *state, const struct vms_jsc_head *head, struct vms_sink *out) {
    if (!vms_span_equal(head->address, vms_names_text(&state->addresses, state->last_address))) {
        state->last_address = vms_names_add(&state->addresses, head->address);
        if (head->address.len && !state->last_address)
            return 0;
    }
    while (state->heap_at.count <= state->last_address)
        if (!VMS_PUSH(state->heap_at, 0))
            return 0;
    uint32_t *heap = &state->heap_at.items[state->last_address];
    if (*heap && head->topic == VMS_JSC_STARTING)
        close_record_of(state, *heap, VMS_JSC_EITHER, out);
    if (!*heap || head->topic == VMS_JSC_STARTING)
        *heap = add_heap(state, head->address, out);
    return state->last_heap = *heap;
}

/* A request is for the next cycle to start. If heaps have made several, whose bytes it gives is not known. */
static struct vms_jsc_request take_request(struct state *state) {
    if (!state->requests)
        return no_request;
    struct vms_jsc_request request = state->request;
    state->recent_requests -= state->recent_requests > 0;
    state->requests = state->heaps.count > 1 ? state->requests - 1 : 0;
    if (state->requests)
        state->request = request = (struct vms_jsc_request){VMS_JSC_ALLOCATION, VMS_ABSENT};
    return request;
}

/* A cycle has begun while others have yet to give their scope, so each may get another's. */
static void doubt_scopes(struct state *state, uint32_t newcomer) {
    heap_numbered(state, newcomer)->cycle.scope_in_doubt = true;
    for (size_t i = 0; i < state->tangle.open_count; i++) {
        struct vms_jsc_cycle *cycle = &heap_numbered(state, state->tangle.open[i].heap)->cycle;
        cycle->scope_in_doubt |= cycle->scope == VMS_JSC_UNKNOWN_SCOPE;
    }
}

static void begin_pause(struct scan *scan, uint32_t heap, const struct vms_jsc_head *head) {
    struct state *state = scan->state;
    bool first = head->topic == VMS_JSC_FIRST_PAUSE;
    close_record_of(state, heap, first ? VMS_JSC_CYCLE_ENDED : VMS_JSC_CYCLE_GOES_ON, scan->out);
    if (state->tangle.open_count == VMS_JSC_MOST_OPEN)
        close_record(state, &state->tangle.open[0], VMS_JSC_EITHER, scan->out);
    if (!state->tangle.open_count)
        state->scopes_due = state->sizes_apart = 0;
    vms_jsc_begin_pause(heap_numbered(state, heap), head, first ? take_request(state) : no_request);
    vms_jsc_tangle_open(&state->tangle, heap, scan->spot.place);
    if (first && state->scopes_due)
        doubt_scopes(state, heap);
    state->scopes_due += first && head->scope == VMS_JSC_UNKNOWN_SCOPE;
}

static void begin_chore(struct scan *scan, uint32_t heap, enum vms_jsc_topic topic) {
    struct state *state = scan->state;
    close_record_of(state, heap, topic == VMS_JSC_SHUTDOWN ? VMS_JSC_EITHER : VMS_JSC_CYCLE_ENDED, scan->out);
    state->tangle.last_writer = 0;
    size_t kept = 0; /* A heap does one thing at a time: an earlier chore of its own has lost its end. */
    for (size_t i = state->chore_count == VMS_JSC_MOST_OPEN; i < state->chore_count; i++)
        if (state->chores[i].heap != heap)
            state->chores[kept++] = state->chores[i];
    state->chores[kept] = (struct chore){heap, topic};
    state->chore_count = kept + 1;
}

static void read_head(struct scan *scan, struct vms_jsc_head *head) {
    struct state *state = scan->state;
    /* With no address, only a start is surely the engine's; while its cycle lasts, so is a bare "[GC: ". */
    if (!head->address.len && head->topic != VMS_JSC_FIRST_PAUSE) {
        uint32_t unnamed = state->heap_at.count ? state->heap_at.items[0] : 0;
        if (!unnamed || (head->topic == VMS_JSC_UNKNOWN_TOPIC && !heap_numbered(state, unnamed)->cycle.open))
            return;
    }
    if (head->topic == VMS_JSC_UNKNOWN_TOPIC && !head->address.len)
        head->topic = VMS_JSC_LATER_PAUSE;
    scan->found = true;
    uint32_t heap = heap_of(state, head, scan->out);
    if (!heap)
        vms_sink_out_of_memory(scan->out);
    else if (head->topic == VMS_JSC_FIRST_PAUSE || head->topic == VMS_JSC_LATER_PAUSE)
        begin_pause(scan, heap, head);
    else if (head->topic != VMS_JSC_UNKNOWN_TOPIC)
        begin_chore(scan, heap, head->topic);
}

/* Gives a scope to the cycle that lacks one. Of several, the oldest has been waiting longest to write. */
static void set_scope(struct state *state, enum vms_jsc_scope scope) {
    for (size_t i = 0; i < state->tangle.open_count; i++) {
        struct vms_jsc_cycle *cycle = &heap_numbered(state, state->tangle.open[i].heap)->cycle;
        if (cycle->scope == VMS_JSC_UNKNOWN_SCOPE && !cycle->has_paused) {
            cycle->scope = scope;
            state->scopes_due -= state->scopes_due > 0;
            state->tangle.last_writer = state->tangle.open[i].heap;
            return;
        }
    }
}

/* Text between heads and tails, for a scope or a size that another writer has parted from its record. */
static void read_middle(struct scan *scan, struct vms_span text) {
    struct state *state = scan->state;
    if (!state->tangle.open_count)
        return;
    for (struct vms_span before; vms_take_through(&text, ">", &before);) {
        enum vms_jsc_scope scope;
        int64_t bytes;
        if (!vms_ends_with(before, "=") || !vms_take(&text, " "))
            continue;
        if (vms_jsc_take_scope(&text, &scope)) {
            set_scope(state, scope);
            scan->found = true;
        } else if (vms_jsc_take_size(&text, &bytes) && !vms_find(before, "Full sweep:")) {
            state->size_apart_bytes = state->sizes_apart++ ? VMS_ABSENT : bytes;
            scan->found = true;
        }
    }
}

static void read_tail(struct scan *scan, struct vms_span middle, struct vms_jsc_tail *tail) {
    struct state *state = scan->state;
    bool lacks_size = tail->ends_cycle && !vms_known(tail->after_bytes);
    if (lacks_size || state->scopes_due || state->tangle.open_count > 1)
        read_middle(scan, middle);
    if (lacks_size && state->sizes_apart) {
        tail->after_bytes = state->size_apart_bytes;
        state->sizes_apart--;
    } else if (tail->ends_cycle && state->sizes_apart) {
        tail->after_bytes = state->size_apart_bytes = VMS_ABSENT; /* Either size may be this tail's. */
    }
    /* A request that outlasts a whole cycle will never be answered: its worker has gone. */
    if (tail->ends_cycle) {
        state->requests = state->requests < state->recent_requests ? state->requests : state->recent_requests;
        state->recent_requests = 0;
    }
    scan->found = true;
    uint32_t heap = state->last_heap;
    if (vms_jsc_tangle_add_tail(&state->tangle, tail, scan->spot, &heap) == VMS_JSC_WAITING)
        return;
    if (!heap && state->has_first_tail &&
        !(heap = state->last_heap = add_heap(state, vms_span_of(""), scan->out))) {
        vms_sink_out_of_memory(scan->out);
    } else if (heap) {
        end_pause(state, heap, tail, scan->spot, scan->out);
    } else {
        state->first_tail = (struct vms_jsc_loose_tail){.tail = *tail, .spot = scan->spot};
        state->has_first_tail = true;
    }
}

/* Text that stops short of a ']'. */
static void read_closing(struct scan *scan, struct vms_span text) {
    struct state *state = scan->state;
    struct vms_jsc_tail tail;
    int64_t ns;
    if (vms_jsc_take_tail(&text, &tail)) {
        read_tail(scan, text, &tail);
        return;
    }
    if (state->chore_count && vms_jsc_take_duration(&text, &ns)) {
        struct chore chore = state->chores[--state->chore_count];
        vms_jsc_add_chore(heap_numbered(state, chore.heap), &state->words, chore.topic, ns, scan->spot,
                          scan->out);
        scan->found = true;
    }
    read_middle(scan, text);
}

/* Text with no head in it. */
static void read_body(struct scan *scan, struct vms_span text) {
    for (struct vms_span closing; vms_take_through(&text, "]", &closing);)
        read_closing(scan, closing);
    if (text.len)
        read_middle(scan, text);
}

static void read_pieces(struct scan *scan, struct vms_span text) {
    for (struct vms_span body; vms_take_through(&text, "[", &body);) {
        struct vms_jsc_head head;
        struct vms_jsc_tail tail;
        if (body.len)
            read_body(scan, body);
        if (vms_starts_with(text, "GC:") && vms_jsc_take_old_record(&text, &head, &tail)) {
            read_head(scan, &head);
            read_tail(scan, vms_span_of(""), &tail);
        } else if (vms_jsc_take_head(&text, &head)) {
            read_head(scan, &head);
        } else if (vms_starts_with(text, "GC<0x")) {
            vms_sink_damage(scan->out, NULL, scan->spot.place, "logGC record cut short in its head; skipped");
            scan->found = true;
        }
    }
    read_body(scan, text);
}

/* How Bun and the jsc shell say that they are ending for want of memory. */
static bool says_out_of_memory(struct vms_span text) {
    return vms_ends_with(text, "Bun has run out of memory.") ||
           vms_ends_with(text, "Bun ran out of memory") ||
           vms_starts_with(text, "Exception: RangeError: Out of memory");
}

static bool take_line(void *opaque, const struct vms_line *line, struct vms_sink *out) {
    struct state *state = opaque;
    struct vms_span text = line->text;
    if (vms_span_is(text, "GC END!"))
        return true;
    struct scan scan = {state, {vms_sink_place(out, line->number), line->arrival}, out, false};
    struct vms_jsc_request request;
    bool requests = vms_jsc_take_request(&text, &request);
    read_pieces(&scan, text);
    if (requests) {
        state->request = request;
        state->requests++;
        state->recent_requests++;
    }
    if (requests || scan.found)
        return true;
    if (state->last_heap && says_out_of_memory(text)) {
        vms_emit_notice(out, heap_numbered(state, state->last_heap)->stream, line,
                        vms_span_of("out of memory"), VMS_OUT_OF_MEMORY);
        return true;
    }
    /* Level 2 breaks a record into lines, and some of those hold no piece. */
    return (state->tangle.open_count && vms_starts_with(text, "Collector: [")) ||
           vms_ends_with(text, "GC END!");
}

static void finish(void *opaque, struct vms_sink *out) {
    struct state *state = opaque;
    if (state->has_first_tail && !add_heap(state, vms_span_of(""), out))
        vms_sink_out_of_memory(out);
    /* Newest first, as a newer record has fewer tails to choose from. */
    while (state->tangle.open_count)
        close_record(state, &state->tangle.open[state->tangle.open_count - 1], VMS_JSC_EITHER, out);
    for (size_t i = 0; i < state->heaps.count; i++)
        if (state->heaps.items[i].cycle.open && state->heaps.items[i].cycle.has_paused)
            vms_sink_note(out, state->heaps.items[i].stream,
                          "The log ends inside a collection: its pauses are counted, but it is not.");
    free(state->heaps.items);
    free(state->heap_at.items);
    vms_names_free(&state->addresses);
}

static bool recognises_line(struct vms_span text) {
    struct vms_span rest = text;
    struct vms_jsc_head head;
    struct vms_jsc_tail tail;
    struct vms_jsc_request request;
    while (vms_take_through(&rest, "[", NULL)) {
        if (vms_peek(rest) == 'G' &&
            (vms_starts_with(rest, "GC<0x") || vms_jsc_take_old_record(&rest, &head, &tail) ||
             (vms_jsc_take_head(&rest, &head) && (head.address.len || vms_known(head.capacity_bytes)))))
            return true;
    }
    if (!vms_ends_with(text, "]"))
        return vms_jsc_take_request(&text, &request);
    text.len--;
    return vms_jsc_take_tail(&text, &tail);
}

const struct vms_reader vms_jsc_loggc_reader = {
    .name = "jsc-loggc",
    .state_size = sizeof(struct state),
    .recognises_line = recognises_line,
    .take_line = take_line,
    .finish = finish,
};
