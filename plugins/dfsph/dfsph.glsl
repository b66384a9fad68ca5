// The constraint on each particle is that its neighbours do not overfill the space around it:
//
//     C_i = sum_j V_j W_ij + walls - 1 <= 0
//
// `solve_pressure` and `correct_velocity` are one iteration of the density solver, which brings C back to 0.
// The divergence solver, which stops it from growing, has one iteration, and that takes no pass of its own:
// `compute_density` finds its pressure, and `predict_velocity` applies it. An impulse is a pressure times
// the step.

const float BODY_COUPLING = 0.3;
const float CORE_REPULSION = 0.15; // the share of an overlap of cores that a step undoes
const float UZAWA = 0.7;

// A particle born under water swells by this many diameters in a step, up to some times the mean compression.
const float SWELLING = 0.06;
const float SWELLING_SQUEEZE = 5.0;

#if defined(KERNEL_compute_density_plain) || defined(KERNEL_predict_velocity_plain)
#define PLAIN
#endif

float calming_viscosity(float rho0) { return param.calming * param.flow * param.pitch * inertia_of(rho0); }

#if defined(KERNEL_compute_density) || defined(KERNEL_compute_density_plain)
// What surfaces add to the density, to its gradient and to its rate. They also drag the particle.
float meet_surfaces(int i, out vec gradient, out float flux) {
    vec x = position(i);
    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    float volume = boundary_volume(gaps_to(near), slopes);
    float volume_dt = volume_of(radius(i)) * world.dt;
    vec traction = gradient = vec(0.0);
    flux = 0.0;
    for (int k = 0; k < 3; k++) {
        Contact wall = near.at[k];
        if (wall.found) {
            vec wall_velocity = surface_velocity(wall, x);
            gradient += slopes[k] * wall.normal;
            flux += slopes[k] * dot(wall.normal, wall_velocity);
            vec2 drag = param.implicit ? vec2(0.0) : wall_drag(wall, slopes[k], viscosity_of(viscosity(i)), calming_viscosity(rest_density(i)));
            vec shear = drag_force(drag, wall.normal, velocity(i) - wall_velocity) + runoff_force(wall, x, pressure(i), rest_density(i));
            press(wall, x, drag.y * volume_dt, -shear * volume_dt, vec(0.0));
            traction += shear;
        }
    }
    set_wall_traction(traction);
    return volume;
}

void density_and_divergence(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float rho0 = rest_density(i);
    float inertia = inertia_of(rho0);
    float rho = volume_of(radius(i)) * W(0.0); // in units of the rest density
    float rate = 0.0;                          // dC/dt
    float squares = 0.0;
    vec gradient_sum = vec(0.0);
    vec color_gradient = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        float r = length(d);
        vec gradient = volume_of(radius(j)) * F(r) * d;
        rho += volume_of(radius(j)) * W(r);
        rate -= dot(v - velocity(j), gradient);
        gradient_sum += gradient;
#ifdef PLAIN
        squares += dot(gradient, gradient);
#else
        squares += dot(gradient, gradient) * inertia / inertia_of(rest_density(j));
        color_gradient -= same_phase(rho0, rest_density(j)) ? gradient : vec(0.0);
#endif
    }
    vec wall_gradient;
    float wall_flux;
    rho += meet_surfaces(i, wall_gradient, wall_flux);
    gradient_sum += wall_gradient;
    rate += wall_flux - dot(wall_gradient, v);
    set_density(rho0 * rho);
    set_compression(max(rho - 1.0, 0.0));
    set_wall_slope(wall_gradient);

    // A floating body will give way to a rise in pressure. Left out of the solve, it would rattle.
    float body_squares = give(i) * dot(wall_gradient, wall_gradient);
    float factor = inertia / max(dot(gradient_sum, gradient_sum) + squares + body_squares, param.bulk_slopes);
    float per_step = world.dt > 0.0 ? 1.0 / world.dt : 0.0;
    float room = max(1.0 - rho, 0.0) * per_step;
    float excess = max(min(rho - 1.0, 0.03 + 0.2 * (rho - 1.0)), 0.0) * per_step; // so that an overfull start eases apart
    set_alpha(factor);
    set_yield(body_squares / inertia);
    set_source(wall_flux + param.correction * excess - room + body_squares / inertia * load(i) * world.dt);

    // In a thin liquid it corrects the density too, which is stiffness for nothing.
    float first_kick = max(param.gain * factor * (rate - room + (param.implicit ? 0.0 : param.correction * excess)), 0.0);
#ifdef PLAIN
    float kept = 0.0;
    float cohesion = 0.0;
#else
    float kept = param.implicit ? viscous_pressure(i) : 0.0;
    // A little of the surface tension holds the outer particles to the rest.
    float cohesion = rho < 1.0 ? 0.15 * param.surface_tension / param.pitch : 0.0;
    float mu = viscosity_of(viscosity(i));
    set_explicit_viscosity(param.implicit ? max(calming_viscosity(rho0) - mu, 0.0) : max(calming_viscosity(rho0), mu));
    set_inward(color_gradient - 0.5 * wall_gradient);
#endif
    float warm = param.warm_start * max(pressure(i) - kept, 0.0);
    set_kick(first_kick);
    set_impulse(warm * world.dt);
    set_spent(first_kick + kept * world.dt);
    // A thick liquid gets the kick from `correct_velocity`, before its viscosity is measured.
    set_first_pressure(kept + warm - cohesion + (param.implicit ? 0.0 : first_kick * per_step));
}

void compute_density(int i) { density_and_divergence(i); }
void compute_density_plain(int i) { density_and_divergence(i); }
#endif

#if defined(KERNEL_solve_pressure) || defined(KERNEL_solve_viscous_pressure)
// Returns the rate of compression that was still to be removed.
float relax_pressure(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float rate = 0.0;
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        rate -= volume_of(radius(j)) * F(d) * dot(v - velocity(j), d);
    }
    rate += source(i) - dot(wall_slope(i), v) - yield(i) * impulse(i);
    float increment = max(param.momentum * kick(i) + param.gain * alpha(i) * rate, -impulse(i)); // it never pulls
    set_kick(increment);
    set_impulse(impulse(i) + increment);
    return rate;
}

void solve_pressure(int i) { relax_pressure(i); }
#endif

#ifdef KERNEL_solve_viscous_pressure
// In a thick liquid the viscous solve must bear the load, so the pressure that it is given takes up what is
// left to the first iteration, as in Uzawa's method (Timmermans, Minev and van de Vosse 1996).
void solve_viscous_pressure(int i) {
    set_viscous_pressure(max(viscous_pressure(i) + UZAWA * viscosity_of(viscosity(i)) * relax_pressure(i), 0.0));
}
#endif

#ifdef KERNEL_correct_velocity
void correct_velocity(int i) {
    vec x = position(i);
    float kick_i = kick(i);
    vec dp = kick_i * wall_slope(i);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        dp += volume_of(radius(j)) * (kick_i + kick(j)) * F(d) * d;
    }
    set_velocity(velocity(i) + dp / inertia_of(rest_density(i)));
}
#endif

#if defined(KERNEL_predict_velocity) || defined(KERNEL_predict_velocity_plain)
// Outside forces, viscosity, surface tension and the first pressure.
void apply_forces(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float rho0 = rest_density(i);
    float p_i = first_pressure(i);
    float core_i = CORE_DISTANCE * radius(i);
    float core_stiffness = param.core_share * CORE_REPULSION * inertia_of(rho0) / (world.dt * world.dt);
#ifdef PLAIN
    float shear = 2.0 * max(calming_viscosity(param.lightest), param.thickest);
    float share = 0.5;
#else
    float mu_i = explicit_viscosity(i);
#endif
    vec force = vec(0.0); // per volume
    float nearest = param.reach;
    vec2 curvature = vec2(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        float inverse_r = inversesqrt(dot(d, d) + 1e-8 * param.pitch * param.pitch);
        float r = dot(d, d) * inverse_r;
        float p = p_i + first_pressure(j);
#ifndef PLAIN
        float shear = 4.0 * mu_i * explicit_viscosity(j) / max(mu_i + explicit_viscosity(j), 1e-30);
        float share = inertia_of(rest_density(j)) / (inertia_of(rho0) + inertia_of(rest_density(j)));
        if (!same_phase(rho0, rest_density(j))) {
            p += PHASE_REPULSION * (pressure(i) + pressure(j));
        }
        if (param.surface_tension > 0.0) {
            curvature += curvature_terms(inward(i), inward(j), d, F(r));
        }
#endif
        float weight = volume_of(radius(j)) * F(r);
        float core = share * core_stiffness * max((core_i + CORE_DISTANCE * radius(j)) * inverse_r - 1.0, 0.0);
        force += (weight * p + core) * d;
        force += weight * shear * (velocity(j) - v);
        nearest = min(nearest, r);
    }
    if (nearest < 1e-4 * param.pitch) { // twins have no direction to part in
        force += core_stiffness * core_i * random_direction(uint(i), 0u);
    }
#ifndef PLAIN
    force += surface_tension_force(inward(i), curvature);
#endif
    force += p_i * wall_slope(i) + wall_traction(i);
    set_velocity(v + (acceleration(x, v) - excess_gravity(rho0) + force / inertia_of(rho0)) * world.dt);
}

void predict_velocity(int i) { apply_forces(i); }
void predict_velocity_plain(int i) { apply_forces(i); }
#endif

#ifdef KERNEL_advect
// Surfaces get the opposite of the pressure that they gave the liquid.
void advect(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float total = spent(i) + impulse(i);
    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    boundary_volume(gaps_to(near), slopes);
    float mass_ratio = 0.0;
    float drained = 0.0;
    for (int k = 0; k < 3; k++) {
        Contact wall = near.at[k];
        if (wall.found) {
            float volume_dt = volume_of(radius(i)) * world.dt;
            Reaction on = reaction_of(wall, x, slopes[k], total / world.dt, rest_density(i), viscosity_of(viscosity(i)));
            float coupling = BODY_COUPLING * slopes[k] * param.pitch * mass(i) + on.damping * volume_dt;
            mass_ratio = max(mass_ratio, 1.0 / share_against(wall, x, mass(i)) - 1.0);
            press(wall, x, coupling, on.force * volume_dt, vec(0.0));
            press(wall, on.lift_point, 0.0, on.lift * volume_dt, vec(0.0));
            v += outflow_gain(on, v);
            drained = max(drained, on.drained);
        }
    }
    held_by_inlet(x, v, viscosity_of(viscosity(i)) / rest_density(i));
    fly(x, v, vec(0.0), contact_radius(radius(i), drained), mass(i), 0.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
    set_radius(grown_radius(radius(i), mass(i), rest_density(i), compression(i) / SWELLING_SQUEEZE, SWELLING * param.pitch / world.dt));
    set_pressure(total / world.dt);
    set_give(mass_ratio);
    set_last_compression(compression(i));
    set_load(mix(load(i), total / world.dt, 0.05));
}
#endif
