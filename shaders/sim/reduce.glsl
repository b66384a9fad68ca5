// One level of a reduction. Each output folds every BLOCKS-th input of one channel, so that the
// threads of a group read side by side. The first SUMS channels add; the others take the maximum.

#define INPUTS silt_args.x
#define BLOCKS silt_args.y
#define SUMS silt_args.z

vec4 silt_identity(int channel) { return vec4(channel < SUMS ? 0.0 : -3.0e38); }

#if defined(SILT_REDUCE_SUMMARY)
// By bits, because a driver may assume that isnan is false.
bool silt_finite(vec4 v) {
    return all(notEqual(floatBitsToUint(v) << 1u >> 24u, uvec4(255u)));
}

vec4 silt_measure(int channel, int i) {
    vec4 measured = silt_identity(channel);
    if (alive(i)) {
        vec4 place = vec4(silt_vec3(position(i)), radius(i));
        vec3 v = silt_vec3(velocity(i));
        float m = mass(i);
        float kinetic = 0.5 * m * dot(v, v);
        float potential = -m * dot(world.gravity, position(i));
        bool sound = silt_finite(place) && silt_finite(vec4(v, m)) && place.w > 0.0 && m > 0.0;
        measured = channel == 0   ? vec4(1.0, m, kinetic, potential)
                   : channel == 1 ? vec4(m * v, !sound)
                   : channel == 2 ? place
                   : channel == 3 ? -place
                                  : vec4(length(v), 0.0, m, -m);
    }
#ifdef SILT_CUT_COLUMN
    if (channel == 4) {
        measured.y = SILT_CUT_COLUMN(i);
    }
#endif
    return measured;
}
#elif defined(SILT_REDUCE_SIZES)
// How many are larger than a half, a quarter and so on of a radius, and the largest that is not.
vec4 silt_measure(int channel, int i) {
    vec4 larger = vec4(greaterThan(vec4(radius(i)), intBitsToFloat(silt_args.w) * vec4(0.5, 0.25, 0.125, 0.0625)));
    return !alive(i) ? silt_identity(channel) : channel == 0 ? larger : (1.0 - larger) * radius(i);
}
#elif defined(SILT_REDUCE_SPEEDS)
// How many go further in a second than each of four octaves of their radii.
vec4 silt_measure(int channel, int i) {
    vec4 limits = radius(i) * exp2(float(silt_args.w + 4 * channel)) * vec4(1.0, 2.0, 4.0, 8.0);
    return alive(i) ? vec4(greaterThan(vec4(length(velocity(i))), limits)) : vec4(0.0);
}
#elif defined(SILT_REDUCE_QUANTITY)
// The variance is summed about one of the values, or a common offset would round it away.
vec4 silt_measure(int channel, int i) {
    float q = silt_quantity(i);
    float d = q - silt_quantity(0);
    vec4 measured = channel == 0 ? vec4(1.0, q, d, d * d) : vec4(q, -q, 0.0, 0.0);
    return alive(i) ? measured : silt_identity(channel);
}
#else
vec4 silt_measure(int channel, int i) { return silt_partial(channel * INPUTS + i); }
#endif

void silt_run(int target) {
    int element = target - silt_first;
    int channel = element / BLOCKS;
    vec4 folded = silt_identity(channel);
    for (int i = element - channel * BLOCKS; i < INPUTS; i += BLOCKS) {
        vec4 next = silt_measure(channel, i);
        folded = channel < SUMS ? folded + next : max(folded, next);
    }
    silt_result = folded;
}
