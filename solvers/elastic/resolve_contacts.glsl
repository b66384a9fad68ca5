// A round of collisions, and the removal of overlaps that ends a step.

#if defined(KERNEL_gather_spokes) || defined(KERNEL_resolve_with_hubs) || defined(KERNEL_resolve_and_integrate_with_hubs)
#define HUBS
#endif

struct Collision {
    vec n_i, n_j; // the normal, unless one is pinned
    float change; // (1 + e) times the approach, -(v_i . n_i - v_j . n_j)
};

// The pair already overlaps, so n is taken from when it touched, t ago: |d - u t| = r_i + r_j.
//
// A crowd that is being crushed would lose all its relative motion, and with it the pressure that
// resists. So, as in Luding and McNamara 1998, collisions inside one lose nothing.
Collision collision(int i, int j, bool loads) {
    vec d = separation(position(i), position(j));
    vec u = velocity(i) - velocity(j);
    float radii = radius(i) + radius(j);
    float penetration = max(radii * radii - dot(d, d), 0.0);
    float closing = -dot(d, u);
    float t = penetration / max(closing + sqrt(closing * closing + dot(u, u) * penetration), 1e-30);
    vec n = d - u * min(t, world.dt);

    bool crushed = contacts(i) + contacts(j) >= 6 && length(d) < 0.95 * radii;
    float e = crushed ? 1.0 : param.restitution;
    float share_i = mass(j) / (mass(i) + mass(j));
    float share_j = mass(i) / (mass(i) + mass(j));
    vec n_i = n;
    vec n_j = n;
    if (loads) {
        vec overlap = d * (radii / length(d) - 1.0);
        n_i = free_normal(n, blocked(position(i), radius(i), share_i * overlap));
        n_j = free_normal(n, blocked(position(j), radius(j), -share_j * overlap));
    }
    float approach = max(-dot(u, n_i) - dot(velocity(j), n_i - n_j), 0.0);
    return Collision(n_i, n_j, (1.0 + e) * approach);
}

// dv = change / (n_i^2 / m_i + n_j^2 / m_j) n_i / m_i. A wall does no work, so e = 1 keeps energy even if one is pinned.
vec pair_kick(int i, int j, bool loads) {
    Collision met = collision(i, j, loads);
    float share_i = mass(j) / (mass(i) + mass(j));
    float share_j = mass(i) / (mass(i) + mass(j));
    float inverse_mass = share_i * dot(met.n_i, met.n_i) + share_j * dot(met.n_j, met.n_j);
    return inverse_mass > 0.0 ? share_i * met.change / inverse_mass * met.n_i : vec(0.0);
}

#ifdef HUBS
bool dwarfs(int hub, int spoke) { return radius(hub) > param.hub_ratio * radius(spoke); }

// If the hub's velocity changes by dV, a spoke's changes by (change + dV . n_j) n_i / n_i^2. This gives that n_i^2, which
// is not let fall to 0 for one that is pinned.
float mobility(Collision met) { return max(dot(met.n_i, met.n_i), 1e-4 * dot(met.n_j, met.n_j) + 1e-30); }
#endif

#ifdef KERNEL_gather_spokes
// Momentum is kept if (M I + sum of w n_j n_j^T) dV = -sum of w change n_j, where w = m / n_i^2.
void gather_spokes(int i) {
    mat3 inertia = mat3(1.0);
    vec3 momentum = vec3(0.0);
    int count = 0;
    if (contacts(i) >= 2 && partner(i) >= 0 && dwarfs(i, partner(i))) {
        for_within(j, i, 1.0, 0.0) {
            if (partner(j) == i && dwarfs(i, j)) {
                Collision met = collision(j, i, param.loaded);
                vec3 n = vec3(met.n_j.xy, DIMENSIONS == 3 ? met.n_j[DIMENSIONS - 1] : 0.0);
                float weight = met.change > 0.0 ? mass(j) / mass(i) / mobility(met) : 0.0;
                inertia += outerProduct(weight * n, n);
                momentum -= weight * met.change * n;
                count++;
            }
        }
    }
    set_recoil(vec(inverse(inertia) * momentum));
    set_spokes(count);
}
#else
vec velocity_after_collision(int i, bool loads) {
    int j = partner(i);
    if (j < 0) {
        return velocity(i);
    }
#ifdef HUBS
    if (dwarfs(i, j) && spokes(i) >= 2) {
        return velocity(i) + recoil(i);
    }
    if (dwarfs(j, i) && spokes(j) >= 2) {
        Collision met = collision(i, j, loads);
        return velocity(i) + (met.change > 0.0 ? (met.change + dot(recoil(j), met.n_j)) / mobility(met) : 0.0) * met.n_i;
    }
#endif
    return partner(j) == i ? velocity(i) + pair_kick(i, j, loads) : velocity(i);
}
#endif

#if defined(KERNEL_collide_pairs)
// An extra round of collisions, at the same positions.
void collide_pairs(int i) { set_velocity(velocity_after_collision(i, param.loaded)); }
#elif !defined(KERNEL_gather_spokes)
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

#if !defined(KERNEL_resolve_and_integrate) && !defined(KERNEL_resolve_and_integrate_with_hubs)
void resolve_round(int i, bool supports) {
    vec x, v;
    float work = finish_round(i, param.loaded, supports, x, v);
    set_position(x);
    set_velocity(v);
    set_lift(param.first_round ? work : lift(i) + work);
}

void resolve(int i) { resolve_round(i, true); }
void resolve_with_hubs(int i) { resolve_round(i, true); }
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

void resolve_and_integrate_with_hubs(int i) { resolve_and_integrate(i); }
#endif
#endif
