// Hashes of bytes and of numbers.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HASH_START 0xcbf29ce484222325U

// FNV-1a. `hash` is HASH_START, or the hash of what came before.
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

// These two seed the GPU's random numbers, so changing them changes every result.
static inline uint32_t hash_name(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    }
    return hash;
}

// As silt_hash in random.glsl.
static inline uint32_t hash_word(uint32_t x) {
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}
