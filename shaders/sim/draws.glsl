// The random draws that go to make a new particle, one after another from `silt_state`.

uint silt_state;

uint silt_next_bits() {
    silt_state += 0x9e3779b9u;
    return silt_hash(silt_state);
}

float silt_next() { return float(silt_next_bits() >> 8u) / 16777216.0; }
float silt_between(vec2 range) { return range.x + (range.y - range.x) * silt_next(); }

// A unit vector at right angles to `axis`, in any direction.
vec3 silt_across(vec3 axis) {
    float angle = 2.0 * PI * silt_next();
#if DIMENSIONS == 2
    return vec3(-axis.y, axis.x, 0.0) * (angle < PI ? 1.0 : -1.0);
#else
    vec3 u = normalize(cross(axis, abs(axis.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    return normalize(cos(angle) * u + sin(angle) * cross(axis, u));
#endif
}

// Evenly over the directions within `angle` of the axis.
vec3 silt_within(vec3 axis, float angle) {
    float u = silt_next();
    float half_sine = DIMENSIONS == 2 ? sin(0.5 * angle * u) : sin(0.5 * angle) * sqrt(u);
    float h2 = min(half_sine * half_sine, 1.0);
    return (1.0 - 2.0 * h2) * axis + 2.0 * sqrt(h2 * (1.0 - h2)) * silt_across(axis);
}

// The radius, mass and lifetime of a particle from the emitter in this row.
vec3 silt_draw_traits(int row) {
    float mass_power = silt_floats(SILT_EMITTERS, row, 6).w;
    vec2 lifetimes = silt_floats(SILT_EMITTERS, row, 7).zw;
    vec4 sizes = silt_floats(SILT_EMITTERS, row, 8);
    float r = silt_between(sizes.xy);
    float m = mass_power > 0.0 ? sizes.w * pow(r / sizes.y, mass_power) : silt_between(sizes.zw);
    return vec3(r, m, max(silt_between(lifetimes), 1e-9 * lifetimes.y)); // 0 would be for ever
}
