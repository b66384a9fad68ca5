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

// Returns the work that its corrections did on it, for each kilogram.
float finish_round(int i, bool loads, bool supports, out vec x, out vec v) {
    x = slide(position(i), push(i), radius(i));
    v = velocity_after_collision(i, loads);
    vec collided = v;
    if (loads) {
        vec moved = x - position(i);
        float inelasticity = min(1.0, 10.0 * (1.0 - param.restitution));
        float work = (1.0 - inelasticity) * (dot(world.gravity, moved) - traded(i));
        if (work != 0.0) {
            apply_gravity_work(x, v, radius(i), work);
        }
        v += supports && loaded(i) != 0 ? support_velocity(moved, inelasticity) : vec(0.0);
    }
    return 0.5 * dot(v - collided, v + collided) - dot(world.gravity, x - position(i));
}

#ifndef KERNEL_resolve_and_integrate
void resolve_round(int i, bool supports) {
    vec x, v;
    float work = finish_round(i, param.loaded, supports, x, v);
    set_position(x);
    set_velocity(v);
    set_lift(param.first_round ? work : lift(i) + work);
}

void resolve(int i) { resolve_round(i, true); }
// A further round, in which no time passes and so no weight is borne.
void relax(int i) { resolve_round(i, false); }
#else
void resolve_and_integrate(int i) {
    vec x, v;
    finish_round(i, param.loaded, false, x, v);
    fly(x, v, acceleration(x, v), radius(i), mass(i), param.restitution, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
}
#endif
