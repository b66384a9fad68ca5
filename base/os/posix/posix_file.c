#include "posix.h"

#include "base/hash.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

const char *os_reason(int cause) {
    return strerror(cause);
}

static bool describe(const struct stat *found, file_status *status) {
    struct timespec time = posix_modified(found);
    *status = (file_status){
        .kind = S_ISREG(found->st_mode)   ? KIND_REGULAR
                : S_ISDIR(found->st_mode) ? KIND_DIRECTORY
                : S_ISCHR(found->st_mode) ? KIND_DEVICE
                                          : KIND_OTHER,
        .volume = (uint64_t)found->st_dev,
        .index = found->st_ino,
        .size = (uint64_t)found->st_size,
        .modified = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec,
    };
    return true;
}

bool native_status(const char *path, file_status *status) {
    struct stat found;
    return stat(path, &found) == 0 && describe(&found, status);
}

bool native_link_status(const char *path, file_status *status) {
    struct stat found;
    return lstat(path, &found) == 0 && describe(&found, status);
}

bool native_file_status(int file, file_status *status) {
    struct stat found;
    return fstat(file, &found) == 0 && describe(&found, status);
}

bool native_is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

int native_open(const char *path, open_mode mode) {
    static const int flags[] = {
        [OPEN_READ] = O_RDONLY,
        [OPEN_UPDATE] = O_WRONLY,
        [OPEN_REPLACE] = O_WRONLY | O_CREAT | O_TRUNC,
        [OPEN_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
        [OPEN_LOCKS] = O_RDWR | O_CREAT | O_NOFOLLOW,
    };
    return open(path, flags[mode] | O_CLOEXEC, 0666);
}

int native_duplicate(int file) {
    return fcntl(file, F_DUPFD_CLOEXEC, 0);
}

bool native_truncate(int file, uint64_t size) {
    return ftruncate(file, (off_t)size) == 0;
}

bool native_make_directory(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool native_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

static struct flock range_of(short type, uint64_t first, uint64_t count) {
    return (struct flock){
        .l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)first, .l_len = (off_t)count};
}

bool native_lock(int file, uint64_t byte, lock_kind kind, bool wait) {
    struct flock range = range_of(kind == SHARED_LOCK ? F_RDLCK : F_WRLCK, byte, 1);
    while (fcntl(file, wait ? F_OFD_SETLKW : F_OFD_SETLK, &range) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void native_unlock(int file, uint64_t byte) {
    struct flock range = range_of(F_UNLCK, byte, 1);
    fcntl(file, F_OFD_SETLK, &range);
}

bool native_is_locked(int file, uint64_t first, uint64_t count) {
    struct flock range = range_of(F_WRLCK, first, count);
    return fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

uint32_t native_machine_hash(void) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    return hash_name(host);
}

uint64_t native_random(void) {
    uint64_t number = (uint64_t)getpid();
    (void)!getentropy(&number, sizeof number);
    return number;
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

void os_remove(const char *path) {
    remove(path);
}

char *os_real_path(const char *path) {
    return realpath(path, NULL);
}
