#include "win32.h"

#include "base/hash.h"
#include "base/list.h"

#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>

// So that an open file can be read, renamed and removed, as on other systems.
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

#define LONG_PREFIX L"\\\\?\\"
#define LONG_UNC_PREFIX L"\\\\?\\UNC" // it stands for the first backslash of \\server

bool windows_path(const char *path, wchar_t wide[WIDE_PATH_MAX]) {
    wchar_t *given = windows_widen(path);
    if (!given) {
        return false;
    }
    wchar_t full[OS_PATH_MAX];
    DWORD length = GetFullPathNameW(given, OS_PATH_MAX, full, NULL);
    free(given);
    if (length == 0 || length >= OS_PATH_MAX) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    // A directory's name must leave room for a file's of twelve characters.
    bool plain = length < MAX_PATH - 12 || (full[0] == L'\\' && wcschr(L"?.", full[2]));
    bool remote = !plain && full[0] == L'\\';
    const wchar_t *prefix = plain ? L"" : remote ? LONG_UNC_PREFIX : LONG_PREFIX;
    wmemcpy(wide, prefix, wcslen(prefix));
    wmemcpy(wide + wcslen(prefix), full + remote, length + 1 - remote);
    return true;
}

// Virus scanners, indexers and picture viewers hold a file for a moment, and one that has been
// removed keeps its name until it is closed. So such a refusal is believed only after a second.
static bool may_pass(int *tries) {
    DWORD code = GetLastError();
    bool again = (code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED ||
                  code == ERROR_DELETE_PENDING) &&
                 ++*tries <= 50;
    if (again) {
        Sleep(20);
    }
    return again;
}

static bool is_directory(const wchar_t *wide) {
    DWORD attributes = GetFileAttributesW(wide);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

static HANDLE handle_of(int file) {
    return (HANDLE)_get_osfhandle(file); // NOLINT(performance-no-int-to-ptr)
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static bool describe(HANDLE handle, file_status *status) {
    DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
        *status = (file_status){.kind = type == FILE_TYPE_CHAR ? KIND_DEVICE : KIND_OTHER};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION found;
    if (!GetFileInformationByHandle(handle, &found)) {
        return windows_fail();
    }
    // Windows counts tenths of a microsecond from 1601.
    const uint64_t epoch = 116444736000000000;
    uint64_t time =
        join_halves(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime);
    *status = (file_status){
        .kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_DIRECTORY : KIND_REGULAR,
        .volume = found.dwVolumeSerialNumber,
        .index = join_halves(found.nFileIndexHigh, found.nFileIndexLow),
        .size = join_halves(found.nFileSizeHigh, found.nFileSizeLow),
        .modified = time > epoch ? (time - epoch) * 100 : 0,
    };
    return true;
}

// For asking about a file or a directory, which needs no permission to read it. NULL on failure.
static HANDLE open_to_ask(const wchar_t *wide, DWORD flags) {
    HANDLE handle = CreateFileW(wide, 0, SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    return handle != INVALID_HANDLE_VALUE || windows_fail() ? handle : NULL;
}

// OneDrive's files are reparse points too, but are not links.
static bool is_link(HANDLE handle) {
    FILE_ATTRIBUTE_TAG_INFO found;
    return GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &found, sizeof found) &&
           (found.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(found.ReparseTag);
}

static bool status_of(const char *path, bool follow, file_status *status) {
    wchar_t wide[WIDE_PATH_MAX];
    if (!windows_path(path, wide)) {
        return false;
    }
    // Such as CON, NUL and named pipes. To open a pipe would use it up.
    if (wcsncmp(wide, L"\\\\.\\", 4) == 0 && !wcschr(wide, L':')) {
        bool pipe = _wcsnicmp(wide + 4, L"pipe\\", 5) == 0;
        *status = (file_status){.kind = pipe ? KIND_OTHER : KIND_DEVICE,
                                .index = hash_bytes(HASH_START, wide, wcslen(wide) * sizeof *wide)};
        return true;
    }
    HANDLE handle = open_to_ask(wide, follow ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    bool found = handle && describe(handle, status);
    if (found && !follow && is_link(handle)) {
        status->kind = KIND_OTHER;
    }
    if (handle) {
        CloseHandle(handle);
    }
    return found;
}

bool native_status(const char *path, file_status *status) {
    return status_of(path, true, status);
}

bool native_link_status(const char *path, file_status *status) {
    return status_of(path, false, status);
}

bool native_file_status(int file, file_status *status) {
    return describe(handle_of(file), status);
}

bool native_is_readable(const char *path) {
    file_status found = {0};
    if (!native_status(path, &found)) {
        return false;
    }
    int file = found.kind == KIND_REGULAR ? native_open(path, OPEN_READ) : -1;
    return found.kind != KIND_REGULAR || (file >= 0 && close(file) == 0);
}

int native_open(const char *path, open_mode mode) {
    static const struct {
        DWORD access, disposition, attributes;
        int flags;
    } modes[] = {
        [OPEN_READ] = {GENERIC_READ, OPEN_EXISTING, 0, _O_RDONLY},
        [OPEN_UPDATE] = {GENERIC_WRITE, OPEN_EXISTING, 0, _O_WRONLY},
        [OPEN_REPLACE] = {GENERIC_WRITE, CREATE_ALWAYS, 0, _O_WRONLY},
        [OPEN_APPEND] = {GENERIC_WRITE, OPEN_ALWAYS, 0, _O_WRONLY | _O_APPEND},
        [OPEN_LOCKS] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS,
                        FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_OPEN_REPARSE_POINT, _O_RDWR},
    };
    wchar_t wide[WIDE_PATH_MAX];
    if (!windows_path(path, wide)) {
        return -1;
    }
    HANDLE handle = INVALID_HANDLE_VALUE;
    for (int tries = 0; handle == INVALID_HANDLE_VALUE;) {
        if (tries == 1 && is_directory(wide)) {
            errno = EISDIR;
            return -1;
        }
        handle = CreateFileW(wide, modes[mode].access, SHARE_ALL, NULL, modes[mode].disposition,
                             modes[mode].attributes, NULL);
        if (handle == INVALID_HANDLE_VALUE && !may_pass(&tries)) {
            windows_fail();
            return -1;
        }
    }
    int file = _open_osfhandle((intptr_t)handle, modes[mode].flags | _O_BINARY | _O_NOINHERIT);
    if (file < 0) {
        CloseHandle(handle);
    }
    return file;
}

int native_duplicate(int file) {
    int copy = _dup(file);
    if (copy >= 0) {
        SetHandleInformation(handle_of(copy), HANDLE_FLAG_INHERIT, 0);
    }
    return copy;
}

int native_open_nameless(const char *directory) {
    (void)directory;
    errno = ENOSYS;
    return -1;
}

bool native_give_name(int file, const char *path) {
    (void)file, (void)path;
    errno = ENOSYS;
    return false;
}

bool native_truncate(int file, uint64_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(handle_of(file), FileEndOfFileInfo, &end, sizeof end) ||
           windows_fail();
}

bool native_sync(int file) {
    return FlushFileBuffers(handle_of(file)) || windows_fail();
}

bool native_make_directory(const char *path) {
    wchar_t wide[WIDE_PATH_MAX];
    return windows_path(path, wide) && (CreateDirectoryW(wide, NULL) || windows_fail());
}

bool native_rename(const char *from, const char *to) {
    wchar_t wide_from[WIDE_PATH_MAX];
    wchar_t wide_to[WIDE_PATH_MAX];
    if (!windows_path(from, wide_from) || !windows_path(to, wide_to)) {
        return false;
    }
    for (int tries = 0; !MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING);) {
        if (!may_pass(&tries)) {
            return windows_fail();
        }
    }
    return true;
}

static OVERLAPPED starting_at(uint64_t byte) {
    return (OVERLAPPED){.Offset = (DWORD)byte, .OffsetHigh = (DWORD)(byte >> 32)};
}

static bool lock_range(int file, uint64_t first, uint64_t count, DWORD flags) {
    OVERLAPPED start = starting_at(first);
    return LockFileEx(handle_of(file), flags, 0, (DWORD)count, (DWORD)(count >> 32), &start);
}

static void unlock_range(int file, uint64_t first, uint64_t count) {
    OVERLAPPED start = starting_at(first);
    UnlockFileEx(handle_of(file), 0, (DWORD)count, (DWORD)(count >> 32), &start);
}

bool native_lock(int file, uint64_t byte, lock_kind kind, bool wait) {
    return lock_range(file, byte, 1,
                      (kind == SOLE_LOCK ? LOCKFILE_EXCLUSIVE_LOCK : 0) |
                          (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY)) ||
           windows_fail();
}

void native_unlock(int file, uint64_t byte) {
    unlock_range(file, byte, 1);
}

// Windows can only be asked by trying.
bool native_is_locked(int file, uint64_t first, uint64_t count) {
    if (!lock_range(file, first, count, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY)) {
        return GetLastError() == ERROR_LOCK_VIOLATION;
    }
    unlock_range(file, first, count);
    return false;
}

uint32_t native_machine_hash(void) {
    char host[256] = "";
    GetComputerNameExA(ComputerNamePhysicalDnsHostname, host, &(DWORD){sizeof host});
    return hash_name(host);
}

uint64_t native_random(void) {
    uint64_t number = GetCurrentProcessId();
    BCryptGenRandom(NULL, (UCHAR *)&number, sizeof number, BCRYPT_USE_SYSTEM_PREFERRED_RNG);
    return number;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool os_list_directory(const char *path, void (*visit)(void *user, const char *name), void *user) {
    char pattern[OS_PATH_MAX];
    wchar_t wide[WIDE_PATH_MAX];
    if (!path[0] || snprintf(pattern, sizeof pattern, "%s/*", path) >= OS_PATH_MAX ||
        !windows_path(pattern, wide)) {
        return false;
    }
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide, &found);
    if (search == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_FILE_NOT_FOUND; // an empty drive has not even a "."
    }
    char **names = NULL;
    size_t count = 0;
    size_t capacity = 0;
    bool ok = true;
    do {
        ok = array_grow(&names, &capacity, count + 1, sizeof *names) &&
             (names[count] = windows_narrow(found.cFileName));
        count += ok;
    } while (ok && FindNextFileW(search, &found));
    FindClose(search);
    if (ok) {
        qsort(names, count, sizeof *names, compare_names);
    }
    for (size_t i = 0; i < count; i++) {
        if (ok) {
            visit(user, names[i]);
        }
        free(names[i]);
    }
    free(names);
    return ok;
}

bool windows_temporary_path(const char *prefix, const char *suffix, char path[OS_PATH_MAX]) {
    wchar_t wide[MAX_PATH + 2];
    char *root = GetTempPathW(SILT_COUNT(wide), wide) ? windows_narrow(wide) : NULL;
    snprintf(path, OS_PATH_MAX, "%s%s%016llx%s", root ? root : "", prefix,
             (unsigned long long)native_random(), suffix);
    bool found = root || windows_fail();
    free(root);
    return found;
}

bool os_make_temporary_directory(char path[OS_PATH_MAX], silt_error *error) {
    return (windows_temporary_path("silt-", "", path) && native_make_directory(path)) ||
           silt_fail(error, SILT_ERROR_FILE, "cannot make %s: %s", path, os_reason(errno));
}

void os_remove(const char *path) {
    wchar_t wide[WIDE_PATH_MAX];
    if (windows_path(path, wide)) {
        (is_directory(wide) ? RemoveDirectoryW : DeleteFileW)(wide);
    }
}

// Some RAM disks and virtual drives cannot follow links, and there the absolute path serves.
char *os_real_path(const char *path) {
    wchar_t wide[WIDE_PATH_MAX];
    HANDLE handle = windows_path(path, wide) ? open_to_ask(wide, 0) : NULL;
    if (!handle) {
        return NULL;
    }
    wchar_t followed[WIDE_PATH_MAX];
    DWORD length = GetFinalPathNameByHandleW(handle, followed, WIDE_PATH_MAX, 0);
    CloseHandle(handle);
    wchar_t *real = length > 0 && length < WIDE_PATH_MAX ? followed : wide;
    if (wcsncmp(real, LONG_UNC_PREFIX L"\\", wcslen(LONG_UNC_PREFIX) + 1) == 0) {
        real += wcslen(LONG_UNC_PREFIX) - 1;
        *real = L'\\';
    } else if (wcsncmp(real, LONG_PREFIX, wcslen(LONG_PREFIX)) == 0) {
        real += wcslen(LONG_PREFIX);
    }
    for (wchar_t *c = real; *c; c++) {
        *c = *c == L'\\' ? L'/' : *c;
    }
    return windows_narrow(real);
}
