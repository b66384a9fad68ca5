// A number that tells one shot from another, on any machine and from any directory.
#include "scene.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/os/thread.h"
#include "io/number.h"

#include <libdeflate.h>
#include <stdlib.h>

// The length of a shot does not change its frames, and the view changes only its pictures.
static bool matters(const node *at, bool pictures) {
    static const char *const never[] = {"frames", "bench", NULL};
    static const char *const view[] = {
        "size",   "background", "supersample", "transparent", "light",   "shadows",     "floor",
        "camera", "exposure",   "tonemap",     "bloom",       "shutter", "environment", NULL};
    // These count by their values, which may be defaults.
    static const char *const resolved[] = {"fps", "seed", NULL};
    return at->parent->parent || !(has_key(never, at->key) || has_key(resolved, at->key) ||
                                   (!pictures && has_key(view, at->key)));
}

// A file counts by its contents, and not by its path.
static uint64_t hash_scalar(uint64_t hash, const node *at) {
    double number = 0;
    if (has_key(path_keys, at->key)) {
        return hash;
    }
    return parse_number(at->text, &number) ? hash_bytes(hash, &number, sizeof number)
                                           : hash_bytes(hash, at->text, strlen(at->text));
}

// The keys of a map may come in any order.
static uint64_t hash_node(const node *at, bool pictures) {
    uint64_t hash = at->key ? hash_bytes(HASH_START, at->key, strlen(at->key) + 1) : HASH_START;
    if (at->kind == NODE_SCALAR) {
        return at->null ? hash : hash_scalar(hash, at);
    }
    uint64_t all = 0;
    for (const node *child = at->first; child; child = child->next) {
        uint64_t one = matters(child, pictures) ? hash_node(child, pictures) : 0;
        all = at->kind == NODE_MAP ? all + one : hash_bytes(all, &one, sizeof one);
    }
    return hash_bytes(hash, &all, sizeof all);
}

bool silt_scene_fingerprint(const silt_scene *scene, bool pictures, uint64_t *fingerprint,
                            silt_error *error) {
    RETURN_IF_NULL(false, error, scene, fingerprint);
    void *locale = os_enter_c_locale();
    uint64_t hash = hash_node(scene->document.root, pictures);
    os_leave_c_locale(locale);
    hash = hash_bytes(hash, &scene->info.fps, sizeof scene->info.fps);
    hash = hash_bytes(hash, &scene->world.seed, sizeof scene->world.seed);
    // Resizing a benchmark moves its walls, and leaves its text alone.
    hash = hash_bytes(hash, scene->world.max, sizeof scene->world.max);
    const char *path = NULL;
    for (size_t i = 1; (path = list_at(&scene->inputs, i)); i++) {
        bool counts = pictures || path != scene->environment.path;
        if (counts && os_file_size(path) > 0) { // a pipe cannot be read twice
            size_t size = 0;
            char *bytes = os_read_file(path, UINT64_MAX, &size, error);
            if (!bytes) {
                return false;
            }
            uint32_t checksum = libdeflate_crc32(0, bytes, size);
            hash = hash_bytes(hash, &checksum, sizeof checksum);
            free(bytes);
        }
    }
    *fingerprint = hash;
    return true;
}
