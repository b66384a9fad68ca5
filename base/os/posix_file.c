#include "file.h"

#include "base/hash.h"
#include "base/list.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_read(const char *path, silt_error *error) {
    return silt_fail(error, SILT_ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
}

// A pipe has no size, so that is only the first guess. A device may never end.
char *os_read_file(const char *path, uint64_t limit, size_t *size, silt_error *error) {
    FILE *stream = fopen(path, "rbe");
    struct stat found = {0};
    bool ok = (stream && fstat(fileno(stream), &found) == 0) || cannot_read(path, error);
    limit = limit < SIZE_MAX / 2 ? limit : SIZE_MAX / 2;
    uint64_t expected = S_ISCHR(found.st_mode) ? UINT64_MAX : (uint64_t)found.st_size;
    char *data = NULL;
    *size = 0;
    for (size_t capacity = 0; ok && *size == capacity && expected <= limit; expected = *size) {
        ok = array_grow(&data, &capacity, (size_t)expected + 1, 1) || silt_out_of_memory(error);
        *size += ok ? fread(data + *size, 1, capacity - *size, stream) : 0;
        ok = ok && (!ferror(stream) || cannot_read(path, error));
    }
    ok = ok && (expected <= limit ||
                silt_fail(error, SILT_ERROR_LIMIT, "%s is not a file within the limit of %zu MiB",
                          path, (size_t)(limit >> 20)));
    if (stream) {
        fclose(stream);
    }
    if (!ok || !data) {
        free(data);
        return NULL;
    }
    data[*size] = '\0';
    return data;
}

bool os_read_part(const char *path, long offset, void *data, size_t size) {
    struct stat found;
    FILE *stream = stat(path, &found) == 0 && S_ISREG(found.st_mode) ? fopen(path, "rbe") : NULL;
    bool read = stream && fseek(stream, offset, offset < 0 ? SEEK_END : SEEK_SET) == 0 &&
                fread(data, 1, size, stream) == size;
    if (stream) {
        fclose(stream);
    }
    return read;
}

bool os_is_readable(const char *path, silt_error *error) {
    return access(path, R_OK) == 0 || cannot_read(path, error);
}

bool os_exists(const char *path) {
    struct stat found;
    return lstat(path, &found) == 0;
}

bool os_is_directory(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

bool os_is_stream(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return false;
    }
    bool stream = !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode);
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        struct stat own;
        stream |=
            fstat(file, &own) == 0 && own.st_dev == found.st_dev && own.st_ino == found.st_ino;
    }
    return stream;
}

bool os_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

uint64_t os_file_size(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 ? (uint64_t)found.st_size : 0;
}

uint64_t os_modified(const char *path) {
    struct stat found;
    return stat(path, &found) == 0
               ? (uint64_t)found.st_mtim.tv_sec * 1000000000 + (uint64_t)found.st_mtim.tv_nsec + 1
               : 0;
}

uint64_t os_file_stamp(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return 0;
    }
    uint64_t stamp = hash_bytes(os_modified(path), &found.st_size, sizeof found.st_size);
    return hash_bytes(stamp, &found.st_ino, sizeof found.st_ino);
}

bool os_list_directory(const char *path, void (*visit)(void *user, const char *name), void *user) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        visit(user, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

bool os_make_temporary_directory(char path[OS_PATH_MAX], silt_error *error) {
    const char *root = getenv("TMPDIR");
    snprintf(path, OS_PATH_MAX, "%s/silt-XXXXXX", root && root[0] ? root : "/tmp");
    return mkdtemp(path) ||
           silt_fail(error, SILT_ERROR_FILE, "cannot make %s: %s", path, strerror(errno));
}

bool os_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool os_path_beside(const char *file, const char *path, char joined[OS_PATH_MAX]) {
    const char *slash = strrchr(file, '/');
    int directory = path[0] == '/' || !slash ? 0 : (int)(slash - file) + 1;
    return snprintf(joined, OS_PATH_MAX, "%.*s%s", directory, file, path) < OS_PATH_MAX;
}

char *os_real_path(const char *path) {
    return realpath(path, NULL);
}

char *os_real_directory(const char *file) {
    char *path = realpath(file, NULL);
    if (path) {
        *strrchr(path, '/') = '\0';
    }
    return path;
}
