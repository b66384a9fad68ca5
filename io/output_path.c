// Naming the files of a sequence, and trying whether one can be written.
#include "base/os/output.h"

#include "base/error.h"

#include <silt/io.h>
#include <stdlib.h>

_Static_assert(SILT_PATH_MAX == OS_PATH_MAX, "a buffer of either size is passed as the other");

bool silt_output_check(const char *path, silt_error *error) {
    RETURN_IF_NULL(false, error, path);
    return os_output_check(path, error);
}

// The pattern is the user's text, so it never reaches printf.
bool silt_frame_path(const char *pattern, uint32_t frame, char path[SILT_PATH_MAX],
                     silt_error *error) {
    RETURN_IF_NULL(false, error, pattern, path);
    size_t length = 0;
    int numbers = 0;
    for (const char *c = pattern; *c; c++) {
        if (length > SILT_PATH_MAX - 128) {
            return silt_fail(error, SILT_ERROR_INPUT, "the path %.64s... is too long", pattern);
        }
        if (*c != '%' || *++c == '%') {
            path[length++] = *c;
            continue;
        }
        size_t digits = strspn(c, "0123456789");
        if (digits > 2 || c[digits] != 'd') {
            numbers = -1;
            break;
        }
        length += (size_t)snprintf(path + length, SILT_PATH_MAX - length, "%0*u",
                                   digits ? (int)strtol(c, NULL, 10) : 0, frame);
        c += digits;
        numbers++;
    }
    path[length] = '\0';
    return numbers == 1 || silt_fail(error, SILT_ERROR_INPUT,
                                     "the pattern '%s' needs exactly one %%d or %%04d for the "
                                     "frame number; write a plain %% as %%%%",
                                     pattern);
}
