#include "text_file.h"

#include "base/os/file.h"

#include <stdlib.h>

static bool is_utf8(const unsigned char *c) {
    while (*c) {
        int more = *c < 0x80   ? 0
                   : *c < 0xc2 ? -1
                   : *c < 0xe0 ? 1
                   : *c < 0xf0 ? 2
                   : *c < 0xf5 ? 3
                               : -1;
        for (c++; more > 0 && (*c & 0xc0) == 0x80; c++) {
            more--;
        }
        if (more != 0) {
            return false;
        }
    }
    return true;
}

static unsigned char *put_utf8(unsigned char *out, uint32_t code) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (unsigned char)(leads[more] | code >> 6 * more);
    while (more-- > 0) {
        *out++ = (unsigned char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return out;
}

// Windows-1252 is Latin-1 but for these.
static unsigned char *from_windows(const unsigned char *in, size_t size, unsigned char *out) {
    static const uint16_t from_0x80[32] = {
        0x20ac, 0xfffd, 0x201a, 0x192,  0x201e, 0x2026, 0x2020, 0x2021, 0x2c6,  0x2030, 0x160,
        0x2039, 0x152,  0xfffd, 0x17d,  0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x2dc,  0x2122, 0x161,  0x203a, 0x153,  0xfffd, 0x17e,  0x178};
    for (size_t i = 0; i < size; i++) {
        out = put_utf8(out, in[i] >> 5 == 4 ? from_0x80[in[i] - 0x80] : in[i]);
    }
    return out;
}

static unsigned char *from_utf16(const unsigned char *in, size_t size, bool big_endian,
                                 unsigned char *out) {
    uint32_t high = 0; // the first of a pair
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t unit = (uint32_t)in[i + !big_endian] << 8 | in[i + big_endian];
        if (unit >> 10 != 0x36) {
            out = put_utf8(out, unit >> 10 != 0x37 ? unit
                                : high ? 0x10000 + ((high & 0x3ff) << 10) + (unit & 0x3ff)
                                       : 0xfffd);
        }
        high = unit >> 10 == 0x36 ? unit : 0;
    }
    return out;
}

char *text_file_read(const char *path, uint64_t limit, silt_error *error) {
    size_t size = 0;
    unsigned char *text = (unsigned char *)os_read_file(path, limit, &size, error);
    if (!text) {
        return NULL;
    }
    // Without a mark, UTF-16 shows by the zero byte in its first character.
    bool big_endian = size >= 2 && (text[0] == 0 || (text[0] == 0xfe && text[1] == 0xff));
    bool wide = big_endian || (size >= 2 && (text[1] == 0 || (text[0] == 0xff && text[1] == 0xfe)));
    if (wide || !is_utf8(text)) {
        unsigned char *decoded = malloc(3 * size + 1);
        if (decoded) {
            unsigned char *end = wide ? from_utf16(text, size, big_endian, decoded)
                                      : from_windows(text, size, decoded);
            *end = '\0';
            size = (size_t)(end - decoded);
        }
        free(text);
        text = decoded;
    }
    if (!text) {
        silt_out_of_memory(error);
        return NULL;
    }
    if (strlen((char *)text) != size) {
        silt_fail(error, SILT_ERROR_INPUT, "%s is not a text file: it has a zero byte", path);
        free(text);
        return NULL;
    }
    size_t mark = strncmp((char *)text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return memmove(text, text + mark, size - mark + 1);
}
