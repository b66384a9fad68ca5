// The entry for libFuzzer. SILT_FUZZ names the reader, and SILT_FUZZ_DIR a directory to work in.
#include "readers.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static fuzz_context context;
    static fuzz_reader reader;
    if (!context.registry) {
        const char *name = getenv("SILT_FUZZ");
        context.directory = getenv("SILT_FUZZ_DIR");
        if (!name || !context.directory) {
            fputs("run this with `make fuzz`\n", stderr);
            exit(2);
        }
        reader = strcmp(name, "scene") == 0   ? FUZZ_SCENE
                 : strcmp(name, "csv") == 0   ? FUZZ_CSV
                 : strcmp(name, "ply") == 0   ? FUZZ_PLY
                 : strcmp(name, "mtl") == 0   ? FUZZ_MTL
                 : strcmp(name, "rig") == 0   ? FUZZ_RIG
                 : strcmp(name, "hdr") == 0   ? FUZZ_HDR
                 : strcmp(name, "fga") == 0   ? FUZZ_FGA
                 : strcmp(name, "image") == 0 ? FUZZ_IMAGE
                                              : FUZZ_CHECKPOINT;
        silt_device_desc desc = silt_device_defaults();
        context.registry = silt_registry_create(NULL, 0, NULL);
        context.device = reader == FUZZ_CHECKPOINT ? silt_device_create(&desc, NULL) : NULL;
    }
    fuzz_read(&context, reader, data, size);
    return 0;
}
