// Gravity and the world's forces.

#ifdef SILT_HAS_FORCES
const uint SILT_WIND = 0u;
const uint SILT_ATTRACTOR = 1u;
const uint SILT_VORTEX = 2u;

// The curl of a potential that is smooth between random values on a lattice. Having no divergence,
// it stirs particles without gathering them (Bridson, Hourihan and Nordenstam 2007).
vec3 silt_curl_noise(vec3 p, uint seed) {
    vec3 f = fract(p);
    vec3 ease = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
    vec3 slope = 30.0 * f * f * (f - 1.0) * (f - 1.0);
    vec3 curl = vec3(0.0);
    for (int corner = 0; corner < 8; corner++) {
        ivec3 side = (ivec3(corner) >> ivec3(0, 1, 2)) & 1;
        uvec3 cell = uvec3(ivec3(floor(p)) + side);
        uint bits = silt_hash(silt_hash(silt_hash(seed + cell.x) + cell.y) + cell.z);
        vec3 potential = vec3((uvec3(bits) >> uvec3(0u, 10u, 20u)) & 1023u) / 511.5 - 1.0;
        potential.xy *= float(DIMENSIONS - 2);
        vec3 w = mix(1.0 - ease, ease, vec3(side));
        curl += cross(slope * vec3(2 * side - 1) * w.yzx * w.zxy, potential);
    }
    return curl;
}

// Smooth, from -1 to 1, with a swell about every unit of p. It repeats after `cells`, unless that is 0.
float silt_value_noise(float p, float cells, uint seed) {
    vec2 around = floor(p) + vec2(0.0, 1.0);
    uvec2 cell = uvec2(ivec2(around - cells * floor((around + 0.5) / max(cells, 1.0))));
    vec2 ends = vec2(silt_hash(seed + cell.x), silt_hash(seed + cell.y)) / 2147483648.0 - 1.0;
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, fract(p)));
}

uint silt_seed_of(uvec4 more) { return silt_hash(more.y + silt_hash(world.silt_seed)); }

float silt_phase_of(int row) { return silt_floats(SILT_FORCES, row, 3).x; }

float silt_falloff(vec3 arm, float range) { return range > 0.0 ? 1.0 - smoothstep(0.0, range, length(arm)) : 1.0; }

// Gusts are fronts that travel with the wind. `more` is the third texel of its row.
vec3 silt_wind(vec3 velocity, vec3 x, uvec4 more, int row) {
    float size = uintBitsToFloat(more.z);
    float gusts = uintBitsToFloat(more.w);
    if (!(gusts > 0.0)) {
        return velocity;
    }
    uint seed = silt_seed_of(more);
    float speed = max(length(velocity), 1e-30);
    vec2 p = vec2(1.0, 2.7) * ((dot(x, velocity) / speed - speed * world.time - silt_phase_of(row)) / size);
    vec2 cells = vec2(0.0);
    if (world.silt_loop_time > 0.0) { // a whole number of fronts pass in a period
        cells = max(floor(vec2(1.0, 2.7) * speed * world.silt_loop_time / size + 0.5), 2.0);
        p = vec2(1.0, 2.7) * (dot(x, velocity) / speed / size) - cells * world.silt_loop_share;
    }
    return velocity * (1.0 + gusts * (0.8 * silt_value_noise(p.x, cells.x, seed) +
                                      0.4 * silt_value_noise(p.y, cells.y, ~seed)));
}

// Two lattices that slide through each other, so that the pattern changes rather than drifts. With a
// period they slide as fast, but round a circle. `lap` is the phase that a period adds.
vec3 silt_turbulence(vec3 p, float phase, float lap, uint seed) {
    const vec3 ahead = vec3(0.31, 0.23, 0.47);
    const vec3 aside = vec3(0.3628, -0.489, 0.0); // as long, and at right angles
    float angle = 2.0 * PI * world.silt_loop_share;
    vec3 shift = world.silt_loop_time > 0.0 ? lap / (2.0 * PI) * (sin(angle) * ahead + (1.0 - cos(angle)) * aside)
                                            : phase * ahead;
    return (DIMENSIONS == 2 ? 0.8 : 0.48) * (silt_curl_noise(p + shift, seed) +
                                            0.6 * silt_curl_noise(1.93 * p - shift + 0.5, ~seed));
}
#endif

// The mean acceleration over a time t. Drag is integrated exactly, so any strength is stable. Fields
// are read half way along the path, which makes a flight the Verlet step: read at its start, they
// would feed energy to every orbit.
vec silt_acceleration(vec x, vec v, float t) {
    vec a = world.gravity;
#ifdef SILT_HAS_FORCES
    float drag = 0.0;
    x += 0.5 * t * v;
    for (int row = 0; row < SILT_FORCES.y; row++) {
        vec4 place = silt_floats(SILT_FORCES, row, 0);
        vec4 vector = silt_floats(SILT_FORCES, row, 1);
        uvec4 more = silt_words(SILT_FORCES, row, 2);
        vec3 arm = silt_vec3(x) - place.xyz;
        if (more.x == SILT_VORTEX) {
            arm -= dot(arm, vector.xyz) * vector.xyz;
        }
        float strength = vector.w * silt_falloff(arm, place.w);
        vec3 outward = arm / max(length(arm), 1e-30);
        vec2 scales = uintBitsToFloat(more.zw);
        if (more.x == SILT_WIND) {
            vec3 wind = silt_wind(vector.xyz, silt_vec3(x), more, row);
            a += strength * (vec(wind) - v);
            drag += strength;
        } else if (more.x == SILT_ATTRACTOR) {
            a -= strength * vec(outward);
        } else if (more.x == SILT_VORTEX) {
            a += strength * vec(cross(vector.xyz, outward));
        } else {
            a += strength * vec(silt_turbulence(silt_vec3(x) / scales.x, world.time * scales.y + silt_phase_of(row),
                                                world.silt_loop_time * scales.y, silt_seed_of(more)));
        }
    }
    float decay = drag * t;
    a *= decay > 0.03 ? (1.0 - exp(-decay)) / decay : 1.0 - decay * (0.5 - decay / 6.0);
#endif
    return a;
}

vec acceleration(vec x, vec v) { return silt_acceleration(x, v, world.dt); }
