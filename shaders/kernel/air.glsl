// For a solver that has aerodynamics of its own.

struct Air {
    vec velocity; // the sum of the winds, with their gusts, however weak their strength
    float drag;   // the sum of their strengths: how fast `acceleration` falls with velocity, 1/s
};

Air air_at(vec x) {
    Air air = Air(vec(0.0), 0.0);
#ifdef SILT_HAS_FORCES
    for (int row = 0; row < SILT_FORCES.y; row++) {
        vec4 place = silt_floats(SILT_FORCES, row, 0);
        vec4 vector = silt_floats(SILT_FORCES, row, 1);
        uvec4 more = silt_words(SILT_FORCES, row, 2);
        float share = more.x == SILT_WIND ? silt_falloff(silt_vec3(x) - place.xyz, place.w) : 0.0;
        air.velocity += share * vec(silt_wind(vector.xyz, silt_vec3(x), more.x == SILT_WIND ? more : uvec4(0u)));
        air.drag += share * vector.w;
    }
#endif
    return air;
}
