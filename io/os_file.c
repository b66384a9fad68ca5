#include "os_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *read_stream(FILE *stream, const char *path, size_t limit, size_t *size,
                         silt_error *error) {
    char *data = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16;; capacity = capacity > limit / 2 ? limit + 1 : 2 * capacity) {
        char *grown = realloc(data, capacity + 1);
        if (!grown) {
            silt_out_of_memory(error);
            break;
        }
        data = grown;
        *size += fread(data + *size, 1, capacity - *size, stream);
        if (ferror(stream)) {
            silt_fail(error, SILT_ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
            break;
        }
        if (*size > limit) {
            silt_fail(error, SILT_ERROR_LIMIT, "%s is larger than the limit of %zu MiB", path,
                      limit >> 20);
            break;
        }
        if (*size < capacity) {
            data[*size] = '\0';
            return data;
        }
    }
    free(data);
    return NULL;
}

char *os_read_file(const char *path, size_t limit, size_t *size, silt_error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        silt_fail(error, SILT_ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    char *data = read_stream(stream, path, limit, size, error);
    fclose(stream);
    return data;
}

bool os_path_beside(const char *file, const char *path, char joined[SILT_PATH_MAX]) {
    const char *slash = strrchr(file, '/');
    int directory = path[0] == '/' || !slash ? 0 : (int)(slash - file) + 1;
    return snprintf(joined, SILT_PATH_MAX, "%.*s%s", directory, file, path) < SILT_PATH_MAX;
}

bool os_absolute_path(const char *path, char absolute[SILT_PATH_MAX]) {
    char *found = realpath(path, NULL);
    bool fits = found && snprintf(absolute, SILT_PATH_MAX, "%s", found) < SILT_PATH_MAX;
    free(found);
    return fits;
}

static bool cannot_write(const char *path, silt_error *error) {
    return silt_fail(error, SILT_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
}

// A directory that cannot be made shows up, with its cause, when the file is opened.
static int make_parents(char *path) {
    int cause = 0;
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (path[0] && mkdir(path, 0777) != 0 && errno != EEXIST && cause == 0) {
            cause = errno;
        }
        *slash = '/';
    }
    return cause;
}

bool os_output_open(os_output *output, const char *path, bool whole, silt_error *error) {
    *output = (os_output){0};
    if (snprintf(output->path, sizeof output->path, "%s", path) >= SILT_PATH_MAX) {
        errno = ENAMETOOLONG;
        return cannot_write(path, error);
    }
    int cause = make_parents(output->path);
    // Renaming over a link, pipe or device would replace it rather than write to it.
    struct stat existing;
    if (whole && (lstat(path, &existing) != 0 || S_ISREG(existing.st_mode))) {
        snprintf(output->temporary, sizeof output->temporary, "%s.%ld.part", path, (long)getpid());
    }
    output->stream = fopen(output->temporary[0] ? output->temporary : path, "wb");
    if (!output->stream) {
        errno = cause ? cause : errno;
        return cannot_write(path, error);
    }
    return true;
}

bool os_output_flush(os_output *output, silt_error *error) {
    return (fflush(output->stream) == 0 && !ferror(output->stream)) ||
           cannot_write(output->path, error);
}

bool os_output_close(os_output *output, bool keep, silt_error *error) {
    keep = keep && os_output_flush(output, error);
    if (fclose(output->stream) != 0 && keep) {
        keep = cannot_write(output->path, error);
    }
    output->stream = NULL;
    if (output->temporary[0]) {
        if (keep && rename(output->temporary, output->path) != 0) {
            keep = cannot_write(output->path, error);
        }
        if (!keep) {
            remove(output->temporary);
        }
    }
    return keep;
}
