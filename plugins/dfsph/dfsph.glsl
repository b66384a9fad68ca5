// The constraint on each particle is that its neighbours do not overfill the space around it:
//
//     C_i = sum_j V_j W_ij + walls - 1 <= 0
//
// `solve_pressure` and `correct_velocity` are one iteration, of the divergence solver, which stops C from
// growing, or of the density solver, which brings it back to 0. An impulse is a pressure times the step.

const float WARM_START = 0.5; // the share of the last step's pressure that this one begins with

#ifdef KERNEL_assign_phase
// A new particle gets its phase.
void assign_phase(int i) {
    if (rest_density(i) == 0.0) {
        float m = density(i) > 0.0 ? density(i) * volume(radius(i)) : mass(i);
        set_mass(m);
        set_rest_density(m / volume(radius(i)));
    }
}
#endif

#ifdef KERNEL_compute_density
void compute_density(int i) {
    vec x = position(i);
    Surfaces near = surfaces_near(x, param.wall_depth);
    vec3 slopes;
    float rho = boundary_volume(near, slopes) + volume(radius(i)) * W(vec(0.0)); // in units of the rest density
    vec wall_gradient = vec(0.0);
    float wall_flux = 0.0;
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            wall_gradient += slopes[k] * near.at[k].normal;
            wall_flux += slopes[k] * dot(near.at[k].normal, surface_velocity(near.at[k], x));
        }
    }

    vec gradient_sum = wall_gradient;
    float squares = give(i) * dot(wall_gradient, wall_gradient);
    for_within(j, i, 0.0, param.support) {
        vec d = separation(x, position(j));
        vec gradient = volume(radius(j)) * F(d) * d;
        rho += volume(radius(j)) * W(d);
        gradient_sum += gradient;
        squares += dot(gradient, gradient) * rest_density(i) / rest_density(j);
    }
    set_alpha(rest_density(i) / max(dot(gradient_sum, gradient_sum) + squares, param.bulk_slopes));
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
    rate -= give(i) * dot(wall_slope(i), wall_slope(i)) * rise / rest_density(i);
    for_within(j, i, 0.0, param.support) {
        vec d = separation(x, position(j));
        rate -= volume(radius(j)) * F(d) * dot(v - velocity(j), d);
    }
    rate += (excess(i) < 0.0 ? 1.0 : param.correction) * excess(i) / world.dt;
    float increment = max(param.momentum * kick(i) + param.gain * alpha(i) * rate, -impulse(i)); // it never pulls
    set_kick(increment);
    set_impulse(impulse(i) + increment);
}
#endif

#ifdef KERNEL_correct_velocity
void correct_velocity(int i) {
    vec x = position(i);
    vec dp = kick(i) * wall_slope(i);
    for_within(j, i, 0.0, param.support) {
        vec d = separation(x, position(j));
        dp += volume(radius(j)) * (kick(i) + kick(j)) * F(d) * d;
    }
    set_velocity(velocity(i) + dp / rest_density(i));
}
#endif

#ifdef KERNEL_predict_velocity
float mu(int j) {
    return max(viscosity(j) > 0.0 ? viscosity(j) : param.viscosity, param.calming * param.flow * param.pitch * rest_density(j));
}

// Outside forces, viscosity and the warm start. Where no pressure parts two particles, a core repulsion does.
void predict_velocity(int i) {
    vec x = position(i);
    vec v = velocity(i);
    vec force = WARM_START * pressure(i) * wall_slope(i);
    vec core_repulsion = vec(0.0);
    for_within(j, i, 0.0, param.support) {
        vec d = separation(x, position(j));
        float shear = 4.0 * mu(i) * mu(j) / max(mu(i) + mu(j), 1e-30);
        force += volume(radius(j)) * F(d) * (WARM_START * (pressure(i) + pressure(j)) * d + shear * (velocity(j) - v));
        float core_overlap = 0.85 * (radius(i) + radius(j)) - length(d);
        if (core_overlap > 0.0) {
            vec away = length(d) > 1e-4 * param.pitch ? normalize(d) : random_direction(id(i), 0u);
            core_repulsion += core_overlap * away * rest_density(j) / (rest_density(i) + rest_density(j));
        }
    }
    set_velocity(v + (acceleration(x, v) + force / rest_density(i)) * world.dt + 0.15 * core_repulsion / world.dt);
    set_spent(impulse(i));
    set_impulse(WARM_START * pressure(i) * world.dt);
    set_kick(0.0);
}
#endif

#ifdef KERNEL_advect
// Surfaces hold the liquid back by its viscosity, and get the opposite of all that they gave it.
void advect(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float total = spent(i) + impulse(i);
    float mu_dt = (viscosity(i) > 0.0 ? viscosity(i) : param.viscosity) * world.dt;
    Surfaces near = surfaces_near(x, param.wall_depth);
    vec3 slopes;
    boundary_volume(near, slopes);
    float mass_ratio = 0.0;
    for (int k = 0; k < 3; k++) {
        Contact contact = near.at[k];
        if (contact.found) {
            float area = slopes[k] * volume(radius(i));
            vec drag = area * mu_dt * (surface_velocity(contact, x) - v) / max(contact.distance, 0.5 * param.pitch);
            v += drag / mass(i);
            mass_ratio = max(mass_ratio, 1.0 / share_against(contact, x, mass(i)) - 1.0);
            press(contact, x, 0.3 * slopes[k] * param.pitch * mass(i), -area * total * contact.normal - drag, vec(0.0));
        }
    }
    fly(x, v, vec(0.0), radius(i), mass(i), 0.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
    set_pressure(total / world.dt);
    set_give(mass_ratio);
    set_load(mix(load(i), total / world.dt, 0.05));
}
#endif
