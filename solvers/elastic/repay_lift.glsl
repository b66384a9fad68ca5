// The end of a frame in which nothing drives the group. See energy_limit.c.

#ifdef KERNEL_repay_speed
void repay_speed(int i) { set_velocity(velocity(i) * sqrt(1.0 - param.repaid_share)); }
#else
vec upward() { return -world.gravity / length(world.gravity); }

// Where it is once it has gone down far enough to lose this much, for each kilogram.
vec lowered(int i, float work) {
    return slide(position(i), -work / length(world.gravity) * upward(), radius(i));
}
#endif

#ifdef KERNEL_measure_energy
void measure_energy(int i) {
    float of_speed = 0.5 * dot(velocity(i), velocity(i));
    float owed = max(lift(i), 0.0);
    float of_room = max(dot(world.gravity, lowered(i, owed) - position(i)), 0.0);
    set_energy(mass(i) * (of_speed - dot(world.gravity, position(i) - param.datum)));
    set_kinetic(mass(i) * of_speed);
    set_repayable(mass(i) * min(owed, of_speed + of_room));
}
#endif

#ifdef KERNEL_repay_lift
// Takes as much of what is owed as this part of the velocity holds. Returns the change in it.
vec brake(vec part, inout float owed) {
    float held = 0.5 * dot(part, part);
    float taken = clamp(owed, 0.0, held);
    owed -= taken;
    return (sqrt(max(1.0 - taken / max(held, 1e-30), 0.0)) - 1.0) * part;
}

// Gives back a share of the work that corrections did on it: from its upward speed, then from its
// height, then from the rest of its speed.
void repay_lift(int i) {
    float owed = param.repaid_share * repayable(i) / mass(i);
    if (owed > 0.0) {
        set_lift(lift(i) - owed);
        vec v = velocity(i);
        v += brake(max(dot(v, upward()), 0.0) * upward(), owed);
        vec x = lowered(i, owed);
        owed -= dot(world.gravity, x - position(i));
        set_position(x);
        set_velocity(v + brake(v, owed));
    }
}
#endif
