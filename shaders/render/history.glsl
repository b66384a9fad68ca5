// What a style remembers of each particle, brought up to date as a frame begins. See history.h.

#define SAMPLES (silt_args.x != 0)

#ifdef SILT_STEP_column
#define TURN intBitsToFloat(silt_args.y) // in the frame, at the full rate
#define SECONDS intBitsToFloat(silt_args.z)

void silt_run(int i) {
    uvec2 held = silt_memory(i);
    float turn = min(TURN, length(velocity(i)) / radius(i) * SECONDS);
    result = uvec2(SAMPLES ? uint(i + 1) : held.x, floatBitsToUint(mod(uintBitsToFloat(held.y) + turn, 2.0 * PI)));
}
#else
#define ELAPSED intBitsToFloat(silt_args.y) // since the last sample
#define TRAIL intBitsToFloat(silt_args.z)

// One that has no points yet is taken to have come straight from its birth.
void silt_run(int point) {
    int i = point / SILT_TRAIL_POINTS;
    int nth = point - i * SILT_TRAIL_POINTS;
    int row = int(silt_memory(i).x) - 1;
    float back = nth == 0 ? 0.0 : min(age(i), TRAIL);
    result = !alive(i)            ? vec4(0.0)
             : nth > 0 && row >= 0 ? silt_points(row * SILT_TRAIL_POINTS + nth - 1) + vec4(0.0, 0.0, 0.0, ELAPSED)
                                   : vec4(silt_vec3(position(i) - velocity(i) * back), back);
}
#endif
