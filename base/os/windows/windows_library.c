// Solvers as DLLs. Windows lets nobody write one that is loaded, so one that may be rebuilt is
// loaded from a copy in the temporary directory.
#include "base/os/library.h"

#include "base/os/output.h"
#include "win32.h"

#include <stdlib.h>
#include <time.h>

#define COPY_PREFIX "silt-solver-"
enum { MAX_LIBRARY_BYTES = 1 << 30 };

// The DLLs that it needs are looked for in `directory` too. A failure shows no dialog box.
static HMODULE load(const char *path, const char *directory) {
    wchar_t wide[WIDE_PATH_MAX];
    wchar_t beside[WIDE_PATH_MAX];
    wchar_t earlier[WIDE_PATH_MAX] = L"";
    if (!windows_path(path, wide) || !windows_path(directory, beside)) {
        return NULL;
    }
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    GetDllDirectoryW(WIDE_PATH_MAX, earlier);
    SetDllDirectoryW(beside);
    HMODULE module = LoadLibraryW(wide);
    DWORD code = GetLastError();
    SetDllDirectoryW(earlier[0] ? earlier : NULL);
    SetThreadErrorMode(mode, NULL);
    SetLastError(code);
    return module || windows_fail() ? module : NULL;
}

// A killed program leaves its copies. One that is still loaded cannot be removed, and one under a
// minute old may be about to be loaded.
static void sweep_copy(void *beside, const char *name) {
    char path[OS_PATH_MAX];
    file_status found;
    if (strncmp(name, COPY_PREFIX, strlen(COPY_PREFIX)) == 0 && os_has_extension(name, ".dll") &&
        os_path_beside(beside, name, path) && native_status(path, &found) &&
        time(NULL) - (time_t)(found.modified / 1000000000) > 60) {
        os_remove(path);
    }
}

static bool make_copy(const char *data, size_t size, char copy[OS_PATH_MAX], silt_error *error) {
    char directory[OS_PATH_MAX];
    if (!windows_temporary_path(COPY_PREFIX, ".dll", copy) ||
        !os_path_beside(copy, ".", directory)) {
        return silt_fail(error, SILT_ERROR_FILE, "there is no temporary directory");
    }
    os_list_directory(directory, sweep_copy, directory);
    return os_output_append(copy, 0, data, size, error);
}

static void explain(const char *path, silt_error *error) {
    DWORD code = GetLastError();
    silt_fail(error, SILT_ERROR_SOLVER, "cannot load a solver from %s: %s", path,
              code == ERROR_MOD_NOT_FOUND ? "a DLL that it needs is not beside it or on the PATH"
              : code == ERROR_BAD_EXE_FORMAT || code == ERROR_BAD_FORMAT
                  ? "it is not a whole DLL for 64-bit Windows"
                  : os_reason(errno));
}

os_library os_library_open(const char *path, bool from_copy, silt_error *error) {
    size_t size = 0;
    char *data = os_read_solver_file(path, MAX_LIBRARY_BYTES, &size, error);
    char directory[OS_PATH_MAX];
    char copy[OS_PATH_MAX] = "";
    os_path_beside(path, ".", directory);
    os_library library = {0};
    if (data && (!from_copy || make_copy(data, size, copy, error))) {
        library = (os_library){load(from_copy ? copy : path, directory), from_copy};
        if (!library.handle) {
            explain(path, error);
        }
    }
    if (!library.handle && copy[0]) {
        os_remove(copy);
    }
    free(data);
    return library;
}

const void *os_library_symbol(os_library library, const char *name) {
    return (const void *)GetProcAddress(library.handle, name);
}

char *windows_module_path(HMODULE module) {
    wchar_t wide[WIDE_PATH_MAX];
    DWORD length = GetModuleFileNameW(module, wide, WIDE_PATH_MAX);
    return length > 0 && length < WIDE_PATH_MAX ? windows_narrow(wide) : NULL;
}

void os_library_close(os_library library) {
    if (library.handle) {
        char *copy = library.copy ? windows_module_path(library.handle) : NULL;
        FreeLibrary(library.handle);
        if (copy) {
            os_remove(copy);
        }
        free(copy);
    }
}

char *os_own_directory(void) {
    static const wchar_t anchor = 0;
    HMODULE module = NULL;
    char *path = GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                        GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                    &anchor, &module)
                     ? windows_module_path(module)
                     : NULL;
    char *directory = path ? os_real_directory(path) : NULL;
    free(path);
    return directory;
}
