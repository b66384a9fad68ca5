// Forces, and a symplectic Euler step. Between two particles, equal and opposite:
//
//     pressure    V_i V_j (s_i + s_j) F d,                  s = p (rho0 / rho)^2
//     viscosity   V_i V_j 2 mu F (v_j - v_i),               mu their harmonic mean (Morris et al. 1997)

const float CLOSEST = 0.85; // diameters
const float ELBOW = 0.2;    // the stiffness within that, beside that of the liquid

#ifdef SURFACE
// Brackbill, Kothe and Zemach 1992: a force of sigma kappa per area, spread over the outer layers. The
// curvature is fitted to how the normal turns along the surface, which is exact for a sphere.
void fit_bend(inout vec2 bend, int i, int j, vec d, float f) {
    if (dot(inward(i), inward(j)) > 0.0) {
        vec n = normalize(inward(i));
        float weight = f * dot(inward(j), inward(j));
        bend += weight * vec2(dot(normalize(inward(j)) - n, d), dot(d, d) - dot(d, n) * dot(d, n));
    }
}

// The gradient is felt only on the liquid's side, where it adds up to a half.
vec tension(int i, vec2 bend) {
    float curvature = clamp(float(DIMENSIONS - 1) * bend.x / max(bend.y, 1e-30), -1.0 / param.pitch, 1.0 / param.pitch);
    float on_surface = smoothstep(0.02, 0.05, length(inward(i)) * param.pitch);
    return 2.0 * param.surface_tension * curvature * on_surface * inward(i);
}
#endif

// Pressure, and the shear that makes a surface not slip. Returns a force per volume.
vec from_surfaces(int i, vec x, vec v, float own_stress) {
    Surfaces near = surfaces_near(x, param.wall_reach);
    float behind;
    vec3 falls;
    weigh_walls(near, x, v, behind, falls);
    vec total = vec(0.0);
    for (int k = 0; k < 3; k++) {
        Contact met = near.at[k];
        if (met.found) {
            float gap = max(met.distance, 0.5 * param.pitch);
            vec force = falls[k] * (own_stress * met.normal + viscosity_of(i) * (surface_velocity(met, x) - v) / gap);
            press(met, x, 0.3 * falls[k] * param.pitch * mass(i), -force * volume_of(radius(i)) * world.dt, vec(0.0));
            total += force;
        }
    }
    return total;
}

// One that is smaller than its mass says swells back, unless it is being squeezed.
float swollen(int i, float r) {
    float full = radius_of(mass(i) / rest_density(i));
    bool room = compression(i) < param.compressibility;
    return r < 0.9999 * full && room ? min(r + 0.004 * param.sound * world.dt, full) : r;
}

void advance_particle(int i) {
    vec x = position(i);
    vec v = velocity(i);
    float own_stress = stress(i);
    float own_thickness = thickness(i);
    float elbow = ELBOW * param.lightest * param.sound * param.sound / (volume_of(0.5 * param.pitch) * param.pitch * param.pitch);
    vec force = vec(0.0); // per volume
    vec2 bend = vec2(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec u = v - velocity(j);
        vec d = apart(separation(x, position(j)), u);
        Kernel k = kernel_at(d);
        float push = (own_stress + stress(j)) * k.f;
#ifdef DDR
        push += (own_thickness + thickness(j)) * k.near_f;
        float mu = 0.5 * max(viscosity_of(i) + viscosity_of(j), 2.0 * least_viscosity(param.density));
#else
        // Where there is no pressure to keep them apart, particles would bunch into a crust.
        push += elbow * max(CLOSEST * (radius(i) + radius(j)) * inversesqrt(dot(d, d) + 1e-4 * param.pitch * param.pitch) - 1.0, 0.0);
        float mu = 2.0 * own_thickness * thickness(j) / max(own_thickness + thickness(j), 1e-30);
#endif
        force += volume_of(radius(j)) * (push * d - 2.0 * mu * k.f * u);
#ifdef SURFACE
        fit_bend(bend, i, j, d, k.f);
#endif
    }
#ifdef SURFACE
    force += tension(i, bend);
#endif
#ifdef DDR
    own_stress += own_thickness * NEAR_WALL * (param.near_fall_scale / (3.0 * param.near_scale)) / (param.fall_scale / (2.0 * param.value_scale));
#endif

    float r = radius(i);
    if (param.fresh && compression(i) > 5.0 * param.compressibility) {
        // A start that is too dense would burst. It shrinks to fit, and a nudge parts any twins.
        set_radius(r * radius_of(1.0 / (1.0 + compression(i))) / 0.55);
        set_position(slide(x, 0.05 * r * random_direction(id(i), 0u), r));
        return;
    }
    force += from_surfaces(i, x, v, own_stress);
    v += (acceleration(x, v) + force * volume_of(r) / mass(i)) * world.dt;
    fly(x, v, vec(0.0), r, mass(i), 0.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
    set_radius(swollen(i, r));
}

void advance(int i) { advance_particle(i); }
void advance_surface(int i) { advance_particle(i); }
void advance_ddr(int i) { advance_particle(i); }
