// Checkpoint files: a header, and then a world's state as silt_world_save gives it.
#include "base/os/output.h"

#include "base/error.h"

#include <libdeflate.h>
#include <silt/io.h>
#include <stdlib.h>

#define MAGIC "silt checkpoint\n"

typedef struct header {
    char magic[16];
    uint64_t size;     // of the state
    uint64_t checksum; // its CRC-32
} header;

static const uint64_t max_bytes = (uint64_t)64 << 30;

bool silt_checkpoint_write(silt_world *world, const char *path, silt_error *error) {
    RETURN_IF_NULL(false, error, world, path);
    size_t size = 0;
    void *state = silt_world_save(world, &size, error);
    os_output output;
    bool written = state && os_output_open(&output, path, true, error);
    if (written) {
        header head = {.size = size, .checksum = libdeflate_crc32(0, state, size)};
        memcpy(head.magic, MAGIC, sizeof head.magic);
        fwrite(&head, sizeof head, 1, output.stream);
        fwrite(state, 1, size, output.stream);
        written = os_output_close(&output, os_output_sync(&output, error), error);
    }
    silt_free(state);
    return written;
}

bool silt_is_checkpoint(const char *path) {
    RETURN_IF_NULL(false, NULL, path);
    char start[sizeof MAGIC - 1];
    return os_read_part(path, 0, start, sizeof start) && memcmp(start, MAGIC, sizeof start) == 0;
}

static const char *damage_in(const char *file, size_t size) {
    header head = {0};
    memcpy(&head, file, size < sizeof head ? size : sizeof head);
    if (size < sizeof head || size - sizeof head < head.size) {
        return "it is cut short";
    }
    bool ok = size - sizeof head == head.size &&
              libdeflate_crc32(0, file + sizeof head, size - sizeof head) == head.checksum;
    return ok ? NULL : "it is damaged: its checksum is wrong";
}

bool silt_checkpoint_read(silt_world *world, const char *path, silt_warn_fn *warn, void *user,
                          silt_error *error) {
    RETURN_IF_NULL(false, error, world, path);
    size_t size = 0;
    bool marked = silt_is_checkpoint(path);
    char *file = marked ? os_read_file(path, max_bytes, &size, error) : NULL;
    if (marked ? !file : !os_is_readable(path, error)) {
        return false;
    }
    const char *fault = marked ? damage_in(file, size) : "it is not a checkpoint";
    silt_error cause;
    bool read = fault ? silt_fail(&cause, SILT_ERROR_INPUT, "%s", fault)
                      : silt_world_restore(world, file + sizeof(header), size - sizeof(header),
                                           warn, user, &cause);
    free(file);
    return read || silt_fail(error, cause.code, "cannot resume from %s: %s", path, cause.message);
}
