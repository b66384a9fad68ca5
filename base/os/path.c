#include "path.h"

#include <ctype.h>
#include <strings.h>

static size_t drive_length(const char *path) {
    return OS_HAS_DRIVES && isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

bool os_is_separator(char c) {
    return c && strchr(OS_SEPARATORS, c);
}

bool os_is_absolute(const char *path) {
    return os_is_separator(path[0]) || drive_length(path) > 0;
}

const char *os_base_name(const char *path) {
    const char *name = path + drive_length(path);
    for (const char *c = name; *c; c++) {
        name = os_is_separator(*c) ? c + 1 : name;
    }
    return name;
}

bool os_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool os_path_beside(const char *file, const char *path, char joined[OS_PATH_MAX]) {
    int directory = os_is_absolute(path) ? 0 : (int)(os_base_name(file) - file);
    return snprintf(joined, OS_PATH_MAX, "%.*s%s", directory, file, path) < OS_PATH_MAX;
}
