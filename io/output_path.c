// Naming the files of a sequence, and trying whether one can be written.
#include "base/os/output.h"

#include "base/error.h"

#include <ctype.h>
#include <silt/io.h>
#include <stdlib.h>

_Static_assert(SILT_PATH_MAX == OS_PATH_MAX, "a buffer of either size is passed as the other");

bool silt_output_check(const char *path, silt_error *error) {
    RETURN_IF_NULL(false, error, path);
    return os_output_check(path, error);
}

// The length of the %d or %04d that starts here, or 0.
static size_t number_at(const char *c) {
    size_t digits = *c == '%' ? strspn(c + 1, "0123456789") : 0;
    return *c == '%' && digits <= 2 && c[1 + digits] == 'd' ? digits + 2 : 0;
}

// Which of the %d in the names of folders stand for the frame. Those of 100%done and my%20dir run
// into a word.
typedef enum folder_numbers { NO_NUMBERS, NUMBERS_OUTSIDE_WORDS, ALL_NUMBERS } folder_numbers;

// In the file's own name, anything that looks like a conversion is meant as one. Returns how many
// numbers it put in, or -1 after a bad one. The pattern is the user's text, so it never reaches
// printf.
static int expand(const char *pattern, folder_numbers folders, uint32_t frame,
                  char path[SILT_PATH_MAX]) {
    const char *name = os_base_name(pattern);
    size_t length = 0;
    int numbers = 0;
    for (const char *c = pattern; *c && length <= SILT_PATH_MAX - 128;) {
        bool in_folder = c < name;
        size_t number = number_at(c);
        folder_numbers needed =
            isalpha((unsigned char)c[number]) ? ALL_NUMBERS : NUMBERS_OUTSIDE_WORDS;
        if (number && (!in_folder || folders >= needed)) {
            length += (size_t)snprintf(path + length, SILT_PATH_MAX - length, "%0*u",
                                       (int)strtol(c + 1, NULL, 10), frame);
            c += number;
            numbers++;
        } else if (*c == '%' && !in_folder && c[1] != '%' &&
                   (numbers || isalpha((unsigned char)c[1 + strspn(c + 1, "0123456789")]))) {
            numbers = -1;
            break;
        } else {
            path[length++] = *c;
            c += c[0] == '%' && c[1] == '%' ? 2 : 1;
        }
    }
    path[length] = '\0';
    return numbers;
}

// Takes as little of the folders for a number as gives the path one.
static int expand_up_to(const char *pattern, folder_numbers most, uint32_t frame,
                        char path[SILT_PATH_MAX]) {
    int numbers = 0;
    for (folder_numbers folders = NO_NUMBERS; folders <= most && numbers == 0; folders++) {
        numbers = expand(pattern, folders, frame, path);
    }
    return numbers;
}

static bool check(const char *pattern, const char *path, bool numbered, silt_error *error) {
    if (strlen(path) > SILT_PATH_MAX - 128) {
        return silt_fail(error, SILT_ERROR_INPUT, "the path %.64s... is too long", pattern);
    }
    return numbered || silt_fail(error, SILT_ERROR_INPUT,
                                 "the pattern '%s' needs exactly one %%d or %%04d for the "
                                 "frame number; write a plain %% as %%%%",
                                 pattern);
}

bool silt_frame_path(const char *pattern, uint32_t frame, char path[SILT_PATH_MAX],
                     silt_error *error) {
    RETURN_IF_NULL(false, error, pattern, path);
    int numbers = expand_up_to(pattern, ALL_NUMBERS, frame, path);
    return check(pattern, path, numbers == 1, error);
}

bool silt_output_path(const char *pattern, uint32_t frame, char path[SILT_PATH_MAX],
                      silt_error *error) {
    RETURN_IF_NULL(false, error, pattern, path);
    int numbers = expand_up_to(pattern, NUMBERS_OUTSIDE_WORDS, frame, path);
    return check(pattern, path, numbers == 0 || numbers == 1, error);
}
