#include "output.h"

#include "native.h"

#include <limits.h>
#include <time.h>
#include <unistd.h>

static bool cannot_write(const char *path, silt_error *error) {
    return silt_fail(error, SILT_ERROR_FILE, "cannot write %s: %s", path, os_reason(errno));
}

// Returns 0, or an errno. That is the cause to give if the file then cannot be opened.
static int make_parents(char *path) {
    size_t length = (size_t)(os_base_name(path) - path);
    if (length < 2) {
        return 0;
    }
    char separator = path[length - 1];
    path[length - 1] = '\0';
    int cause = os_is_directory(path) ? 0 : make_parents(path);
    if (!cause && !os_exists(path) && !native_make_directory(path) && errno != EEXIST) {
        cause = errno;
    }
    path[length - 1] = separator;
    return cause;
}

enum { PREFIX_SIZE = 16, NAME_SIZE = 48 };

// How the names of this machine's temporary files begin.
static void name_machine(char prefix[PREFIX_SIZE]) {
    snprintf(prefix, PREFIX_SIZE, ".silt-%08x", native_machine_hash());
}

// Hidden, beside its file, and told apart from those of other threads and machines.
static void name_temporary(os_output *output) {
    char prefix[PREFIX_SIZE];
    char name[NAME_SIZE];
    name_machine(prefix);
    snprintf(name, sizeof name, "%s%016llx.part", prefix, (unsigned long long)native_random());
    os_path_beside(output->path, name, output->temporary);
}

// A temporary file is locked for as long as it is wanted. The byte is one that is never written.
static bool lock_temporary(int file, bool wait) {
    return native_lock(file, (uint64_t)1 << 62, SOLE_LOCK, wait);
}

// A sweep may take the file between the making and the locking.
static FILE *open_named(os_output *output) {
    for (int tries = 1;; tries++) {
        FILE *stream = open_stream(output->temporary, OPEN_REPLACE);
        if (!stream || !lock_temporary(fileno(stream), true) || os_exists(output->temporary) ||
            tries == 3) {
            return stream;
        }
        fclose(stream);
    }
}

static FILE *open_nameless(os_output *output) {
    char directory[OS_PATH_MAX];
    os_path_beside(output->path, ".", directory);
    int file = native_open_nameless(directory);
    FILE *stream = file >= 0 ? fdopen(file, "wb") : NULL;
    if (file >= 0 && !stream) {
        close(file);
    }
    if (stream) {
        lock_temporary(file, false);
    }
    output->nameless = stream != NULL;
    return stream;
}

static bool begin_output(os_output *output, const char *path, silt_error *error) {
    *output = (os_output){0};
    if (snprintf(output->path, sizeof output->path, "%s", path) >= OS_PATH_MAX - NAME_SIZE) {
        errno = ENAMETOOLONG;
        return cannot_write(path, error);
    }
    return true;
}

bool os_output_open(os_output *output, const char *path, bool whole, silt_error *error) {
    if (!begin_output(output, path, error)) {
        return false;
    }
    int cause = make_parents(output->path);
    // Renaming over a link, pipe or device would replace it rather than write to it.
    file_status existing;
    if (whole && (!native_link_status(path, &existing) || existing.kind == KIND_REGULAR)) {
        name_temporary(output);
        output->stream = open_nameless(output);
        output->stream = output->stream ? output->stream : open_named(output);
    } else {
        output->stream = open_stream(path, OPEN_REPLACE);
    }
    if (!output->stream) {
        errno = cause ? cause : errno;
        return cannot_write(path, error);
    }
    return true;
}

bool os_output_check(const char *path, silt_error *error) {
    file_status existing;
    os_output output;
    if (native_link_status(path, &existing) && existing.kind != KIND_REGULAR &&
        existing.kind != KIND_DIRECTORY) {
        return true; // to open it would be to write it
    }
    bool opened = os_output_open(&output, path, true, error);
    if (opened) {
        os_output_close(&output, false, NULL);
    }
    return opened;
}

bool os_output_sync(os_output *output, silt_error *error) {
    return os_output_flush(output, error) &&
           (!output->temporary[0] || native_sync(fileno(output->stream)) ||
            cannot_write(output->path, error));
}

bool os_output_flush(os_output *output, silt_error *error) {
    return (fflush(output->stream) == 0 && !ferror(output->stream)) ||
           cannot_write(output->path, error);
}

bool os_output_close(os_output *output, bool keep, silt_error *error) {
    keep = keep && os_output_flush(output, error);
    if (keep && output->nameless) {
        keep = native_give_name(fileno(output->stream), output->temporary) ||
               cannot_write(output->path, error);
    }
    // Closing is what reports some failures, and the lock must outlast it.
    int lock = output->temporary[0] ? native_duplicate(fileno(output->stream)) : -1;
    if (fclose(output->stream) != 0 && keep) {
        keep = cannot_write(output->path, error);
    }
    output->stream = NULL;
    if (output->temporary[0]) {
        if (keep && !native_rename(output->temporary, output->path)) {
            keep = cannot_write(output->path, error);
        }
        if (!keep) {
            os_remove(output->temporary);
        }
    }
    if (lock >= 0) {
        close(lock);
    }
    return keep;
}

FILE *os_open_scratch(const char *path, silt_error *error) {
    os_output beside;
    if (!begin_output(&beside, path, error)) {
        return NULL;
    }
    int cause = make_parents(beside.path);
    name_temporary(&beside);
    int file = native_open(beside.temporary, OPEN_LOCKS);
    FILE *stream = file >= 0 ? fdopen(file, "r+b") : NULL;
    if (!stream) {
        errno = cause ? cause : errno;
        cannot_write(path, error);
    }
    if (file >= 0 && !stream) {
        close(file);
    }
    os_remove(beside.temporary);
    return stream;
}

static bool write_all(int file, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written =
            write(file, data + done, size - done < INT_MAX ? (unsigned)(size - done) : INT_MAX);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

bool os_output_append(const char *path, uint64_t kept, const void *data, size_t size,
                      silt_error *error) {
    open_mode mode = kept == 0 ? OPEN_REPLACE : OPEN_APPEND;
    int file = native_open(path, mode);
    if (file < 0 && errno == ENOENT) {
        char parents[OS_PATH_MAX];
        snprintf(parents, sizeof parents, "%s", path);
        errno = make_parents(parents);
        file = errno ? -1 : native_open(path, mode);
    }
    if (file < 0) {
        return cannot_write(path, error);
    }
    bool cut = kept == 0 || kept == OS_KEEP_ALL || native_truncate(file, kept);
    off_t start = cut ? lseek(file, 0, SEEK_END) : -1;
    bool ok = (start >= 0 && write_all(file, data, size)) || cannot_write(path, error);
    ok = (close(file) == 0 || cannot_write(path, ok ? error : NULL)) && ok;
    if (!ok && start >= 0 && (file = native_open(path, OPEN_UPDATE)) >= 0) {
        native_truncate(file, (uint64_t)start);
        close(file);
    }
    return ok;
}

// Some mounts keep their locks to one machine, so another's file must also have lain for an hour.
static void sweep_entry(void *beside, const char *name) {
    char path[OS_PATH_MAX];
    if (strncmp(name, ".silt-", strlen(".silt-")) != 0 || !os_has_extension(name, ".part") ||
        !os_path_beside(beside, name, path)) {
        return;
    }
    char prefix[PREFIX_SIZE];
    name_machine(prefix);
    file_status found;
    if (!native_link_status(path, &found) || found.kind != KIND_REGULAR ||
        (strncmp(name, prefix, strlen(prefix)) != 0 &&
         time(NULL) - (time_t)(found.modified / 1000000000) < 3600)) {
        return;
    }
    int file = native_open(path, OPEN_UPDATE);
    if (file >= 0) {
        if (lock_temporary(file, false)) {
            os_remove(path);
        }
        close(file);
    }
}

void os_output_sweep(const char *path) {
    char directory[OS_PATH_MAX];
    if (os_path_beside(path, ".", directory)) {
        os_list_directory(directory, sweep_entry, directory);
    }
}
