// What a kernel that reads `emitters.inlets` may ask. An inlet is the first few diameters of a steady jet,
// where the liquid moves as it did in the pipe that the emitter stands for. Behind it is the end of that
// pipe, which keeps the jet from dragging in the liquid around it.
#define EMITTER_INLETS

#ifdef SILT_HAS_INLETS
bool silt_inlet_holds(int row, vec x, inout vec v) {
    vec4 guide = silt_floats(SILT_EMITTERS, row, 11); // least speed, clearance, length, most speed across
    if (guide.z <= 0.0) {
        return false;
    }
    SiltTransform transform = silt_transform_of(SILT_EMITTERS, row);
    vec3 own_velocity = silt_velocity_at(transform, silt_vec3(x), world.dt);
    vec3 place = silt_unrotate(transform.rotation, silt_vec3(x) + own_velocity * world.dt - transform.origin);
    vec3 own_axis = silt_floats(SILT_EMITTERS, row, 10).xyz;
    vec4 size = silt_floats(SILT_EMITTERS, row, 4);
    float along = dot(place, own_axis);
    vec3 offset = abs(place - along * own_axis);
    float margin = 0.1 * guide.z;
    bool is_box = silt_words(SILT_EMITTERS, row, 9).x == 3u;
    bool within = is_box ? all(lessThan(offset, 0.5 * size.xyz + margin)) : length(offset) < size.x + margin;
    vec axis = vec(silt_rotate(transform.rotation, own_axis));
    if (!within || along < -0.6 * guide.z || along > guide.z || sweep(x, guide.y * axis, 0.2 * margin).found) {
        return false;
    }
    vec pipe_velocity = silt_words(SILT_EMITTERS, row, 2).w != 0u ? vec(0.0) : vec(own_velocity); // 0 in its own space
    vec carried = vec(silt_floats(SILT_EMITTERS, row, 6)) + size.w * pipe_velocity;
    float speed = dot(v - carried, axis);
    vec across = v - carried - speed * axis;
    vec jet = clamp(speed, guide.x, silt_floats(SILT_EMITTERS, row, 7).y) * axis + across * min(guide.w / max(length(across), 1e-30), 1.0);
    v = along < -margin ? pipe_velocity : carried + jet;
    return true;
}
#endif

// Whether x is in an inlet of the group. If so, v becomes the nearest velocity that its emitter gives.
bool in_inlet(vec x, inout vec v) {
#ifdef SILT_HAS_INLETS
    for (int row = 0; world.dt > 0.0 && row < SILT_EMITTERS.y; row++) {
        if (silt_inlet_holds(row, x, v)) {
            return true;
        }
    }
#endif
    return false;
}
