// One group's side of its contacts with another, whose grid is the one bound.
//
// Overlap and approach are shared by inverse mass. A particle with n contacts brings 1/n of its mass
// to each (Tonge et al. 2012), so that momentum is kept and a crowd cannot overshoot. One that is
// pinned counts none, and so is infinitely heavy.
//
// Where the pair has a material, the approach is reversed by its restitution. Coulomb's friction then
// limits the sliding, and takes back what slid in the last step, so that nothing creeps down a slope.

void silt_run(int i) {
    vec4 place = silt_column0(i);
    float contacts = 0.0;
#ifdef SILT_APPLY
    vec4 motion = silt_column1(i);
    vec push = vec(0.0);
    vec change = vec(0.0);
#endif
    for (SiltWalk walk = silt_begin_walk(place); silt_next_span(walk);) {
        for (int j = walk.first; j < walk.end; j++) {
            vec4 other = silt_other_place(j);
            vec d = separation(vec(place), vec(other));
            float depth = place.w + other.w - length(d);
            if (depth > 0.0 && silt_is_alive(place)) {
                contacts += 1.0;
#ifdef SILT_APPLY
                // At the very same place, the first group goes up and the second down.
                vec n = length(d) > 0.0 ? normalize(d) : vec(vec3(0, silt_args.x, 0));
                vec4 other_motion = silt_other_motion(j);
                float share = 1.0 / (silt_contacts(i) +
                                     silt_other_contacts(j) * motion.w / other_motion.w);
                push += share * depth * n;
                change += share * max(dot(vec(other_motion) - vec(motion), n), 0.0) * n;
#endif
#ifdef SILT_HAS_MATERIAL
                float friction = intBitsToFloat(silt_args.y);
                float restitution = intBitsToFloat(silt_args.z);
                vec relative = vec(other_motion) - vec(motion);
                float approach = max(dot(relative, n), 0.0);
                vec sliding = relative - dot(relative, n) * n;
                float speed = max(length(sliding), 1e-20);
                change += share * (restitution * approach * n + min(friction * (1.0 + restitution) * approach / speed, 1.0) * sliding);
                push += share * min(friction * depth / speed, world.dt) * sliding;
#endif
            }
        }
    }
#ifdef SILT_APPLY
    silt_load(i);
    if (contacts > 0.0 && silt_contacts(i) > 0.0) {
        set_position(slide(vec(place), push, place.w));
        set_velocity(vec(motion) + change);
        silt_apply_walls(silt_out0);
    }
    SILT_GUARD_LOOPS
#else
    silt_result = silt_is_pinned(i) ? 0.0 : contacts;
#endif
}
