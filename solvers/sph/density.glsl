// Density, and from it pressure:
//
//     rho_i = rho0_i sum_j V_j W_ij,    p_i = c^2 (rho_i - rho0_i)
//
// Summing volumes rather than masses keeps a sharp step between phases (Solenthaler and Pajarola 2008).

const float BULK_VISCOSITY = 0.12; // over rho c times the support

void density_and_pressure(int i) {
    vec x = position(i);
    vec v = velocity(i);
    Kernel self = kernel_at(vec(0.0));
    float rho = volume_of(radius(i)) * self.w; // in units of rho0
    float near_rho = volume_of(radius(i)) * self.near_w;
    float compression_rate = 0.0; // -div v
    vec color_gradient = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec u = v - velocity(j);
        vec d = predicted_offset(separation(x, position(j)), u);
        Kernel k = kernel_at(d);
        float volume = volume_of(radius(j));
        rho += volume * k.w;
        near_rho += volume * k.near_w;
        compression_rate -= volume * k.f * dot(u, d);
#ifdef SURFACE
        color_gradient -= abs(rest_density(j) - rest_density(i)) < 1e-3 * rest_density(i) ? volume * k.f * d : vec(0.0);
#endif
    }

    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    float boundary = boundary_volume(near, x, v, slopes);
    rho += boundary;
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            compression_rate -= slopes[k] * dot(v - surface_velocity(near.at[k], x), near.at[k].normal);
            color_gradient -= 0.5 * slopes[k] * near.at[k].normal;
        }
    }

    float rho0 = rest_density(i);
    float bulk_modulus = rho0 * param.sound * param.sound;
    set_density(rho0 * rho);
    set_compression(max(rho - 1.0, 0.0));
#ifdef DDR
    // At rest the near pressure pushes as hard as the other pulls. Where they part, it coheres.
    float p = bulk_modulus * max(rho - 1.0 - param.cohesion, -2.0 * param.cohesion);
    float near_p = bulk_modulus * param.cohesion * (near_rho + NEAR_WALL * boundary);
    set_pressure(p + near_p);
    set_stress(p);
    set_near_pressure(near_p);
#else
    // Near a free surface the sum falls short, which must not count as a tension. Bulk viscosity damps
    // the sound that the liquid should not have, and leaves its flow alone (Sun et al. 2023).
    float p = bulk_modulus * (rho - 1.0);
    float damping = BULK_VISCOSITY * rho0 * param.sound * param.reach * compression_rate;
    set_pressure(max(p, 0.0));
    // A little of the surface tension holds the outer particles to the rest.
    set_stress(max((p + damping) / (rho * rho), -0.15 * param.surface_tension / param.pitch));
    set_effective_viscosity(max(viscosity_of(i), artificial_viscosity(rho0)));
#endif
#ifdef SURFACE
    set_inward(color_gradient);
#endif
}

void compute_density(int i) { density_and_pressure(i); }
void compute_density_surface(int i) { density_and_pressure(i); }
void compute_density_ddr(int i) { density_and_pressure(i); }
