#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/random.h>
#include <sys/stat.h>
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

// Hidden, beside its file, and told apart from those of other threads and machines.
static void name_temporary(os_output *output) {
    uint64_t suffix = (uint64_t)getpid();
    (void)!getrandom(&suffix, sizeof suffix, GRND_NONBLOCK);
    char name[32];
    snprintf(name, sizeof name, ".silt-%016llx.part", (unsigned long long)suffix);
    os_path_beside(output->path, name, output->temporary);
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
    output->nameless = stream != NULL;
    return stream;
}

typedef enum open_mode { DIRECTLY, NAMED, NAMELESS, APPENDING } open_mode;

static bool open_output(os_output *output, const char *path, open_mode how, silt_error *error) {
    *output = (os_output){0};
    if (snprintf(output->path, sizeof output->path, "%s", path) >= OS_PATH_MAX - 32) {
        errno = ENAMETOOLONG;
        return cannot_write(path, error);
    }
    int cause = make_parents(output->path);
    // Renaming over a link, pipe or device would replace it rather than write to it.
    struct stat existing;
    if ((how == NAMED || how == NAMELESS) &&
        (lstat(path, &existing) != 0 || S_ISREG(existing.st_mode))) {
        name_temporary(output);
        output->stream = how == NAMELESS ? open_nameless(output) : NULL;
    }
    if (!output->stream) {
        output->stream = fopen(output->temporary[0] ? output->temporary : path,
                               how == APPENDING ? "abe" : "wbe");
    }
    if (!output->stream) {
        errno = cause ? cause : errno;
        return cannot_write(path, error);
    }
    return true;
}

bool os_output_open(os_output *output, const char *path, bool whole, silt_error *error) {
    return open_output(output, path, whole ? NAMELESS : DIRECTLY, error);
}

bool os_output_open_named(os_output *output, const char *path, silt_error *error) {
    return open_output(output, path, NAMED, error);
}

bool os_output_open_after(os_output *output, const char *path, size_t kept, silt_error *error) {
    return (truncate(path, (off_t)kept) == 0 || cannot_write(path, error)) &&
           open_output(output, path, APPENDING, error);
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
