#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool os_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

static volatile sig_atomic_t asked_at; // in seconds, from 1

// Some programs send a signal twice at once, to a process and to its group.
static void on_stop_signal(int number) {
    sig_atomic_t now = 1 + (sig_atomic_t)os_seconds();
    if (number == SIGINT && asked_at && now > asked_at + 1) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    asked_at = asked_at ? asked_at : now;
}

void os_catch_stop_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < SILT_COUNT(numbers); i++) {
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (numbers[i] != SIGHUP || action.sa_handler != SIG_IGN) { // as under nohup
            action = (struct sigaction){.sa_handler = on_stop_signal, .sa_flags = SA_RESTART};
            sigaction(numbers[i], &action, NULL);
        }
    }
    // These become errors of the write that caused them.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool os_stop_was_asked(void) {
    return asked_at != 0;
}

uint64_t os_file_size(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 ? (uint64_t)found.st_size : 0;
}

bool os_exists(const char *path) {
    struct stat found;
    return lstat(path, &found) == 0;
}

bool os_is_directory(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

bool os_make_temporary_directory(char path[SILT_PATH_MAX], silt_error *error) {
    const char *root = getenv("TMPDIR");
    snprintf(path, SILT_PATH_MAX, "%s/silt-XXXXXX", root && root[0] ? root : "/tmp");
    return mkdtemp(path) ||
           silt_fail(error, SILT_ERROR_FILE, "cannot make %s: %s", path, strerror(errno));
}

bool os_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

uint64_t os_file_stamp(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return 0;
    }
    uint64_t changed =
        (uint64_t)found.st_mtim.tv_sec * 1000000000 + (uint64_t)found.st_mtim.tv_nsec;
    return (changed * 31 + (uint64_t)found.st_size) * 31 + found.st_ino;
}

static int is_scene(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return extension && strcmp(extension, ".yaml") == 0;
}

size_t os_each_shared_scene(const char *directory, void (*visit)(void *user, const char *path),
                            void *user) {
    char *home = realpath("/proc/self/exe", NULL);
    if (!home) {
        return 0;
    }
    *strrchr(home, '/') = '\0';
    // Beside the command in a build, and above its bin/ once installed.
    static const char *const roots[] = {"share", "../share"};
    int count = -1;
    for (size_t root = 0; root < SILT_COUNT(roots) && count < 0; root++) {
        char path[SILT_PATH_MAX + 256];
        int length = snprintf(path, SILT_PATH_MAX, "%s/%s/silt/%s/", home, roots[root], directory);
        struct dirent **entries = NULL;
        count = length < SILT_PATH_MAX ? scandir(path, &entries, is_scene, alphasort) : -1;
        for (int i = 0; i < count; i++) {
            snprintf(path + length, sizeof path - (size_t)length, "%s", entries[i]->d_name);
            visit(user, path);
            free(entries[i]);
        }
        free(entries);
    }
    free(home);
    return count < 0 ? 0 : (size_t)count;
}
