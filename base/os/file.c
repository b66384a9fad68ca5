#include "file.h"

#include "base/hash.h"
#include "base/list.h"
#include "native.h"

#include <stdlib.h>
#include <unistd.h>

static bool cannot_read(const char *path, silt_error *error) {
    return silt_fail(error, SILT_ERROR_INPUT, "cannot read %s: %s", path, os_reason(errno));
}

// A pipe has no size, so that is only the first guess. A device may never end.
char *os_read_file(const char *path, uint64_t limit, size_t *size, silt_error *error) {
    FILE *stream = open_stream(path, OPEN_READ);
    file_status found = {0};
    bool ok = (stream && native_file_status(fileno(stream), &found)) || cannot_read(path, error);
    limit = limit < SIZE_MAX / 2 ? limit : SIZE_MAX / 2;
    uint64_t expected = found.kind == KIND_DEVICE ? UINT64_MAX : found.size;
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
    file_status found;
    bool regular = native_status(path, &found) && found.kind == KIND_REGULAR;
    FILE *stream = regular ? open_stream(path, OPEN_READ) : NULL;
    bool read = stream && fseeko(stream, offset, offset < 0 ? SEEK_END : SEEK_SET) == 0 &&
                fread(data, 1, size, stream) == size;
    if (stream) {
        fclose(stream);
    }
    return read;
}

bool os_is_readable(const char *path, silt_error *error) {
    return native_is_readable(path) || cannot_read(path, error);
}

bool os_exists(const char *path) {
    return native_link_status(path, &(file_status){0});
}

bool os_is_directory(const char *path) {
    file_status found;
    return native_status(path, &found) && found.kind == KIND_DIRECTORY;
}

static bool is_same_file(const file_status *a, const file_status *b) {
    return a->volume == b->volume && a->index == b->index;
}

bool os_is_stream(const char *path) {
    file_status found;
    if (!native_status(path, &found)) {
        return false;
    }
    bool stream = found.kind != KIND_REGULAR && found.kind != KIND_DIRECTORY;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        file_status own;
        stream |= native_file_status(file, &own) && is_same_file(&own, &found);
    }
    return stream;
}

bool os_same_file(const char *a, const char *b) {
    file_status first;
    file_status second;
    return native_status(a, &first) && native_status(b, &second) && is_same_file(&first, &second);
}

uint64_t os_file_size(const char *path) {
    file_status found;
    return native_status(path, &found) ? found.size : 0;
}

uint64_t os_modified(const char *path) {
    file_status found;
    return native_status(path, &found) ? found.modified + 1 : 0;
}

uint64_t os_file_stamp(const char *path) {
    file_status found;
    if (!native_status(path, &found)) {
        return 0;
    }
    uint64_t stamp = hash_bytes(found.modified + 1, &found.size, sizeof found.size);
    return hash_bytes(stamp, &found.index, sizeof found.index);
}
