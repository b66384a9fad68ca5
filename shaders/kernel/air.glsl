// For a solver that has aerodynamics of its own, or holds a force for several steps.

vec acceleration_over(vec x, vec v, float time) { return silt_acceleration(x, v, time); }

// The sum of the winds, with their gusts, however weak their `strength`.
vec wind_at(vec x) {
    vec3 air = vec3(0.0);
#ifdef SILT_HAS_FORCES
    for (int row = 0; row < SILT_FORCES.y; row++) {
        vec4 place = silt_floats(SILT_FORCES, row, 0);
        uvec4 more = silt_words(SILT_FORCES, row, 2);
        if (more.x == SILT_WIND) {
            air += silt_falloff(silt_vec3(x) - place.xyz, place.w) * silt_wind(silt_floats(SILT_FORCES, row, 1).xyz, silt_vec3(x), more);
        }
    }
#endif
    return vec(air);
}
