#include "input/order.h"

#include "base/limits.h"

#include <stdlib.h>

enum {
    /* A program's own stamps, on the lines between its collector's, may fall a few times by chance. */
    FEWEST_FALLS = 8,
    FALLS_PER_RISE = 4
};

size_t vms_order_held_bytes(const struct vms_order *order) {
    return order->text.count + order->held.count * sizeof *order->held.items;
}

static bool hand_on(const struct vms_order *order, const struct vms_held_line *held) {
    struct vms_line line = {.text = vms_held_text(held, order->text.items),
                            .origin = vms_held_origin(held, order->text.items),
                            .number = held->number,
                            .unterminated = held->unterminated,
                            .is_stranger = held->is_stranger};
    if (held->is_stamped)
        line.arrival = held->arrival;
    return held->is_repeat || order->handle(order->context, &line);
}

static void count_step(struct vms_order *order, const struct vms_held_line *last, int64_t ns) {
    order->rises += ns > last->arrival.ns;
    order->falls += ns < last->arrival.ns;
}

/* Hands on the lines whose text lies before `cut`, with any of the same writer that belong before those. */
static bool release(struct vms_order *order, size_t cut, struct vms_error *err) {
    struct vms_held_line *held = order->held.items;
    size_t count = order->held.count, kept = 0;
    bool only_rises = order->rises + 1 == count;
    if (!only_rises && !vms_arrange(held, count, order->text.items, order->falls > 0, &order->arrangement))
        return vms_fail_memory(err);
    order->held.count = order->rises = order->falls = 0;
    for (size_t first = 0, end; first < count; first = end) {
        size_t due = first;
        for (end = first; end < count && held[end].writer == held[first].writer; end++)
            due = held[end].at < cut ? end + 1 : due;
        for (; first < due; first++) {
            if (!hand_on(order, &held[first])) {
                order->text.count = 0;
                return false;
            }
        }
        for (; first < end; first++) {
            if (held[first].is_repeat)
                continue;
            if (kept)
                count_step(order, &held[kept - 1], held[first].arrival.ns);
            held[kept] = held[first];
            held[kept].writer = held[kept].run = 0;
            held[kept++].at -= (uint32_t)cut;
        }
    }
    order->held.count = kept;
    vms_buffer_drop_front(&order->text, cut);
    return true;
}

bool vms_order_flush(struct vms_order *order, struct vms_error *err) {
    return !order->held.count || release(order, order->text.count, err);
}

static bool make_room(struct vms_order *order, struct vms_error *err) {
    if (order->falls <= order->rises)
        return (order->arrangement.is_export && vms_order_held_bytes(order) < VMS_EXPORT_WINDOW_BYTES) ||
               release(order, order->text.count / 2, err);
    return vms_order_held_bytes(order) < VMS_MAX_REVERSED_BYTES ||
           vms_fail(err, VMS_ERR_LIMIT,
                    "it is newest first, and larger than the %d MB that can be turned round; "
                    "export it oldest first, or pipe it through tac",
                    (int)(VMS_MAX_REVERSED_BYTES / VMS_MB));
}

bool vms_order_add(struct vms_order *order, const struct vms_line *line, bool goes_on,
                   struct vms_error *err) {
    bool is_stamped = line->arrival.kind != VMS_STAMP_NONE;
    if (!is_stamped &&
        !(order->held.count &&
          (order->arrangement.is_export || order->falls >= FEWEST_FALLS + FALLS_PER_RISE * order->rises))) {
        order->interruptions = order->held.count < VMS_FEW_LINES ? order->interruptions + 1 : 0;
        return vms_order_flush(order, err) && order->handle(order->context, line);
    }
    size_t len = line->origin.len + line->text.len;
    if (!VMS_RESERVE(order->held, 1) || !VMS_RESERVE(order->text, len))
        return vms_fail_memory(err);
    struct vms_held_line *held = &order->held.items[order->held.count++];
    *held = (struct vms_held_line){.arrival = is_stamped ? line->arrival : held[-1].arrival,
                                   .number = line->number,
                                   .at = (uint32_t)order->text.count,
                                   .text_len = (uint32_t)line->text.len,
                                   .origin_len = (uint8_t)line->origin.len,
                                   .is_stamped = is_stamped,
                                   .goes_on = goes_on || !is_stamped,
                                   .unterminated = line->unterminated,
                                   .is_stranger = line->is_stranger};
    if (order->held.count > 1)
        count_step(order, held - 1, held->arrival.ns);
    char *to = order->text.items + order->text.count;
    vms_copy_span(vms_copy_span(to, line->origin), line->text);
    order->text.count += len;
    order->stamped_lines += is_stamped;
    return vms_order_held_bytes(order) < VMS_ORDER_WINDOW_BYTES || make_room(order, err);
}

void vms_order_free(struct vms_order *order) {
    free(order->held.items);
    free(order->text.items);
}
