// Trial impulses, for a solver that finds its forces on dynamic bodies by iteration. They move nothing.
// The engine sums them for each body, so that a later kernel can ask how the body would answer.

#ifdef SILT_WRITES_TRIAL
// An element has one, so a later call replaces an earlier.
void set_trial_impulse(Contact met, vec x, vec impulse) {
#ifdef SILT_HAS_COLLIDERS
    if (properties_of(met).density > 0.0) {
        vec3 arm = silt_vec3(x - properties_of(met).position);
        silt_tried0 = vec4(silt_vec3(impulse), float(met.silt_row + 1));
        silt_tried1 = vec4(cross(arm, silt_vec3(impulse)), 0.0);
    }
#endif
}
#endif

// The change in a body's velocity at x that the last trial's impulses would make.
#ifdef SILT_READS_TRIAL
vec trial_velocity(Contact met, vec x) {
#ifdef SILT_HAS_COLLIDERS
    Properties body = properties_of(met);
    if (body.density > 0.0) {
        vec4 rotation = silt_floats(SILT_COLLIDERS, met.silt_row, 1);
        vec4 shared_out = silt_floats(SILT_COLLIDERS, met.silt_row, 6); // among the particles that touch it
        vec4 inverse_mass = shared_out * (silt_floats(SILT_COLLIDERS, met.silt_row, 3).w / shared_out.w);
        vec3 spin = silt_rotate(rotation, inverse_mass.xyz * silt_unrotate(rotation, silt_trial(2 * met.silt_row + 1).xyz));
        return vec(inverse_mass.w * silt_trial(2 * met.silt_row).xyz + cross(spin, silt_vec3(x - body.position)));
    }
#endif
    return vec(0.0);
}
#endif
