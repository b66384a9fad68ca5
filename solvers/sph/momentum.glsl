// Forces, and a symplectic Euler step. Between two particles, equal and opposite:
//
//     pressure    V_i V_j (s_i + s_j) F d,                  s = p (rho0 / rho)^2
//     viscosity   V_i V_j 2 mu F (v_j - v_i),               mu their harmonic mean (Morris et al. 1997)
//     core        V_i V_j k max(r_core / |d| - 1, 0) d,     which is no part of standard SPH

const float CORE_DISTANCE = 0.85; // r_core, in diameters
const float CORE_REPULSION = 0.2; // the stiffness within that, over the liquid's

#ifdef SURFACE
// Brackbill, Kothe and Zemach 1992: a force of sigma kappa per area, spread over the outer layers. The
// curvature is fitted to how the normal turns along the surface, which is exact for a sphere.
void fit_curvature(inout vec2 fit, int i, int j, vec d, float f) {
    if (dot(inward(i), inward(j)) > 0.0) {
        vec n = normalize(inward(i));
        float weight = f * dot(inward(j), inward(j));
        fit += weight * vec2(dot(normalize(inward(j)) - n, d), dot(d, d) - dot(d, n) * dot(d, n));
    }
}

// The gradient is felt only on the liquid's side, where it adds up to a half.
vec surface_tension_force(int i, vec2 fit) {
    float curvature = clamp(float(DIMENSIONS - 1) * fit.x / max(fit.y, 1e-30), -1.0 / param.pitch, 1.0 / param.pitch);
    float on_surface = smoothstep(0.02, 0.05, length(inward(i)) * param.pitch);
    return 2.0 * param.surface_tension * curvature * on_surface * inward(i);
}
#endif

// Pressure, and the shear that makes a surface not slip. Returns a force per volume.
vec boundary_force(int i, vec x, vec v, float s_i) {
    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    boundary_volume(near, x, v, slopes);
    vec total = vec(0.0);
    for (int k = 0; k < 3; k++) {
        Contact contact = near.at[k];
        if (contact.found) {
            float gap = max(contact.distance, 0.5 * param.pitch);
            vec force = slopes[k] * (s_i * contact.normal + viscosity_of(i) * (surface_velocity(contact, x) - v) / gap);
            press(contact, x, 0.3 * slopes[k] * param.pitch * mass(i), -force * volume_of(radius(i)) * world.dt, vec(0.0));
            total += force;
        }
    }
    return total;
}

// One that is smaller than its mass says grows back, unless it is being squeezed.
float grown_radius(int i, float r) {
    float full = radius_of(mass(i) / rest_density(i));
    bool room = compression(i) < param.compressibility;
    return r < 0.9999 * full && room ? min(r + 0.004 * param.sound * world.dt, full) : r;
}

void advance_particle(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float s_i = stress(i);
    float mu_i = effective_viscosity(i);
    float near_p_i = near_pressure(i);
    float core_stiffness = CORE_REPULSION * param.lightest * param.sound * param.sound / (volume_of(0.5 * param.pitch) * param.pitch * param.pitch);
    vec force = vec(0.0); // per volume
    vec2 fit = vec2(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec u = v - velocity(j);
        vec d = predicted_offset(separation(x, position(j)), u);
        Kernel k = kernel_at(d);
        float repulsion = (s_i + stress(j)) * k.f;
#ifdef DDR
        repulsion += (near_p_i + near_pressure(j)) * k.near_f;
        float mu = 0.5 * max(viscosity_of(i) + viscosity_of(j), 2.0 * artificial_viscosity(param.density));
#else
        // Where there is no pressure to keep them apart, particles would bunch into a crust.
        repulsion += core_stiffness * max(CORE_DISTANCE * (radius(i) + radius(j)) * inversesqrt(dot(d, d) + 1e-4 * param.pitch * param.pitch) - 1.0, 0.0);
        float mu = 2.0 * mu_i * effective_viscosity(j) / max(mu_i + effective_viscosity(j), 1e-30);
#endif
        force += volume_of(radius(j)) * (repulsion * d - 2.0 * mu * k.f * u);
#ifdef SURFACE
        fit_curvature(fit, i, j, d, k.f);
#endif
    }
#ifdef SURFACE
    force += surface_tension_force(i, fit);
#endif
#ifdef DDR
    s_i += near_p_i * NEAR_WALL * (param.near_fall_scale / (3.0 * param.near_scale)) / (param.fall_scale / (2.0 * param.value_scale));
#endif

    float r = radius(i);
    if (param.fresh && compression(i) > 5.0 * param.compressibility) {
        // A start that is too dense would burst. It shrinks to fit, and a nudge parts any twins.
        set_radius(r * radius_of(1.0 / (1.0 + compression(i))) / 0.55);
        set_position(slide(x, 0.05 * r * random_direction(id(i), 0u), r));
        return;
    }
    force += boundary_force(i, x, v, s_i);
    v += (acceleration(x, v) + force * volume_of(r) / mass(i)) * world.dt;
    fly(x, v, vec(0.0), r, mass(i), 0.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
    set_radius(grown_radius(i, r));
}

void advance(int i) { advance_particle(i); }
void advance_surface(int i) { advance_particle(i); }
void advance_ddr(int i) { advance_particle(i); }
