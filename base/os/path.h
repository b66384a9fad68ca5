// Paths as text. They are UTF-8 on every system, and `/` always separates their parts.
#pragma once

#include "system.h"

#include <silt/base.h>

#define OS_PATH_MAX 4096

bool os_is_separator(char c);
bool os_is_absolute(const char *path); // or anyway not to be joined to a directory
const char *os_base_name(const char *path);
bool os_has_extension(const char *path, const char *extension); // in any letter case
// `path` as seen from the directory that holds `file`.
bool os_path_beside(const char *file, const char *path, char joined[OS_PATH_MAX]);
