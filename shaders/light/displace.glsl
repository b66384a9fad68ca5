// Where each particle is, a moment before or after now. None goes back past its birth.

void silt_run(int i) {
    float seconds = intBitsToFloat(silt_args.x);
#ifdef SILT_AGES
    if (lifetime(i) > 0.0 || emitter(i) != 0u) {
        seconds = max(seconds, -age(i));
    }
#endif
    result = silt_column0(i) + vec4(silt_vec3(velocity(i)) * seconds, 0.0);
}
