// What the files for Windows share: its UTF-16 strings, and its errors.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/os/native.h"

enum { WIDE_PATH_MAX = OS_PATH_MAX + 8 }; // with room for the prefix of a long one

// Sets errno from GetLastError, so that os_reason gives Windows' own words. Returns false.
bool windows_fail(void);

// These are to be freed, and are NULL on failure.
wchar_t *windows_widen(const char *utf8);
char *windows_narrow(const wchar_t *wide);
wchar_t *windows_variable(const wchar_t *name); // of the environment

// Absolute, and past the usual limit of 260 characters if need be.
bool windows_path(const char *path, wchar_t wide[WIDE_PATH_MAX]);
// Of a DLL, or for NULL the program. It is to be freed.
char *windows_module_path(HMODULE module);
// An unused name in the user's temporary directory.
bool windows_temporary_path(const char *prefix, const char *suffix, char path[OS_PATH_MAX]);
