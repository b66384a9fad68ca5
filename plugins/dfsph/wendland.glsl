// Wendland's C2 kernel. A particle stands for a cube of liquid, a diameter across.

float volume(float r) { return 4.0 * r * r * (DIMENSIONS == 3 ? 2.0 * r : 1.0); }

float W(vec d) {
    float u = max(1.0 - length(d) / param.support, 0.0);
    return param.peak * (u * u) * (u * u) * (5.0 - 4.0 * u);
}

// The gradient of W is -F d.
float F(vec d) {
    float u = max(1.0 - length(d) / param.support, 0.0);
    return 20.0 * param.peak * u * u * u / (param.support * param.support);
}

#if defined(KERNEL_compute_density) || defined(KERNEL_advect)
// Each surface hides a share of the space around a particle, which counts as full. `slopes` is how fast
// the hidden share grows on nearing each.
float boundary_volume(Surfaces near, out vec3 slopes) {
    vec3 u = vec3(0.0);
    for (int k = 0; k < 3; k++) {
        u[k] = near.at[k].found ? max(1.0 - max(near.at[k].distance, 0.25 * param.pitch) / param.wall_depth, 0.0) : 0.0;
    }
    vec3 unblocked = 1.0 - param.wall_peak * u * u * u;
    slopes = 3.0 * param.wall_peak / param.wall_depth * u * u * unblocked.yzx * unblocked.zxy;
    return 1.0 - unblocked.x * unblocked.y * unblocked.z;
}
#endif
