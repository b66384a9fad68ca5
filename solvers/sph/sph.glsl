// Weakly compressible SPH, and double density relaxation. Density, and from it pressure, are
//
//     rho_i = rho0_i sum_j V_j W_ij,    p_i = K (rho_i / rho0_i - 1).
//
// Summing volumes rather than masses keeps a sharp step between phases (Solenthaler and Pajarola 2008),
// which all have the bulk modulus K of the heaviest. Between two particles, equal and opposite, act:
//
//     pressure    V_i V_j (s_i + s_j) F d,                  s = p (rho0 / rho)^2
//     viscosity   V_i V_j 2 mu F (v_j - v_i),               mu their harmonic mean (Morris et al. 1997)
//     core        V_i V_j k max(r_core / |d| - 1, 0) d

#if defined(KERNEL_compute_density_ddr) || defined(KERNEL_sum_forces_ddr)
#define DDR
#elif defined(KERNEL_compute_density_surface) || defined(KERNEL_sum_forces_surface)
#define SURFACE
#elif defined(KERNEL_compute_density_plain) || defined(KERNEL_sum_forces_plain) || defined(KERNEL_step_plain)
#define PLAIN
#endif

// Checkpoints fix the name `thickness`, for a field that holds one thing with each method.
#define effective_viscosity thickness
#define set_effective_viscosity set_thickness
#define near_pressure thickness
#define set_near_pressure set_thickness

const float BULK_VISCOSITY = 0.12; // over rho c times the support
const float BODY_COUPLING = 1.2;   // the mass, in particles, that acts on a body as stiffly as one does
const float CORE_REPULSION = 0.2;  // k, over the liquid's stiffness
const float THICK_CORE_REPULSION = 0.01; // viscosity keeps particles apart, and a stiff core would lock them

// Von Neumann and Richtmyer's, for hard impacts. It would shorten the period of a ringing drop by 5%.
#ifdef SURFACE
const float SHOCK_VISCOSITY = 0.0;
#else
const float SHOCK_VISCOSITY = 1.0;
#endif

struct Kernel {
    float w, f;
    float near_w, near_f; // DDR's second, steeper one
};

const float NEAR_WALL = 0.6; // what a wall adds to DDR's near density, beside the other

// DDR relaxes the positions that it predicts, which damps it and lets it take long steps.
float look_ahead() { return param.method == method_ddr && !param.implicit ? world.dt : 0.0; }

#ifdef DDR
// Clavet, Beaudoin and Poulin 2005.
Kernel kernel_at(float r) {
    r = max(r, 1e-3 * param.pitch);
    float u = max(1.0 - r * param.inverse_reach, 0.0);
    return Kernel(param.far_scale * u * u, param.far_fall_scale * u / r, param.near_scale * u * u * u, param.near_fall_scale * u * u / r);
}

vec predicted(vec d, vec u) { return d + look_ahead() * u; }
#else
Kernel kernel_at(float r) { return Kernel(W(r), F(r), 0.0, 0.0); }

vec predicted(vec d, vec u) { return d; }
#endif

#ifdef COLLIDER_PROPERTIES
vec3 predicted_gaps(Surfaces near, vec x, vec v) {
    vec3 gaps = gaps_to(near);
    for (int k = 0; k < 3 && param.method == method_ddr; k++) {
        gaps[k] += look_ahead() * dot(v - surface_velocity(near.at[k], x), near.at[k].normal);
    }
    return gaps;
}
#endif

// Particle noise needs some viscosity to calm it: nu = alpha c h / (2 (D + 2)), with h half the support.
float artificial_viscosity(float rho0) { return inertia_of(rho0) * param.smoothing * param.sound * param.reach / float(4 * (DIMENSIONS + 2)); }

// What of the viscosity is applied along with the pressure.
float explicit_viscosity(float rho0, float mu) { return param.implicit ? max(artificial_viscosity(rho0) - mu, 0.0) : max(artificial_viscosity(rho0), mu); }

#if defined(KERNEL_compute_density) || defined(KERNEL_compute_density_plain) || defined(KERNEL_compute_density_surface) || defined(KERNEL_compute_density_ddr)
void density_and_pressure(int i) {
    vec x = position(i);
    vec v = velocity(i);
    Kernel self = kernel_at(0.0);
    float rho = volume_of(radius(i)) * self.w; // in units of rho0
    float near_rho = volume_of(radius(i)) * self.near_w;
    float compression_rate = 0.0; // -div v
    vec color_gradient = vec(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec u = v - velocity(j);
        vec d = predicted(separation(x, position(j)), u);
        Kernel k = kernel_at(length(d));
        float volume = volume_of(radius(j));
        rho += volume * k.w;
        near_rho += volume * k.near_w;
        compression_rate -= volume * k.f * dot(u, d);
#ifdef SURFACE
        color_gradient -= same_phase(rest_density(i), rest_density(j)) ? volume * k.f * d : vec(0.0);
#endif
    }

    float rho0 = rest_density(i);
#ifdef PLAIN
    // With the rate from the last step's density, this needs neither velocities nor colliders.
    rho += boundary_share(i);
    compression_rate = (rho - density(i) / rho0) / world.dt;
#else
    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    float boundary = boundary_volume(predicted_gaps(near, x, v), slopes);
    rho += boundary;
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            compression_rate -= slopes[k] * dot(v - surface_velocity(near.at[k], x), near.at[k].normal);
            color_gradient -= 0.5 * slopes[k] * near.at[k].normal;
        }
    }
#endif

    float bulk_modulus = param.heaviest * param.sound * param.sound;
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
    float closing = param.reach * compression_rate;
    float damping = (BULK_VISCOSITY * sqrt(bulk_modulus * inertia_of(rho0)) + SHOCK_VISCOSITY * inertia_of(rho0) * max(closing, 0.0)) * closing;
    set_pressure(max(p, 0.0));
    // A little of the surface tension holds the outer particles to the rest.
    set_stress(max((p + damping) / (rho * rho), -0.15 * param.surface_tension / param.pitch));
    set_effective_viscosity(explicit_viscosity(rho0, viscosity_of(viscosity(i))));
#endif
#ifdef SURFACE
    set_inward(color_gradient);
#endif
}

void compute_density(int i) { density_and_pressure(i); }
void compute_density_plain(int i) { density_and_pressure(i); }
void compute_density_surface(int i) { density_and_pressure(i); }
void compute_density_ddr(int i) { density_and_pressure(i); }

#elif defined(KERNEL_damp_sound)
// A body on the liquid rings on its springiness, too slowly for the bulk viscosity to notice. So the
// pressure overshoots its own recent mean, as in Zener's standard linear solid.
void damp_sound(int i) {
    float mean = mean_stress(i) > 0.0 ? mix(mean_stress(i), stress(i), param.relaxation) : stress(i);
    set_mean_stress(mean);
    set_stress(max(stress(i) + param.overshoot * (stress(i) - mean), min(stress(i), 0.0)));
}

#elif defined(KERNEL_move)
void move(int i) {
    vec x = position(i);
    vec v = velocity(i);
    Surfaces near = surfaces_near(x, param.wall_reach);
    float drained = 0.0;
    for (int k = 0; k < 3; k++) {
        drained = near.at[k].found ? max(drained, reaction_of(near.at[k], x, 0.0, 0.0, rest_density(i), viscosity_of(viscosity(i))).drained) : drained;
    }
    fly(x, v, vec(0.0), contact_radius(radius(i), drained), mass(i), 0.0, 0.0, BOUNCE);
    set_position(x);
    set_velocity(v);
}

#else
#ifndef KERNEL_advance
// The layer along a surface is packed too tightly for buoyancy to free a lighter phase from it. So that
// phase does not wet: where heavier neighbours close round it, a surface repels it with some times
// their pressure. `sums` are over the neighbours: of F, of that for heavier ones, and of F times stress.
float dewetting_pressure(vec3 sums) { return sums.y > 0.0 ? 3.0 * smoothstep(0.25, 0.4, sums.y / sums.x) * sums.z / sums.x : 0.0; }

vec sum_pair_forces(int i, out float dewetting_p) {
    vec x = position(i);
    vec v = velocity(i);
    float s_i = stress(i);
    float core_stiffness = (param.implicit ? THICK_CORE_REPULSION : CORE_REPULSION) * param.lightest * param.sound * param.sound / (volume_of(0.5 * param.pitch) * param.pitch * param.pitch);
    float core_i = CORE_DISTANCE * radius(i);
#ifdef PLAIN
    float mu = explicit_viscosity(param.lightest, param.thickest);
#else
    float rho0 = rest_density(i);
    float mu_i = effective_viscosity(i);
    bool has_phases = !same_phase(param.lightest, param.heaviest);
#endif
    vec force = vec(0.0); // per volume
    vec2 curvature = vec2(0.0);
    vec3 phase_sums = vec3(0.0);
    for_within(j, i, 0.0, param.reach) {
        vec u = v - velocity(j);
        vec d = predicted(separation(x, position(j)), u);
        float inverse_r = inversesqrt(dot(d, d) + 1e-8 * param.pitch * param.pitch);
        Kernel k = kernel_at(dot(d, d) * inverse_r);
        float repulsion = (s_i + stress(j)) * k.f;
#ifndef PLAIN
        if (has_phases) {
            bool unlike = !same_phase(rho0, rest_density(j));
            repulsion += unlike ? PHASE_REPULSION * abs(repulsion) : 0.0;
            phase_sums += k.f * vec3(1.0, unlike && rest_density(j) > rho0, stress(j));
        }
#endif
#ifdef DDR
        repulsion += (near_pressure(i) + near_pressure(j)) * k.near_f;
        float mu = param.implicit ? 0.0 : 0.5 * max(viscosity_of(viscosity(i)) + viscosity_of(viscosity(j)), 2.0 * artificial_viscosity(param.lightest));
#else
        repulsion += core_stiffness * max((core_i + CORE_DISTANCE * radius(j)) * inverse_r - 1.0, 0.0);
#ifndef PLAIN
        float mu = 2.0 * mu_i * effective_viscosity(j) / max(mu_i + effective_viscosity(j), 1e-30);
#endif
#endif
        float volume = volume_of(radius(j));
        force += volume * repulsion * d;
        force -= volume * 2.0 * mu * k.f * u;
#ifdef SURFACE
        curvature += curvature_terms(inward(i), inward(j), d, k.f);
#endif
    }
#ifdef SURFACE
    force += surface_tension_force(inward(i), curvature);
#endif
    dewetting_p = dewetting_pressure(phase_sums);
    return force;
}
#endif

#if defined(KERNEL_advance) || defined(KERNEL_step_plain)
// Pressure, and the shear that makes a surface not slip. Returns a force per volume.
vec boundary_force(int i, vec x, inout vec v, float s_i, float dewetting_p, inout float drained) {
    Surfaces near = surfaces_near(x, param.wall_reach);
    vec3 slopes;
    boundary_volume(predicted_gaps(near, x, v), slopes);
    float mu = viscosity_of(viscosity(i));
    float volume_dt = volume_of(radius(i)) * world.dt;
    vec total = vec(0.0);
    for (int k = 0; k < 3; k++) {
        Contact wall = near.at[k];
        if (wall.found) {
            vec2 drag = param.implicit ? vec2(0.0) : wall_drag(wall, slopes[k], mu, artificial_viscosity(rest_density(i)));
            vec shear = drag_force(drag, wall.normal, v - surface_velocity(wall, x));
#ifdef KERNEL_step_plain // which meets no dynamic body
            Reaction on = plain_reaction(wall, x, slopes[k], s_i);
#else
            shear += runoff_force(wall, x, s_i, rest_density(i));
            Reaction on = reaction_of(wall, x, slopes[k], s_i, rest_density(i), mu);
#endif
            bool ceiling = dot(wall.normal, world.gravity) > 0.5 * length(world.gravity);
            float repulsion = ceiling ? 0.0 : dewetting_p * (1.0 - wall.distance / param.wall_reach) / param.pitch;
            float slope = slopes[k];
            vec other = shear + repulsion * wall.normal;
            float coupling = BODY_COUPLING * slope * param.pitch * param.heaviest * volume_of(radius(i)) + (drag.y + on.damping) * volume_dt;
            press(wall, x, coupling, (on.force - other) * volume_dt, vec(0.0));
            press(wall, on.lift_point, 0.0, on.lift * volume_dt, vec(0.0));
            total += slope * s_i * wall.normal + other;
            v += outflow_gain(on, v);
            drained = max(drained, on.drained);
        }
    }
    return total;
}

// A step of symplectic Euler. With implicit viscosity, that is solved for before the particle moves.
// Returns its position.
vec integrate(int i, vec from_pairs, float dewetting_p) {
    vec x = position(i);
    vec v = velocity(i);
    float rho0 = rest_density(i);
    float s_i = stress(i);
    if (param.method == method_ddr) {
        s_i += near_pressure(i) * NEAR_WALL * (param.near_fall_scale / (3.0 * param.near_scale)) / (param.far_fall_scale / (2.0 * param.far_scale));
    }

    float r = radius(i);
    if (param.fresh && compression(i) > 5.0 * param.compressibility) {
        // A start that is too dense would burst. It shrinks to fit, and a nudge parts any twins.
        set_radius(r * radius_of(1.0 / (1.0 + compression(i))) / 0.55);
        x = slide(x, 0.05 * r * random_direction(id(i), 0u), r);
        set_position(x);
        return x;
    }
    float drained = 0.0;
    vec force = from_pairs + boundary_force(i, x, v, s_i, dewetting_p, drained);
    float inertia = mass(i) * inertia_of(rho0) / rho0;
    v += (acceleration(x, v) - excess_gravity(rho0) + force * volume_of(r) / inertia) * world.dt;
    if (!param.implicit) {
        held_by_inlet(x, v, viscosity_of(viscosity(i)) / rho0);
        fly(x, v, vec(0.0), contact_radius(r, drained), mass(i), 0.0, 0.0, BOUNCE);
    }
    set_position(x);
    set_velocity(v);
    set_radius(grown_radius(r, mass(i), rho0, compression(i), min(0.004 * param.sound, 0.005 * param.pitch / world.dt)));
    return x;
}
#endif

#if defined(KERNEL_advance)
void advance(int i) { integrate(i, pair_force(i), dewetting(i)); }
#elif defined(KERNEL_step_plain)
// All that is left of a step, and what the next one's density needs of surfaces.
void step_plain(int i) {
    float dewetting_p;
    vec x = integrate(i, sum_pair_forces(i, dewetting_p), 0.0);
    vec3 slopes;
    set_boundary_share(boundary_volume(gaps_to(surfaces_near(x, param.wall_reach)), slopes));
}
#else
// It is apart from `advance`, whose colliders would take the registers that its loop needs.
void store_pair_forces(int i) {
    float dewetting_p;
    set_pair_force(sum_pair_forces(i, dewetting_p));
    set_dewetting(dewetting_p);
}

void sum_forces(int i) { store_pair_forces(i); }
void sum_forces_plain(int i) { store_pair_forces(i); }
void sum_forces_surface(int i) { store_pair_forces(i); }
void sum_forces_ddr(int i) { store_pair_forces(i); }
#endif
#endif
