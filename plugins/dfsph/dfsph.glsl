// The constraint on each particle is that its neighbours do not overfill the space around it:
//
//     C_i = sum_j V_j W_ij + walls - 1 <= 0
//
// `solve_pressure` and `correct_velocity` are one iteration, of the divergence solver, which stops C from
// growing, or of the density solver, which brings it back to 0. An impulse is a pressure times the step.

const float BODY_COUPLING = 0.3;
const float UZAWA = 0.7;
const float WARM_START = 0.5; // the share of the last step's pressure that this one begins with

// A particle born under water swells by this many diameters in a step, up to some times the mean compression.
const float SWELLING = 0.06;
const float SWELLING_SQUEEZE = 5.0;

#ifdef KERNEL_compute_density
void compute_density(int i) {
    vec x = position(i);
    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    float rho = boundary_volume(gaps_to(near), slopes) + volume_of(radius(i)) * W(vec(0.0)); // in units of the rest density
    vec wall_gradient = vec(0.0);
    float wall_flux = 0.0;
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            wall_gradient += slopes[k] * near.at[k].normal;
            wall_flux += slopes[k] * dot(near.at[k].normal, surface_velocity(near.at[k], x));
        }
    }

    float inertia = inertia_of(rest_density(i));
    vec color_gradient = -0.5 * wall_gradient;
    vec gradient_sum = wall_gradient;
    float squares = give(i) * dot(wall_gradient, wall_gradient);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        vec gradient = volume_of(radius(j)) * F(d) * d;
        rho += volume_of(radius(j)) * W(d);
        gradient_sum += gradient;
        squares += dot(gradient, gradient) * inertia / inertia_of(rest_density(j));
        color_gradient -= same_phase(rest_density(i), rest_density(j)) ? gradient : vec(0.0);
    }
    set_inward(color_gradient);
    set_alpha(inertia / max(dot(gradient_sum, gradient_sum) + squares, param.bulk_slopes));
    set_density(rest_density(i) * rho);
    set_compression(max(rho - 1.0, 0.0));
    set_excess(min(rho - 1.0, 0.03 + 0.2 * (rho - 1.0))); // so that an overfull start eases apart
    set_wall_slope(wall_gradient);
    set_wall_rate(wall_flux);
}
#endif

#ifdef KERNEL_solve_pressure
void solve_pressure(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float rate = wall_rate(i) - dot(wall_slope(i), v); // dC/dt
    // A floating body will give way to a rise in pressure. Left out of the solve, it would rattle.
    float rise = impulse(i) - (param.correction > 0.0 ? load(i) * world.dt : 0.0);
    rate -= give(i) * dot(wall_slope(i), wall_slope(i)) * rise / inertia_of(rest_density(i));
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        rate -= volume_of(radius(j)) * F(d) * dot(v - velocity(j), d);
    }
    rate += (excess(i) < 0.0 ? 1.0 : param.correction) * excess(i) / world.dt;
    float increment = max(param.momentum * kick(i) + param.gain * alpha(i) * rate, -impulse(i)); // it never pulls
    // In a thick liquid the viscous solve must bear the load, so the pressure that it is given takes up
    // what is left to this one, as in Uzawa's method (Timmermans, Minev and van de Vosse 1996).
    if (param.implicit && param.correction > 0.0 && param.momentum == 0.0) {
        set_viscous_pressure(max(viscous_pressure(i) + UZAWA * viscosity_of(viscosity(i)) * rate, 0.0));
    }
    set_kick(increment);
    set_impulse(impulse(i) + increment);
}
#endif

#ifdef KERNEL_correct_velocity
void correct_velocity(int i) {
    vec x = position(i);
    vec dp = kick(i) * wall_slope(i);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        dp += volume_of(radius(j)) * (kick(i) + kick(j)) * F(d) * d;
    }
    set_velocity(velocity(i) + dp / inertia_of(rest_density(i)));
}
#endif

#ifdef KERNEL_predict_velocity
float calming_viscosity(int j) { return param.calming * param.flow * param.pitch * inertia_of(rest_density(j)); }

// What of the viscosity is applied here.
float mu(int j) {
    float own = viscosity_of(viscosity(j));
    return param.implicit ? max(calming_viscosity(j) - own, 0.0) : max(calming_viscosity(j), own);
}

// A little of the surface tension holds the outer particles to the rest.
float starting_pressure(int j) {
    float cohesion = excess(j) < 0.0 ? 0.15 * param.surface_tension / param.pitch : 0.0;
    float kept = param.implicit ? viscous_pressure(j) : 0.0;
    return kept + WARM_START * max(pressure(j) - kept, 0.0) - cohesion;
}

// Outside forces, viscosity, surface tension and the warm start.
void predict_velocity(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float rho0 = rest_density(i);
    float p_i = starting_pressure(i);
    vec force = vec(0.0);
    vec core_repulsion = vec(0.0);
    vec2 curvature = vec2(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec d = separation(x, position(j));
        float shear = 4.0 * mu(i) * mu(j) / max(mu(i) + mu(j), 1e-30);
        float p = p_i + starting_pressure(j) + (same_phase(rho0, rest_density(j)) ? 0.0 : PHASE_REPULSION * (pressure(i) + pressure(j)));
        force += volume_of(radius(j)) * F(d) * (p * d + shear * (velocity(j) - v));
        float core_overlap = CORE_DISTANCE * (radius(i) + radius(j)) - length(d);
        if (core_overlap > 0.0) {
            vec away = length(d) > 1e-4 * param.pitch ? normalize(d) : random_direction(uint(i), 0u);
            core_repulsion += core_overlap * away * inertia_of(rest_density(j)) / (inertia_of(rho0) + inertia_of(rest_density(j)));
        }
        if (param.surface_tension > 0.0) {
            curvature += curvature_terms(inward(i), inward(j), d, F(d));
        }
    }
    force += surface_tension_force(inward(i), curvature);

    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    boundary_volume(gaps_to(near), slopes);
    for (int k = 0; k < 3; k++) {
        Contact wall = near.at[k];
        if (wall.found) {
            vec2 drag = param.implicit ? vec2(0.0) : wall_drag(wall, slopes[k], viscosity_of(viscosity(i)), calming_viscosity(i));
            vec shear = drag_force(drag, wall.normal, v - surface_velocity(wall, x)) + runoff_force(wall, x, pressure(i), rho0);
            press(wall, x, drag.y * volume_of(radius(i)) * world.dt, -shear * volume_of(radius(i)) * world.dt, vec(0.0));
            force += p_i * slopes[k] * wall.normal + shear;
        }
    }
    set_velocity(v + (acceleration(x, v) - excess_gravity(rho0) + force / inertia_of(rho0)) * world.dt + 0.15 * core_repulsion / world.dt);
    float kept = param.implicit ? viscous_pressure(i) : 0.0;
    set_spent(impulse(i) + kept * world.dt);
    set_impulse(WARM_START * max(pressure(i) - kept, 0.0) * world.dt);
    set_kick(0.0);
}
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
    set_load(mix(load(i), total / world.dt, 0.05));
}
#endif
