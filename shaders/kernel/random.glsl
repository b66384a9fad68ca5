// Random numbers that depend only on the seed, the group, the step and their arguments.

// The constants are Wellons's "lowbias32".
uint silt_hash(uint x) {
    x = (x ^ (x >> 16u)) * 0x7feb352du;
    x = (x ^ (x >> 15u)) * 0x846ca68bu;
    return x ^ (x >> 16u);
}

// Uniform in [0, 1). Pass a particle's id, and a different `stream` for each number needed.
float random(uint key, uint stream) {
    uint now = silt_hash(silt_hash(silt_hash(world.silt_seed) + world.silt_stream) + world.silt_step);
    return float(silt_hash(silt_hash(now + key) + stream) >> 8u) / 16777216.0;
}

// Uniform over the unit circle or sphere.
vec random_direction(uint key, uint stream) {
    float angle = 2.0 * PI * random(key, stream);
    float z = DIMENSIONS == 2 ? 0.0 : 2.0 * random(key, ~stream) - 1.0;
    return vec(vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
}
