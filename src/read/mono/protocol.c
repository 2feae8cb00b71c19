/* protocol.c - the sizes of the binary protocol's entries, and telling a file's layout. */
#include "read/mono/protocol.h"

/* Each entry's fields, with Mono's name for it: i is 32 bits, l is 64, and w is a pointer or a size.
 * An id means the same in every version. Many are written only by builds with the heavy protocol. */
static const char *const fields[] = {
    [0] = "iwi",     /* collection_requested */
    [1] = "ii",      /* collection_begin */
    [2] = "iill",    /* collection_end */
    [3] = "",        /* concurrent_start */
    [4] = "",        /* concurrent_update */
    [5] = "",        /* concurrent_finish */
    [6] = "ii",      /* sweep_begin */
    [7] = "ii",      /* sweep_end */
    [8] = "ilw",     /* world_stopping */
    [9] = "illlll",  /* world_stopped */
    [10] = "illlll", /* world_restarting */
    [11] = "il",     /* world_restarted */
    [12] = "ww",     /* block_alloc */
    [13] = "ww",     /* block_free */
    [14] = "wwii",   /* block_set_state */
    [15] = "i",      /* mark_start */
    [16] = "i",      /* mark_end */
    [17] = "i",      /* reclaim_start */
    [18] = "i",      /* reclaim_end */
    [19] = "wwww",   /* alloc */
    [20] = "wwww",   /* copy */
    [21] = "ww",     /* pin_stage */
    [22] = "w",      /* cement_stage */
    [23] = "www",    /* pin */
    [24] = "www",    /* mark */
    [25] = "www",    /* scan_begin */
    [26] = "ww",     /* scan_vtype_begin */
    [27] = "www",    /* scan_process_reference */
    [28] = "wwwi",   /* scan_stack */
    [29] = "www",    /* wbarrier */
    [30] = "www",    /* global_remset */
    [31] = "wwwww",  /* ptr_update */
    [32] = "www",    /* cleanup */
    [33] = "ww",     /* empty */
    [34] = "ww",     /* thread_suspend */
    [35] = "w",      /* thread_restart */
    [36] = "w",      /* thread_register */
    [37] = "w",      /* thread_unregister */
    [38] = "wwiwwi", /* missing_remset */
    [39] = "wwww",   /* alloc_pinned */
    [40] = "wwww",   /* alloc_degraded */
    [41] = "ww",     /* card_scan */
    [42] = "www",    /* cement */
    [43] = "",       /* cement_reset */
    [44] = "wwi",    /* dislink_add */
    [45] = "wwi",    /* dislink_update */
    [46] = "wi",     /* dislink_remove */
    [47] = "w",      /* domain_unload_begin */
    [48] = "w",      /* domain_unload_end */
    [49] = "www",    /* gray_enqueue */
    [50] = "www",    /* gray_dequeue */
    [51] = "wwww",   /* mod_union_remset */
    [52] = "li",     /* major_card_table_scan_start */
    [53] = "li",     /* major_card_table_scan_end */
    [54] = "li",     /* los_card_table_scan_start */
    [55] = "li",     /* los_card_table_scan_end */
    [56] = "li",     /* finish_gray_stack_start */
    [57] = "li",     /* finish_gray_stack_end */
    [58] = "li",     /* worker_finish */
    [59] = "w",      /* evacuating_blocks */
    [60] = "l",      /* concurrent_sweep_end */
    [62] = "iwiw",   /* pin_stats */
    [63] = "iiilll", /* worker_finish_stats */
    [64] = "lll",    /* collection_end_stats */
    [65] = "www",    /* ephemeron_ref */
};

enum {
    MAGIC_BYTES = 8
};
static const char little_magic[] = "\xde\xc0\x1e\xab\xc7\x7e\xde\x00";
static const char big_magic[] = "\x00\xde\x7e\xc7\xab\x1e\xc0\xde";

bool vms_sgen_has_magic(struct vms_span bytes) {
    return bytes.len > MAGIC_BYTES && bytes.at[0] == VMS_SGEN_ID_HEADER &&
           (memcmp(bytes.at + 1, little_magic, MAGIC_BYTES) == 0 ||
            memcmp(bytes.at + 1, big_magic, MAGIC_BYTES) == 0);
}

struct vms_sgen_writer vms_sgen_read_header(const char *header) {
    struct vms_sgen_entry entry = {.at = header + 1 + MAGIC_BYTES,
                                   .writer.big_endian = header[1] == big_magic[0]};
    entry.writer.version = vms_sgen_int(&entry);
    entry.writer.pointer_bytes = vms_sgen_int(&entry);
    return entry.writer;
}

void vms_sgen_lay_out(struct vms_sgen_layout *layout, struct vms_sgen_writer writer) {
    *layout = (struct vms_sgen_layout){.writer = writer};
    for (size_t id = 0; id < VMS_COUNT(fields); id++) {
        if (!fields[id])
            continue;
        int bytes = writer.version > 1 ? 2 : 1;
        for (const char *field = fields[id]; *field; field++)
            bytes += *field == 'i' ? 4 : *field == 'l' ? 8 : writer.pointer_bytes;
        layout->entry_bytes[id] = (uint8_t)bytes;
        if (writer.version == 1)
            layout->entry_bytes[id | VMS_SGEN_WORKER_BIT] = (uint8_t)bytes;
    }
}

static bool is_generation(int32_t value) {
    return value == 0 || value == 1;
}

/* Whether the fields that can be checked are right: generations, and a clock that never runs back. */
static bool makes_sense(struct vms_sgen_entry entry, int64_t *clock) {
    if (entry.id == VMS_SGEN_ID_BEGIN || entry.id == VMS_SGEN_ID_END) {
        int32_t index = vms_sgen_int(&entry);
        return index >= 0 && is_generation(vms_sgen_int(&entry));
    }
    if (entry.id == VMS_SGEN_ID_REQUESTED)
        return is_generation(vms_sgen_int(&entry));
    if (entry.id < VMS_SGEN_ID_STOPPING || entry.id > VMS_SGEN_ID_RESTARTED)
        return true;
    int32_t generation = vms_sgen_int(&entry);
    int64_t before = *clock;
    *clock = vms_sgen_long(&entry);
    return is_generation(generation) && *clock > 0 && *clock >= before;
}

/* 0 if the layout does not fit. Reaching the end is no proof of fit: zero bytes read as entries. */
static size_t count_pauses(const struct vms_sgen_layout *layout, struct vms_span bytes) {
    size_t pauses = 0;
    int64_t clock = 0;
    bool stopped = false;
    while (bytes.len) {
        size_t size = layout->entry_bytes[(uint8_t)bytes.at[0]];
        if (!size)
            return 0;
        if (size > bytes.len)
            break;
        struct vms_sgen_entry entry = vms_sgen_entry_at(bytes.at, layout->writer);
        if (!makes_sense(entry, &clock))
            return 0;
        pauses += stopped && entry.id == VMS_SGEN_ID_RESTARTED;
        stopped = entry.id == VMS_SGEN_ID_STOPPING || (stopped && entry.id != VMS_SGEN_ID_RESTARTED);
        vms_skip(&bytes, size);
    }
    return pauses;
}

bool vms_sgen_guess_layout(struct vms_sgen_layout *layout, struct vms_span head) {
    static const struct vms_sgen_writer writers[] = {
        {2, 8, false}, {2, 4, false}, {1, 8, false}, {1, 4, false},
        {2, 8, true},  {2, 4, true},  {1, 8, true},  {1, 4, true},
    };
    size_t most = 0;
    for (size_t i = 0; i < VMS_COUNT(writers); i++) {
        struct vms_sgen_layout guess;
        vms_sgen_lay_out(&guess, writers[i]);
        size_t pauses = count_pauses(&guess, head);
        if (pauses > most) {
            most = pauses;
            *layout = guess;
        }
    }
    return most > 0;
}
