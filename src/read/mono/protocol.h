/* protocol.h - how SGen's binary protocol is laid out.
 *
 * Entries follow each other with no length or checksum: an id byte, in version 2 a worker byte, and a
 * packed payload whose size follows from the id and the writer's pointer size. Version 1 marks a worker's
 * entries with the id's top bit.
 */
#ifndef VMS_READ_MONO_PROTOCOL_H
#define VMS_READ_MONO_PROTOCOL_H

#include "base/span.h"

#include <stdint.h>

/* The entries that vmscope uses. The rest are stepped over. */
enum vms_sgen_id {
    VMS_SGEN_ID_REQUESTED = 0,
    VMS_SGEN_ID_BEGIN = 1,
    VMS_SGEN_ID_END = 2,
    VMS_SGEN_ID_CONCURRENT_START = 3,
    VMS_SGEN_ID_CONCURRENT_UPDATE = 4,
    VMS_SGEN_ID_CONCURRENT_FINISH = 5,
    VMS_SGEN_ID_SWEEP_BEGIN = 6,
    VMS_SGEN_ID_STOPPING = 8,
    VMS_SGEN_ID_STOPPED = 9,
    VMS_SGEN_ID_RESTARTING = 10,
    VMS_SGEN_ID_RESTARTED = 11,
    VMS_SGEN_ID_UNLOAD_BEGIN = 47,
    VMS_SGEN_ID_UNLOAD_END = 48,
    /* Three pairs of start and end: major cards, large-object cards, gray stack. */
    VMS_SGEN_ID_FIRST_TIMER = 52,
    VMS_SGEN_ID_LAST_TIMER = 57,
    VMS_SGEN_ID_SWEEP_DONE = 60,
    VMS_SGEN_ID_HEADER = 61,
    VMS_SGEN_ID_PIN_STATS = 62,
    VMS_SGEN_ID_WORKER_STATS = 63,
    VMS_SGEN_ID_END_STATS = 64,
};

enum {
    VMS_SGEN_HEADER_BYTES = 21,
    VMS_SGEN_NEWEST_VERSION = 2,
    VMS_SGEN_WORKER_BIT = 0x80,
};

struct vms_sgen_writer {
    int32_t version, pointer_bytes;
    bool big_endian;
};

struct vms_sgen_layout {
    struct vms_sgen_writer writer;
    uint8_t entry_bytes[256]; /* By first byte; 0 for the header and for ids that do not exist. */
};

/* Whether the bytes begin with a header's id and magic number. */
bool vms_sgen_has_magic(struct vms_span bytes);

/* What a whole header says, which may be nonsense. */
struct vms_sgen_writer vms_sgen_read_header(const char *header);

/* For version 1 or 2, and pointers of 4 or 8 bytes. */
void vms_sgen_lay_out(struct vms_sgen_layout *layout, struct vms_sgen_writer writer);

/* For a rotated piece, which has no header: the layout under which `head` makes sense and holds the most
 * pauses. False if there is none that gives a pause. */
bool vms_sgen_guess_layout(struct vms_sgen_layout *layout, struct vms_span head);

/* A cursor over one entry's payload. Take its fields in order. */
struct vms_sgen_entry {
    const char *at;
    struct vms_sgen_writer writer;
    uint8_t id;
    bool from_worker;
};

/* `bytes` holds a whole entry. */
VMS_INLINE struct vms_sgen_entry vms_sgen_entry_at(const char *bytes, struct vms_sgen_writer writer) {
    uint8_t first = (uint8_t)bytes[0];
    bool has_worker_byte = writer.version > 1;
    return (struct vms_sgen_entry){.at = bytes + 1 + has_worker_byte,
                                   .writer = writer,
                                   .id = first & ~VMS_SGEN_WORKER_BIT,
                                   .from_worker = has_worker_byte ? bytes[1] : first & VMS_SGEN_WORKER_BIT};
}

VMS_INLINE bool vms_sgen_must_swap(const struct vms_sgen_entry *entry) {
    return entry->writer.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

VMS_INLINE int32_t vms_sgen_int(struct vms_sgen_entry *entry) {
    uint32_t value;
    memcpy(&value, entry->at, sizeof value);
    entry->at += sizeof value;
    return (int32_t)(vms_sgen_must_swap(entry) ? __builtin_bswap32(value) : value);
}

VMS_INLINE int64_t vms_sgen_long(struct vms_sgen_entry *entry) {
    uint64_t value;
    memcpy(&value, entry->at, sizeof value);
    entry->at += sizeof value;
    return (int64_t)(vms_sgen_must_swap(entry) ? __builtin_bswap64(value) : value);
}

VMS_INLINE int64_t vms_sgen_size(struct vms_sgen_entry *entry) {
    return entry->writer.pointer_bytes == 8 ? vms_sgen_long(entry) : (int64_t)(uint32_t)vms_sgen_int(entry);
}

#endif
