#include "os_process.h"

#include <dirent.h>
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

bool os_exists(const char *path) {
    struct stat found;
    return lstat(path, &found) == 0;
}

bool os_is_directory(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && S_ISDIR(found.st_mode);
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
