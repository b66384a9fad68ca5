// Density, and from it pressure:
//
//     rho_i = rho0_i sum_j V_j W_ij,    p_i = c^2 (rho_i - rho0_i)
//
// Summing volumes rather than masses keeps a sharp step between phases (Solenthaler and Pajarola 2008).

const float BULK_VISCOSITY = 0.12; // over rho c times the support

void weigh_particle(int i) {
    vec x = position(i);
    vec v = velocity(i);
    Kernel own = kernel_at(vec(0.0));
    float filled = volume_of(radius(i)) * own.w;
    float near_filled = volume_of(radius(i)) * own.near_w;
    float squeezing = 0.0; // -div v
    vec gradient = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec u = v - velocity(j);
        vec d = apart(separation(x, position(j)), u);
        Kernel k = kernel_at(d);
        float volume = volume_of(radius(j));
        filled += volume * k.w;
        near_filled += volume * k.near_w;
        squeezing -= volume * k.f * dot(u, d);
#ifdef SURFACE
        gradient -= abs(rest_density(j) - rest_density(i)) < 1e-3 * rest_density(i) ? volume * k.f * d : vec(0.0);
#endif
    }

    Surfaces near = surfaces_near(x, param.wall_reach);
    float behind;
    vec3 falls;
    weigh_walls(near, x, v, behind, falls);
    filled += behind;
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            squeezing -= falls[k] * dot(v - surface_velocity(near.at[k], x), near.at[k].normal);
            gradient -= 0.5 * falls[k] * near.at[k].normal;
        }
    }

    float rest = rest_density(i);
    float stiffness = rest * param.sound * param.sound;
    set_density(rest * filled);
    set_compression(max(filled - 1.0, 0.0));
#ifdef DDR
    // At rest the near pressure pushes as hard as the other pulls. Where they part, it coheres.
    float p = stiffness * max(filled - 1.0 - param.cohesion, -2.0 * param.cohesion);
    float near_p = stiffness * param.cohesion * (near_filled + NEAR_WALL * behind);
    set_pressure(p + near_p);
    set_stress(p);
    set_thickness(near_p);
#else
    // Near a free surface the sum falls short, which is no tension. Bulk viscosity damps the sound
    // that the liquid should not have, and leaves its flow alone (Sun et al. 2023).
    float p = stiffness * (filled - 1.0);
    float damping = BULK_VISCOSITY * rest * param.sound * param.reach * squeezing;
    set_pressure(max(p, 0.0));
    // A little of the surface tension holds the outer particles to the rest.
    set_stress(max((p + damping) / (filled * filled), -0.15 * param.surface_tension / param.pitch));
    set_thickness(max(viscosity_of(i), least_viscosity(rest)));
#endif
#ifdef SURFACE
    set_inward(gradient);
#endif
}

void weigh(int i) { weigh_particle(i); }
void weigh_surface(int i) { weigh_particle(i); }
void weigh_ddr(int i) { weigh_particle(i); }
