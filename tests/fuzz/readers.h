// Feeding arbitrary bytes to the readers of files. libFuzzer and the seeded tests share this.
#pragma once

#include <silt/io.h>

typedef enum fuzz_reader {
    FUZZ_SCENE,
    FUZZ_CSV,
    FUZZ_PLY,
    FUZZ_MTL,
    FUZZ_RIG,
    FUZZ_IMAGE,
    FUZZ_HDR,
    FUZZ_FGA,
    FUZZ_CHECKPOINT
} fuzz_reader;

typedef struct fuzz_context {
    const char *directory; // to write the input in
    silt_registry *registry;
    silt_device *device; // for checkpoints
    silt_world *world;   // made on first use from tests/released/scene.yaml
} fuzz_context;

// Returns whether the reader took the input. It aborts if a refusal does not say why.
bool fuzz_read(fuzz_context *context, fuzz_reader reader, const uint8_t *data, size_t size);
