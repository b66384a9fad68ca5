#include "output.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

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

enum { PREFIX_SIZE = 16, NAME_SIZE = 48 };

// How the names of this machine's temporary files begin.
static void name_machine(char prefix[PREFIX_SIZE]) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    snprintf(prefix, PREFIX_SIZE, ".silt-%08x", hash_name(host));
}

// Hidden, beside its file, and told apart from those of other threads and machines.
static void name_temporary(os_output *output) {
    uint64_t suffix = (uint64_t)getpid();
    (void)!getentropy(&suffix, sizeof suffix);
    char prefix[PREFIX_SIZE];
    char name[NAME_SIZE];
    name_machine(prefix);
    snprintf(name, sizeof name, "%s%016llx.part", prefix, (unsigned long long)suffix);
    os_path_beside(output->path, name, output->temporary);
}

// A temporary file is locked for as long as it is wanted. The byte is one that is never written.
static bool lock_temporary(int file, int command) {
    struct flock range = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = (off_t)1 << 62, .l_len = 1};
    return fcntl(file, command, &range) == 0;
}

// A sweep may take the file between the making and the locking.
static FILE *open_named(os_output *output) {
    for (int tries = 1;; tries++) {
        FILE *stream = fopen(output->temporary, "wbe");
        if (!stream || !lock_temporary(fileno(stream), F_OFD_SETLKW) ||
            os_exists(output->temporary) || tries == 3) {
            return stream;
        }
        fclose(stream);
    }
}

// A file without a name leaves nothing behind if the program is killed. Not every file system has
// them.
static FILE *open_nameless(os_output *output) {
    char directory[OS_PATH_MAX];
    os_path_beside(output->path, ".", directory);
    int file = access("/proc/self/fd", X_OK) == 0
                   ? open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                   : -1;
    FILE *stream = file >= 0 ? fdopen(file, "wb") : NULL;
    if (file >= 0 && !stream) {
        close(file);
    }
    if (stream) {
        lock_temporary(file, F_OFD_SETLK);
    }
    output->nameless = stream != NULL;
    return stream;
}

bool os_output_open(os_output *output, const char *path, bool whole, silt_error *error) {
    *output = (os_output){0};
    if (snprintf(output->path, sizeof output->path, "%s", path) >= OS_PATH_MAX - NAME_SIZE) {
        errno = ENAMETOOLONG;
        return cannot_write(path, error);
    }
    int cause = make_parents(output->path);
    // Renaming over a link, pipe or device would replace it rather than write to it.
    struct stat existing;
    if (whole && (lstat(path, &existing) != 0 || S_ISREG(existing.st_mode))) {
        name_temporary(output);
        output->stream = open_nameless(output);
        output->stream = output->stream ? output->stream : open_named(output);
    } else {
        output->stream = fopen(path, "wbe");
    }
    if (!output->stream) {
        errno = cause ? cause : errno;
        return cannot_write(path, error);
    }
    return true;
}

bool os_output_check(const char *path, silt_error *error) {
    struct stat existing;
    os_output output;
    if (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode) && !S_ISDIR(existing.st_mode)) {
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
           (!output->temporary[0] || fsync(fileno(output->stream)) == 0 ||
            cannot_write(output->path, error));
}

bool os_output_flush(os_output *output, silt_error *error) {
    return (fflush(output->stream) == 0 && !ferror(output->stream)) ||
           cannot_write(output->path, error);
}

bool os_output_close(os_output *output, bool keep, silt_error *error) {
    keep = keep && os_output_flush(output, error);
    if (keep && output->nameless) {
        char own[32];
        snprintf(own, sizeof own, "/proc/self/fd/%d", fileno(output->stream));
        keep = linkat(AT_FDCWD, own, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0 ||
               cannot_write(output->path, error);
    }
    // Closing is what reports some failures, and the lock must outlast it.
    int lock = output->temporary[0] ? fcntl(fileno(output->stream), F_DUPFD_CLOEXEC, 0) : -1;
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
    if (lock >= 0) {
        close(lock);
    }
    return keep;
}

static bool write_all(int file, const char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, data + done, size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

bool os_output_append(const char *path, uint64_t kept, const void *data, size_t size,
                      silt_error *error) {
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (kept == 0 ? O_TRUNC : 0);
    int file = open(path, flags, 0666);
    if (file < 0 && errno == ENOENT) {
        char parents[OS_PATH_MAX];
        snprintf(parents, sizeof parents, "%s", path);
        errno = make_parents(parents);
        file = errno ? -1 : open(path, flags, 0666);
    }
    if (file < 0) {
        return cannot_write(path, error);
    }
    bool cut = kept == 0 || kept == OS_KEEP_ALL || ftruncate(file, (off_t)kept) == 0;
    off_t start = cut ? lseek(file, 0, SEEK_END) : -1;
    bool ok = (start >= 0 && write_all(file, data, size)) || cannot_write(path, error);
    ok = (close(file) == 0 || cannot_write(path, ok ? error : NULL)) && ok;
    if (!ok && start >= 0) {
        (void)!truncate(path, start);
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
    struct stat found;
    if (lstat(path, &found) != 0 || !S_ISREG(found.st_mode) ||
        (strncmp(name, prefix, strlen(prefix)) != 0 && time(NULL) - found.st_mtime < 3600)) {
        return;
    }
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file >= 0) {
        if (lock_temporary(file, F_OFD_SETLK)) {
            unlink(path);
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
