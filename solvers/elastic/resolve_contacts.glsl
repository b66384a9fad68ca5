// The step's last round of collisions, and the removal of overlaps.

// Collisions alone hand weight down a pile one pair at a time, which cannot keep a deep one up. So
// a particle that bears a load keeps some of its push as velocity, as from a spring. The limit is a
// few times its own weight: a start full of overlaps does not explode, and without gravity, or at
// restitution 1, there is no such term.
vec support_velocity(vec moved, float inelasticity) {
    vec dv = 0.3 * moved / world.dt;
    float limit = 8.0 * inelasticity * length(world.gravity) * world.dt;
    return dv * min(1.0, limit / max(length(dv), 1e-30));
}

// A free pair's pushes leave its centre of mass where it was. At a wall or in a crowd they do not,
// and gravity's work on the difference goes into speed, as in flight: v'^2 = v^2 + 2 g . dx. A slow
// particle gives back the height that it cannot pay for, but only a little, so that overlaps
// are still removed.
void apply_gravity_work(inout vec x, inout vec v, float r, float work) {
    float kinetic = max(0.5 * dot(v, v), 1e-20);
    float applied = clamp(work, -kinetic, kinetic);
    v *= sqrt(max(1.0 + applied / kinetic, 0.0));
    float g = max(length(world.gravity), 1e-15);
    float drop = clamp((applied - work) / g, -0.05 * r, 0.05 * r);
    x = slide(x, drop / g * world.gravity, r);
}

void finish_step(int i, bool loads, out vec x, out vec v) {
    x = slide(position(i), push(i), radius(i));
    v = velocity_after_collision(i, loads);
    if (loads) {
        vec moved = x - position(i);
        float inelasticity = min(1.0, 10.0 * (1.0 - param.restitution));
        float work = (1.0 - inelasticity) * (dot(world.gravity, moved) - traded(i));
        if (work != 0.0) {
            apply_gravity_work(x, v, radius(i), work);
        }
        v += loaded(i) != 0 ? support_velocity(moved, inelasticity) : vec(0.0);
    }
}

#ifdef KERNEL_resolve
void resolve(int i) {
    vec x, v;
    finish_step(i, param.wall_zone > 0.0, x, v);
    set_position(x);
    set_velocity(v);
}
#else
void resolve_and_integrate(int i) {
    vec x, v;
    finish_step(i, false, x, v);
    fly(x, v, acceleration(x, v), radius(i), mass(i), param.restitution, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
}
#endif
