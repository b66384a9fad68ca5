// Carries one pin's particles through the step with its collider, or lets them go.

void move_pinned(int i) {
    if (pinned(i) != param.mark) {
        return;
    }
    if (param.lets_go) {
        set_pinned(0);
        return;
    }
    vec3 arm = silt_vec3(separation(position(i), param.origin));
    vec v = param.drift + arm.x * param.turn_x + arm.y * param.turn_y + arm.z * param.turn_z;
#ifdef SILT_HAS_DEFORMING
    vec x = position(i);
    ride(uint(param.carrier), x, v);
#endif
    set_position(position(i) + v * world.dt);
    set_velocity(v);
}
