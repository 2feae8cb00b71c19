#include "input/codec.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

struct gzip {
    z_stream z;
    bool between_members;
};

static bool is_gzip(struct vms_span head) {
    return vms_starts_with(head, "\x1f\x8b\x08");
}

static void *gzip_open(void) {
    struct gzip *gzip = calloc(1, sizeof *gzip);
    if (gzip && inflateInit2(&gzip->z, 16 + MAX_WBITS) != Z_OK) {
        free(gzip);
        return NULL;
    }
    return gzip;
}

static bool gzip_decode(void *state, struct vms_span *in, char *out, size_t size, size_t *count) {
    struct gzip *gzip = state;
    *count = 0;
    if (gzip->between_members) {
        while (in->len && in->at[0] == '\0') /* Padding, which gzip itself allows. */
            vms_skip(in, 1);
        if (!in->len)
            return true;
        gzip->between_members = false;
        inflateReset(&gzip->z);
    }
    gzip->z.next_in = (const Bytef *)in->at;
    gzip->z.avail_in = (uInt)in->len;
    gzip->z.next_out = (Bytef *)out;
    gzip->z.avail_out = size > UINT_MAX ? UINT_MAX : (uInt)size;
    int status = inflate(&gzip->z, Z_NO_FLUSH);
    vms_skip(in, in->len - gzip->z.avail_in);
    *count = (size_t)((char *)gzip->z.next_out - out);
    gzip->between_members = status == Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
}

static bool gzip_is_whole(const void *state) {
    return ((const struct gzip *)state)->between_members;
}

static void gzip_close(void *state) {
    inflateEnd(&((struct gzip *)state)->z);
    free(state);
}

struct zstd {
    ZSTD_DStream *stream;
    bool between_frames;
};

static bool is_zstd(struct vms_span head) {
    /* pzstd starts with a skippable frame. */
    return vms_starts_with(head, "\x28\xb5\x2f\xfd") || vms_starts_with(head, "\x50\x2a\x4d\x18");
}

static void *zstd_open(void) {
    struct zstd *zstd = calloc(1, sizeof *zstd);
    if (zstd && !(zstd->stream = ZSTD_createDStream())) {
        free(zstd);
        return NULL;
    }
    return zstd;
}

static bool zstd_decode(void *state, struct vms_span *in, char *out, size_t size, size_t *count) {
    struct zstd *zstd = state;
    ZSTD_inBuffer from = {in->at, in->len, 0};
    ZSTD_outBuffer to = {out, size, 0};
    size_t status = ZSTD_decompressStream(zstd->stream, &to, &from);
    vms_skip(in, from.pos);
    *count = to.pos;
    if (from.pos || to.pos)
        zstd->between_frames = status == 0;
    return !ZSTD_isError(status);
}

static bool zstd_is_whole(const void *state) {
    return ((const struct zstd *)state)->between_frames;
}

static void zstd_close(void *state) {
    ZSTD_freeDStream(((struct zstd *)state)->stream);
    free(state);
}

static bool is_utf16(struct vms_span head) {
    return vms_starts_with(head, "\xff\xfe") || vms_starts_with(head, "\xfe\xff");
}

static void *utf16_open(void) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    return (intptr_t)converter == -1 ? NULL : converter;
}

static bool utf16_decode(void *state, struct vms_span *in, char *out, size_t size, size_t *count) {
    char *from = (char *)in->at, *to = out;
    bool sound = iconv(state, &from, &in->len, &to, &size) != (size_t)-1 || errno != EILSEQ;
    in->at = from;
    *count = (size_t)(to - out);
    return sound;
}

static bool utf16_is_whole(const void *state) {
    (void)state;
    return true;
}

static void utf16_close(void *state) {
    iconv_close(state);
}

static const struct vms_codec gzip = {"gzip", is_gzip, gzip_open, gzip_decode, gzip_is_whole, gzip_close};
static const struct vms_codec zstd = {"zstd", is_zstd, zstd_open, zstd_decode, zstd_is_whole, zstd_close};
static const struct vms_codec utf16 = {"UTF-16",     is_utf16,       utf16_open,
                                       utf16_decode, utf16_is_whole, utf16_close};

const struct vms_codec *const vms_compressions[] = {&gzip, &zstd, NULL};
const struct vms_codec *const vms_encodings[] = {&utf16, NULL};
