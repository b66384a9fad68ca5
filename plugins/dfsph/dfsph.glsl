// The constraint on each particle is that its neighbours do not overfill the space around it:
//
//     C_i = sum_j V_j W_ij + walls - 1 <= 0
//
// `solve` and `push` are one iteration, of the solver that stops C from growing or of the one that brings
// it back to 0. They work with impulses, which are pressures times the step.

const float WARM_START = 0.5; // the share of the last step's pressure that this one begins with

#ifdef KERNEL_join
// A new particle gets its phase.
void join(int i) {
    if (rest_density(i) == 0.0) {
        float m = density(i) > 0.0 ? density(i) * volume(radius(i)) : mass(i);
        set_mass(m);
        set_rest_density(m / volume(radius(i)));
    }
}
#endif

#ifdef KERNEL_survey
void survey(int i) {
    vec x = position(i);
    Surfaces near = surfaces_near(x, param.wall_depth);
    vec3 slopes;
    float filled = hidden_by(near, slopes) + volume(radius(i)) * W(vec(0.0));
    vec wall = vec(0.0);
    float moving = 0.0;
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            wall += slopes[k] * near.at[k].normal;
            moving += slopes[k] * dot(near.at[k].normal, surface_velocity(near.at[k], x));
        }
    }

    vec sum = wall;
    float squares = give(i) * dot(wall, wall);
    for_within(j, i, 0.0, param.support) {
        vec d = separation(x, position(j));
        vec gradient = volume(radius(j)) * F(d) * d;
        filled += volume(radius(j)) * W(d);
        sum += gradient;
        squares += dot(gradient, gradient) * rest_density(i) / rest_density(j);
    }
    set_alpha(rest_density(i) / max(dot(sum, sum) + squares, param.bulk_slopes));
    set_density(rest_density(i) * filled);
    set_compression(max(filled - 1.0, 0.0));
    set_excess(min(filled - 1.0, 0.03 + 0.2 * (filled - 1.0))); // so that an overfull start eases apart
    set_wall_slope(wall);
    set_wall_rate(moving);
}
#endif

#ifdef KERNEL_solve
void solve(int i) {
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
    float more = max(param.momentum * kick(i) + param.gain * alpha(i) * rate, -impulse(i)); // it never pulls
    set_kick(more);
    set_impulse(impulse(i) + more);
}
#endif

#ifdef KERNEL_push
void push(int i) {
    vec x = position(i);
    vec change = kick(i) * wall_slope(i);
    for_within(j, i, 0.0, param.support) {
        vec d = separation(x, position(j));
        change += volume(radius(j)) * (kick(i) + kick(j)) * F(d) * d;
    }
    set_velocity(velocity(i) + change / rest_density(i));
}
#endif

#ifdef KERNEL_predict
float mu(int j) {
    return max(viscosity(j) > 0.0 ? viscosity(j) : param.viscosity, param.calming * param.flow * param.pitch * rest_density(j));
}

// Outside forces, viscosity and the warm start. Where no pressure parts two particles, a nudge does.
void predict(int i) {
    vec x = position(i);
    vec v = velocity(i);
    vec force = WARM_START * pressure(i) * wall_slope(i);
    vec nudge = vec(0.0);
    for_within(j, i, 0.0, param.support) {
        vec d = separation(x, position(j));
        float shear = 4.0 * mu(i) * mu(j) / max(mu(i) + mu(j), 1e-30);
        force += volume(radius(j)) * F(d) * (WARM_START * (pressure(i) + pressure(j)) * d + shear * (velocity(j) - v));
        float too_near = 0.85 * (radius(i) + radius(j)) - length(d);
        if (too_near > 0.0) {
            vec away = length(d) > 1e-4 * param.pitch ? normalize(d) : random_direction(id(i), 0u);
            nudge += too_near * away * rest_density(j) / (rest_density(i) + rest_density(j));
        }
    }
    set_velocity(v + (acceleration(x, v) + force / rest_density(i)) * world.dt + 0.15 * nudge / world.dt);
    set_spent(impulse(i));
    set_impulse(WARM_START * pressure(i) * world.dt);
    set_kick(0.0);
}
#endif

#ifdef KERNEL_move
// Surfaces hold the liquid back by its viscosity, and get the opposite of all that they gave it.
void move(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float total = spent(i) + impulse(i);
    float grip = (viscosity(i) > 0.0 ? viscosity(i) : param.viscosity) * world.dt;
    Surfaces near = surfaces_near(x, param.wall_depth);
    vec3 slopes;
    hidden_by(near, slopes);
    float most_give = 0.0;
    for (int k = 0; k < 3; k++) {
        Contact met = near.at[k];
        if (met.found) {
            float area = slopes[k] * volume(radius(i));
            vec drag = area * grip * (surface_velocity(met, x) - v) / max(met.distance, 0.5 * param.pitch);
            v += drag / mass(i);
            most_give = max(most_give, 1.0 / share_against(met, x, mass(i)) - 1.0);
            press(met, x, 0.3 * slopes[k] * param.pitch * mass(i), -area * total * met.normal - drag, vec(0.0));
        }
    }
    fly(x, v, vec(0.0), radius(i), mass(i), 0.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
    set_pressure(total / world.dt);
    set_give(most_give);
    set_load(mix(load(i), total / world.dt, 0.05));
}
#endif
