#include "text_file.h"

#include "base/os/decode.h"
#include "base/os/file.h"

#include <stdlib.h>

// Without a byte-order mark, UTF-16 shows by the zero byte in its first character.
static char *decode_any(char *in, size_t size, char *out) {
    bool big_endian = size >= 2 && (!in[0] || strncmp(in, "\xFE\xFF", 2) == 0);
    if (big_endian || (size >= 2 && (!in[1] || strncmp(in, "\xFF\xFE", 2) == 0))) {
        return os_decode(big_endian ? "UTF-16BE" : "UTF-16LE", 2, in, size, out);
    }
    char *end = os_decode("UTF-8", 0, in, size, out);
    return end ? end : os_decode("WINDOWS-1252", 1, in, size, out);
}

char *text_file_read(const char *path, uint64_t limit, silt_error *error) {
    size_t size = 0;
    char *bytes = os_read_file(path, limit, &size, error);
    if (!bytes) {
        return NULL;
    }
    char *text = calloc(size + 1, 3);
    char *end = text ? decode_any(bytes, size, text) : NULL;
    free(bytes);
    if (!text) {
        silt_out_of_memory(error);
    } else if (!end) {
        silt_fail(error, SILT_ERROR_UNSUPPORTED, "this system cannot decode %s; save it as UTF-8",
                  path);
    } else if (text + strlen(text) != end) {
        silt_fail(error, SILT_ERROR_INPUT, "%s is not a text file: it has a zero byte", path);
    } else {
        size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        return memmove(text, text + mark, (size_t)(end - text) - mark + 1);
    }
    free(text);
    return NULL;
}
