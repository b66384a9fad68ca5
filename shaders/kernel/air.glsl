// For a solver that has aerodynamics of its own.

struct Air {
    vec velocity; // the sum of the winds, with their gusts, however weak their strength
    vec eddies;   // across each wind, and of up to its speed
    float drag;   // the sum of their strengths: how fast `acceleration` falls with velocity, 1/s
};

// A street of vortices, which go downstream at 0.6 of the wind's speed. Their fronts wander.
vec3 silt_eddies(vec3 wind, vec3 x, float size, float phase) {
    float speed = max(length(wind), 1e-30);
    vec3 way = wind / speed;
    vec3 side = normalize(cross(way, DIMENSIONS == 2 || abs(way.y) > 0.9 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0)) + 1e-9);
    vec3 up = cross(side, way);
    float along = (dot(x, way) - 0.6 * speed * world.time - 0.6 * phase) / size;
    vec2 across = vec2(dot(x, up), dot(x, side)) / size;
    vec2 turns = along * vec2(1.0, 0.83) + 0.35 * sin(2.0 * PI * fract(0.37 * along + 0.4 * across));
    vec2 swing = speed * sin(2.0 * PI * fract(turns));
    return swing.x * side + float(DIMENSIONS - 2) * swing.y * up;
}

Air air_at(vec x, float eddy_size) {
    Air air = Air(vec(0.0), vec(0.0), 0.0);
#ifdef SILT_HAS_FORCES
    for (int row = 0; row < SILT_FORCES.y; row++) {
        vec4 place = silt_floats(SILT_FORCES, row, 0);
        vec4 vector = silt_floats(SILT_FORCES, row, 1);
        uvec4 more = silt_words(SILT_FORCES, row, 2);
        if (more.x == SILT_WIND) {
            float share = silt_falloff(silt_vec3(x) - place.xyz, place.w);
            air.velocity += share * vec(silt_wind(vector.xyz, silt_vec3(x), more, row));
            air.eddies += share * vec(silt_eddies(vector.xyz, silt_vec3(x), eddy_size, silt_phase_of(row)));
            air.drag += share * vector.w;
        }
    }
#endif
    return air;
}
