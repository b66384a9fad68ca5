// Implicit viscosity. The power that is lost is
//
//     sum_i sum_j 2 V_i V_j mu F |u_ij - w_i x d_ij|^2,
//
// which is Morris's with each particle's own spin w taken out. So it resists only deformation, and a
// thread can bend and a lump tumble. With M and K the matrices of inertia and of that sum, the step
// solves (M + dt K) change = M (what the other forces add) - dt K v. See viscosity.h for how.

// A spin is about z in 2D, where a vec holds it in x.
#if DIMENSIONS == 2
vec spin_cross(vec w, vec d) { return w.x * vec(-d.y, d.x); }
vec moment(vec d, vec f) { return vec(d.x * f.y - d.y * f.x, 0.0); }
#else
vec spin_cross(vec w, vec d) { return cross(w, d); }
vec moment(vec d, vec f) { return cross(d, f); }
#endif

// A particle's spin has the inertia of its mass at this squared distance.
#define GYRATION (2.0 / param.most_weight)

#ifdef COLLIDER_PROPERTIES
const float WALL_GRIP = 1.0; // makes up for the spin that a surface does not hold

vec2 implicit_drag(Contact wall, float slope, float mu) { return WALL_GRIP * wall_drag(wall, slope, mu, mu); }
#endif

#ifdef KERNEL_prepare_viscosity
// A stretched liquid pulls, or a thread would come apart and not thin. That is a bulk viscosity, which
// builds up over some steps to 1 / TENSION_LEAK times the shear viscosity.
const float TENSION_LEAK = 0.1;

// Where particles crowd, the viscosity is lowered so that no eigenvalue is above the planned one.
void prepare_viscosity(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float mu = viscosity_of(viscosity(i));
    float weight = 0.0;
    float expansion = 0.0;
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        weight += volume_of(radius(j)) * F(d);
        expansion += volume_of(radius(j)) * F(d) * dot(v - velocity(j), d);
    }

    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    boundary_volume(gaps_to(near), slopes);
    vec diagonal = vec(0.0);
    vec shear = vec(0.0);
    vec force = vec(0.0);
    vec wall_gradient = vec(0.0);
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            vec n = near.at[k].normal;
            vec u = v - surface_velocity(near.at[k], x);
            vec2 drag = implicit_drag(near.at[k], slopes[k], 1.0);
            diagonal += drag.y + (drag.x - drag.y) * n * n;
            shear += (drag.x - drag.y) * shear_of(n);
            force += drag_force(drag, n, u);
            weight += drag.x / 8.0;
            wall_gradient += slopes[k] * n;
            expansion += slopes[k] * dot(u, n);
        }
    }
    mu *= min(param.most_weight / max(weight, 1e-30), 1.0);
    set_solved_viscosity(mu);
    set_wall_diagonal(mu * diagonal);
    set_wall_shear(mu * shear);
    set_start_velocity(v);
    float pull = world.dt > 0.0 ? max((1.0 - TENSION_LEAK) * tension(i) + mu * expansion, 0.0) : tension(i);
    set_tension(pull);
    set_wall_force(mu * force - pull * wall_gradient);
}
#endif

#ifdef KERNEL_begin_viscosity
// In `start` it tries a step under gravity alone, only to see how fast the liquid will gather speed.
void begin_viscosity(int i) {
    vec x = position(i);
    vec v = start_velocity(i);
    vec force = wall_force(i);
    vec torque = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        float f = volume_of(radius(j)) * F(d);
        float weight = 2.0 * min(solved_viscosity(i), solved_viscosity(j)) * f;
        vec u = v - start_velocity(j);
        vec own = u - spin_cross(spin(i), d);
        force -= weight * (own + u - spin_cross(spin(j), d)) + 2.0 * min(tension(i), tension(j)) * f * d;
        torque += weight * moment(d, own);
    }
    float rate = param.viscous_step * volume_of(radius(i)) * rest_density(i) / (mass(i) * inertia_of(rest_density(i)));
    vec added = world.dt > 0.0 ? velocity(i) - v : param.viscous_step * world.gravity;
    vec r = added + rate * force;
    vec r_spin = rate * torque / GYRATION;
    vec held = v;
    if (held_by_inlet(x, held, solved_viscosity(i) / rest_density(i))) {
        rate = 0.0;
        r = held - v;
        r_spin = -spin(i);
    }
    set_residual(r);
    set_spin_residual(r_spin);
    set_direction(param.residual_gain * r);
    set_spin_direction(param.residual_gain * r_spin);
    set_change(param.residual_gain * r);
    set_spin_change(param.residual_gain * r_spin);
    set_mobility(rate);
}
#endif

#ifdef KERNEL_iterate_viscosity
void iterate_viscosity(int i) {
    vec x = position(i);
    vec p = direction(i);
    vec p_spin = spin_direction(i);
    float mu = solved_viscosity(i);
    vec force = -symmetric_times(wall_diagonal(i), wall_shear(i), p);
    vec torque = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        float weight = 2.0 * min(mu, solved_viscosity(j)) * volume_of(radius(j)) * F(d);
        vec u = p - direction(j);
        vec own = u - spin_cross(p_spin, d);
        force -= weight * (own + u - spin_cross(spin_direction(j), d));
        torque += weight * moment(d, own);
    }
    vec r = residual(i) - p + mobility(i) * force;
    vec r_spin = spin_residual(i) - p_spin + mobility(i) * torque / GYRATION;
    p = param.direction_gain * p + param.residual_gain * r;
    p_spin = param.direction_gain * p_spin + param.residual_gain * r_spin;
    set_residual(r);
    set_spin_residual(r_spin);
    set_direction(p);
    set_spin_direction(p_spin);
    set_change(change(i) + p);
    set_spin_change(spin_change(i) + p_spin);
}
#endif

#ifdef KERNEL_apply_viscosity
void apply_viscosity(int i) {
    vec x = position(i);
    vec v = start_velocity(i) + change(i);
    set_velocity(v);
    set_spin(spin(i) + spin_change(i));

    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    boundary_volume(gaps_to(near), slopes);
    for (int k = 0; k < 3; k++) {
        Contact wall = near.at[k];
        if (wall.found) {
            vec2 drag = implicit_drag(wall, slopes[k], solved_viscosity(i)) * volume_of(radius(i)) * world.dt;
            vec pull = tension(i) * slopes[k] * volume_of(radius(i)) * world.dt * wall.normal;
            press(wall, x, drag.x, pull - drag_force(drag, wall.normal, v - surface_velocity(wall, x)), vec(0.0));
        }
    }
}
#endif
