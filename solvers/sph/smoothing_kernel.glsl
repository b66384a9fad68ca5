// The smoothing kernel W, and what a wall adds to its sums. lattice.c finds their scales.

#if defined(KERNEL_compute_density_ddr) || defined(KERNEL_advance_ddr)
#define DDR
#elif defined(KERNEL_compute_density_surface) || defined(KERNEL_advance_surface)
#define SURFACE
#endif

// Checkpoints fix the name `thickness`, for a field that holds one thing with each method.
#define effective_viscosity thickness
#define set_effective_viscosity set_thickness
#define near_pressure thickness
#define set_near_pressure set_thickness

// Each particle stands for a cube of liquid.
float volume_of(float r) { return DIMENSIONS == 2 ? 4.0 * r * r : 8.0 * r * r * r; }

float radius_of(float volume) { return 0.5 * pow(volume, 1.0 / float(DIMENSIONS)); }

// Its value, and F = -(dW/dr) / r, so that its gradient is -F d.
struct Kernel {
    float w, f;
    float near_w, near_f; // DDR's second, steeper one
};

#ifdef DDR
const float NEAR_WALL = 0.6; // what a wall adds to the near density, beside the other

// Clavet, Beaudoin and Poulin 2005.
Kernel kernel_at(vec d) {
    float r = max(length(d), 1e-3 * param.pitch);
    float u = max(1.0 - r / param.reach, 0.0);
    return Kernel(param.value_scale * u * u, param.fall_scale * u / r, param.near_scale * u * u * u, param.near_fall_scale * u * u / r);
}
#else
// Wendland's C2, under which particles do not pair up (Dehnen and Aly 2012).
Kernel kernel_at(vec d) {
    float q = length(d) / param.reach;
    float u = max(1.0 - q, 0.0);
    return Kernel(param.value_scale * u * u * u * u * (1.0 + 4.0 * q), param.fall_scale / param.reach * u * u * u, 0.0, 0.0);
}
#endif

// The share of a particle's density that lies behind a surface, and how fast that falls with the
// distance. The force follows from that same slope, so a surface does no work: one that merely pushed
// back with the liquid's pressure would stir it for ever.
vec2 wall_kernel(float gap) {
    float u = max(1.0 - max(gap, 0.25 * param.pitch) / param.wall_reach, 0.0);
    return u * u * vec2(param.wall_scale * u, param.wall_fall_scale);
}

#if !defined(KERNEL_assign_phase) && !defined(KERNEL_choose_partner) && !defined(KERNEL_swap_partners)
// DDR relaxes the positions that it predicts, which damps it and lets it take long steps.
vec predicted_offset(vec d, vec u) {
#ifdef DDR
    return d + u * world.dt;
#else
    return d;
#endif
}

// The share of a neighbourhood that lies behind surfaces, and its slope towards each.
// In a corner, the liquid behind one surface is partly that behind another.
float boundary_volume(Surfaces near, vec x, vec v, out vec3 slopes) {
    vec3 unblocked = vec3(1.0);
    slopes = vec3(0.0);
    for (int k = 0; k < 3; k++) {
        if (near.at[k].found) {
            vec n = near.at[k].normal;
            vec2 wall = wall_kernel(dot(predicted_offset(near.at[k].distance * n, v - surface_velocity(near.at[k], x)), n));
            unblocked[k] = 1.0 - wall.x;
            slopes[k] = wall.y;
        }
    }
    slopes *= unblocked.yzx * unblocked.zxy;
    return 1.0 - unblocked.x * unblocked.y * unblocked.z;
}

// Particle noise needs some viscosity to calm it: nu = alpha c h / (2 (D + 2)), with h half the support.
float artificial_viscosity(float rho0) { return rho0 * param.smoothing * param.sound * param.reach / float(4 * (DIMENSIONS + 2)); }

float viscosity_of(int i) { return viscosity(i) > 0.0 ? viscosity(i) : param.viscosity; }
#endif
