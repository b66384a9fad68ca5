// The particles from the furthest to the nearest, by a merge sort.

#ifdef SILT_KEYS
void silt_run(int i) {
    float depth = -(camera.to_eye * vec4(silt_column0(i).xyz, 1.0)).z;
    result = uvec2(~floatBitsToUint(max(depth, 0.0)), i);
}
#else
void silt_run(int i) { result = merged(i, silt_args.x, silt_count); }
#endif
