// The engine's own kernels.

#ifdef KERNEL_advance_age
// A short step added to a great age would round the same way every time, even to nothing. Dither of
// one unit in the last place makes the rounding fair.
void advance_age(int i) {
    float spacing = uintBitsToFloat(floatBitsToUint(age(i)) + 1u) - age(i);
    float dither = spacing * (random(0u, 0xa6eu) - 0.5);
    float older = age(i) + max(world.dt + dither, -0.5 * spacing); // max fixes the order of the sum
    set_age(older);
    if (lifetime(i) > 0.0 && older >= lifetime(i)) {
        remove_particle();
    }
}
#endif

// To simulate in an emitter's own space is to be moved and turned with it.
#ifdef KERNEL_follow_emitter
void follow_emitter(int i) {
    int row = silt_find_row(SILT_EMITTERS, emitter(i));
    if (row >= 0 && !silt_is_pinned(i) && silt_words(SILT_EMITTERS, row, 2).w != 0u) {
        SiltTransform transform = silt_transform_of(SILT_EMITTERS, row);
        vec travel = vec(silt_velocity_at(transform, silt_vec3(position(i)), world.dt)) * world.dt;
        set_position(slide(position(i), travel, radius(i)));
        set_velocity(velocity(i) +
                     vec(silt_arc_velocity(transform.spin, silt_vec3(velocity(i)), world.dt)) * world.dt);
    }
}
#endif

// A jet has no pipe behind it to bear its pressure. That would push the newest particles back, the next
// would be born too close to them, and the jet would burst. So, as in an inlet's buffer zone, they keep
// their speed along the flow for their first few diameters, but for what gravity and forces do to it.
#ifdef KERNEL_guide_newborn
void guide_newborn(int i) {
    int row = silt_find_row(SILT_EMITTERS, emitter(i));
    if (row < 0 || silt_is_pinned(i) || age(i) >= silt_floats(SILT_EMITTERS, row, 10).w) {
        return;
    }
    SiltTransform transform = silt_transform_of(SILT_EMITTERS, row);
    vec axis = vec(silt_rotate(transform.rotation, silt_floats(SILT_EMITTERS, row, 10).xyz));
    vec2 guide = silt_floats(SILT_EMITTERS, row, 11).xy;
    float inherit = silt_words(SILT_EMITTERS, row, 2).w != 0u ? 0.0 : silt_floats(SILT_EMITTERS, row, 4).w;
    vec x = position(i);
    vec v = velocity(i);
    vec carried = vec(silt_floats(SILT_EMITTERS, row, 6).xyz + inherit * silt_velocity_at(transform, silt_vec3(x), 0.0));
    float gained = dot(acceleration(x, v), axis) * age(i);
    float speed = dot(v - carried, axis);
    float lost = clamp(speed, guide.x + min(gained, 0.0), silt_floats(SILT_EMITTERS, row, 7).y + max(gained, 0.0)) - speed;
    if (lost != 0.0 && !sweep(x, guide.y * axis, 0.1 * radius(i)).found) { // or it would be crushed
        set_position(slide(x, lost * world.dt * axis, radius(i)));
        set_velocity(v + lost * axis);
    }
}
#endif

// Removes the new particles that overlap a collider, or are where it forbids.
#ifdef KERNEL_cull_overlaps
void cull_overlaps(int i) {
    if (i >= silt_args.x && nearest_collider(position(i), 0.9 * radius(i)).found) {
        remove_particle();
    }
}
#endif

// Holds speeds to a limit, beyond which a particle may only fall, and only so fast.
#ifdef KERNEL_limit_speed
void limit_speed(int i) {
    vec2 limits = intBitsToFloat(silt_args.zw);
    vec down = world.gravity / max(length(world.gravity), 1e-30);
    vec fall = clamp(dot(velocity(i), down), 0.0, limits.y) * down;
    vec rest = velocity(i) - fall;
    if (length(rest) > limits.x) {
        set_velocity(fall + limits.x * normalize(rest));
    }
}
#endif
