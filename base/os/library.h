// Shared objects, and the directories that hold them.
#pragma once

#include "file.h"

typedef struct os_library {
    void *handle; // NULL on failure
    int copy;     // nonzero if it was loaded from one, which may be a file that must stay open
} os_library;

// With `from_copy` it is loaded afresh even if it is loaded already, and its file may then be
// overwritten.
os_library os_library_open(const char *path, bool from_copy, silt_error *error);
const void *os_library_symbol(os_library library, const char *name);
void os_library_close(os_library library);

// A solver's source, as os_read_file gives it. Failure is SILT_ERROR_SOLVER.
static inline char *os_read_solver_file(const char *path, size_t limit, size_t *size,
                                        silt_error *error) {
    char *data = os_read_file(path, limit, size, error);
    if (!data && error) {
        error->code = SILT_ERROR_SOLVER;
    }
    return data;
}

// The directory that libsilt was loaded from, to be freed; NULL if it cannot be told.
char *os_own_directory(void);
