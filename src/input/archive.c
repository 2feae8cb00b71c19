#include "input/archive.h"

#include "base/limits.h"
#include "input/codec.h"
#include "input/unpacker.h"

#include <stdlib.h>
#include <zstd.h>

enum {
    BLOCK_BYTES = 256 * 1024,
    TAR_MAGIC_AT = 257,
    QUICK_ZSTD_LEVEL = 1
};

struct job {
    struct vms_source *archive;
    const char *name, *only;
    struct vms_unpacked *unpacked;
    struct vms_error *err;
    struct vms_unpacker *unpacker;
    ZSTD_CCtx *compressor;
    char packed[BLOCK_BYTES], block[BLOCK_BYTES];
};

const char *vms_archive_format(struct vms_span head) {
    if (vms_starts_with(head, "PK\3\4"))
        return "zip";
    if (head.len <= TAR_MAGIC_AT)
        return NULL;
    /* A NUL ends the first file's mode, so no text passes for this. */
    bool has_nul = vms_find_char(head, '\0');
    vms_skip(&head, TAR_MAGIC_AT);
    return has_nul && vms_starts_with(head, "ustar") ? "tar" : NULL;
}

static bool supply(void *context, struct vms_span *bytes, struct vms_error *err) {
    struct job *job = context;
    *bytes = (struct vms_span){job->packed, 0};
    return vms_source_read(job->archive, job->packed, sizeof job->packed, &bytes->len, err);
}

static bool add_loss(const struct job *job, const char *loss) {
    return VMS_PUSH(job->unpacked->losses, loss) || vms_fail_memory(job->err);
}

/* Makes a loss of the failure, if it was damage. */
static bool survive(const struct job *job, const char *path) {
    return job->err->status == VMS_ERR_FORMAT &&
           add_loss(job, vms_arena_printf(&job->unpacked->arena, "%s%s%s", job->err->message,
                                          *path ? " at " : "", path));
}

static bool is_hidden(const char *path) {
    for (const char *dot = path; (dot = strchr(dot, '.')); dot++)
        if ((dot == path || dot[-1] == '/') && dot[1] != '/' && strncmp(dot, "../", 3) != 0)
            return true;
    return false;
}

/* Whether either path is the other, or leads to it. */
static bool is_on_the_way(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return (!*a && (!*b || *b == '/')) || (!*b && (*a == '/' || b[-1] == '/'));
}

/* Each block is a zstd frame of its own, and a source reads joined frames as one. */
static bool keep_block(struct job *job, struct vms_buffer *kept, size_t count, bool compress) {
    if (!VMS_RESERVE(*kept, ZSTD_compressBound(count)))
        return vms_fail_memory(job->err);
    if (compress)
        count = ZSTD_compressCCtx(job->compressor, kept->items + kept->count, kept->capacity - kept->count,
                                  job->block, count, QUICK_ZSTD_LEVEL);
    else
        memcpy(kept->items + kept->count, job->block, count);
    if (ZSTD_isError(count))
        return vms_fail_memory(job->err);
    kept->count += count;
    job->unpacked->bytes += (int64_t)count;
    return job->unpacked->bytes <= VMS_MAX_UNPACKED_BYTES ||
           vms_fail(job->err, VMS_ERR_LIMIT,
                    "%s: its files pass the limit of %d MB, compressed, that is held in memory; "
                    "unpack it, and name the folder",
                    job->name, (int)(VMS_MAX_UNPACKED_BYTES / VMS_MB));
}

/* With no `kept`, the member is only counted against the limit on expansion. */
static bool read_member(struct job *job, struct vms_buffer *kept) {
    bool compress = true;
    for (size_t count = 1; count;) {
        if (!vms_unpacker_read(job->unpacker, job->block, BLOCK_BYTES, &count, job->err) ||
            !vms_source_expand(job->archive, (int64_t)count, job->err))
            return false;
        if (kept && !kept->count)
            compress = !vms_compression_of((struct vms_span){job->block, count});
        if (kept && count && !keep_block(job, kept, count, compress))
            return false;
    }
    return true;
}

static bool take_member(struct job *job, const struct vms_member *member) {
    struct vms_unpacked *unpacked = job->unpacked;
    struct vms_span inner = vms_span_of(member->path);
    while (vms_take(&inner, "./") || vms_take(&inner, "/"))
        continue;
    const char *path = inner.len ? vms_arena_printf(&unpacked->arena, "%s/%s", job->name, inner.at)
                                 : vms_arena_printf(&unpacked->arena, "%s/file %zu/unnamed", job->name,
                                                    unpacked->files.count + 1);
    if (!member->is_file || is_hidden(inner.at) || (job->only && !is_on_the_way(path, job->only)))
        return read_member(job, NULL) || job->err->status == VMS_ERR_FORMAT;
    if (member->is_encrypted)
        return add_loss(job, vms_arena_printf(&unpacked->arena, "%s: it is encrypted", path));
    struct vms_buffer kept = {0};
    bool is_whole = read_member(job, &kept), taken = is_whole || survive(job, inner.at);
    /* An empty file is kept, as in a folder: its name may say that a log is incomplete. */
    bool is_kept = is_whole || kept.count;
    char *fitted = is_kept ? realloc(kept.items, kept.count ? kept.count : 1) : NULL;
    struct vms_archived_file file = {path, {fitted, kept.count}, member->modified_s};
    if (fitted && VMS_PUSH(unpacked->files, file))
        return taken;
    free(fitted ? fitted : kept.items);
    return is_kept ? vms_fail_memory(job->err) : taken;
}

static bool take_members(struct job *job) {
    struct vms_member member;
    for (size_t count = 0;; count++) {
        size_t losses = job->unpacked->losses.count;
        if (count > VMS_MAX_FILES)
            return vms_fail(job->err, VMS_ERR_LIMIT, "%s: more than the limit of %d files", job->name,
                            VMS_MAX_FILES);
        if (!vms_unpacker_next(job->unpacker, &member, job->err))
            return survive(job, "");
        if (!member.path)
            break;
        if (!take_member(job, &member))
            return false;
        if (vms_unpacker_is_stuck(job->unpacker) && job->unpacked->losses.count > losses)
            return true;
    }
    /* A compressed tar's checksum comes after its last file. */
    for (struct vms_span rest = {"", 1}; rest.len;)
        if (!supply(job, &rest, job->err))
            return survive(job, "");
    return true;
}

bool vms_unpack(struct vms_source *archive, const char *name, const char *only, struct vms_unpacked *unpacked,
                struct vms_error *err) {
    struct job *job = malloc(sizeof *job);
    if (!job)
        return vms_fail_memory(err);
    job->archive = archive;
    job->name = name;
    job->only = only;
    job->unpacked = unpacked;
    job->err = err;
    job->compressor = ZSTD_createCCtx();
    job->unpacker =
        vms_unpacker_new(VMS_ARCHIVED, name, vms_archive_format(vms_source_head(archive)), supply, job, err);
    bool done = job->unpacker && (job->compressor ? take_members(job) : vms_fail_memory(err));
    vms_unpacker_free(job->unpacker);
    ZSTD_freeCCtx(job->compressor);
    free(job);
    return done && (!unpacked->arena.failed || vms_fail_memory(err));
}

void vms_unpacked_free(struct vms_unpacked *unpacked) {
    for (size_t i = 0; i < unpacked->files.count; i++)
        free((char *)unpacked->files.items[i].bytes.at);
    free(unpacked->files.items);
    free((void *)unpacked->losses.items);
    vms_arena_free(&unpacked->arena);
}
