// Keeping different shots out of each other's files.
//
// Each output has 2^32 locks in its folder's hidden file, and a run shares the one that its shot's
// fingerprint picks. So any other that is taken is another shot's.
#include "base/allocate.h"
#include "base/hash.h"
#include "base/os/lock.h"
#include "base/os/output.h"
#include "runs_file.h"

#include <silt/io.h>

#define SHOT_COUNT ((uint64_t)1 << 32)

struct silt_claim {
    os_locks locks;
};

// The length of the folder that holds every frame, which may be above a numbered one.
static size_t common_folder(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++) {
        length = os_is_separator(a[i]) ? i + 1 : length;
    }
    return length;
}

static bool take(os_locks *locks, const char *name, uint64_t fingerprint) {
    uint64_t output = hash_bytes(HASH_START, name, strlen(name));
    uint64_t block = (1 + output % (OS_LOCK_COUNT / SHOT_COUNT - 1)) * SHOT_COUNT;
    uint64_t own = (fingerprint ^ fingerprint >> 32) % SHOT_COUNT;
    os_lock_take(locks, LOCK_CLAIMS, false);
    bool busy = os_lock_is_taken(locks, block, own) ||
                os_lock_is_taken(locks, block + own + 1, SHOT_COUNT - own - 1);
    if (!busy) {
        os_lock_take(locks, block + own, true);
    }
    os_lock_release(locks, LOCK_CLAIMS);
    return !busy;
}

silt_claim *silt_claim_create(const char *pattern, uint64_t fingerprint, silt_error *error) {
    RETURN_IF_NULL(NULL, error, pattern);
    char first[SILT_PATH_MAX];
    char second[SILT_PATH_MAX];
    silt_claim *claim =
        silt_output_path(pattern, 0, first, error) && silt_output_path(pattern, 1, second, error)
            ? allocate_or_fail(1, sizeof *claim, error)
            : NULL;
    if (!claim || os_is_stream(first)) {
        return claim;
    }
    int folder = (int)common_folder(first, second);
    char runs[SILT_PATH_MAX];
    snprintf(runs, sizeof runs, "%.*s" RUNS_FILE, folder, first);
    if (!os_locks_open(&claim->locks, runs, error) ||
        !(take(&claim->locks, first + folder, fingerprint) ||
          silt_fail(error, SILT_ERROR_INPUT,
                    "another run, with a different scene or settings, is writing %s%s; wait for "
                    "it to end, or write somewhere else",
                    first, strcmp(first, second) != 0 ? " and so on" : ""))) {
        silt_claim_destroy(claim);
        return NULL;
    }
    os_output_sweep(runs);
    return claim;
}

void silt_claim_destroy(silt_claim *claim) {
    if (claim) {
        os_locks_close(&claim->locks);
        free(claim);
    }
}
