// One V-cycle turns `residual` into `correction`. Each coarse cell is the sum of its children, which keeps thin
// walls, cut cells and the free surface at every level. Halving those sums makes up for the steps that a
// constant in each cell leaves (Braess 1995; Shao, Huang and Michels 2022). What leaks to the air is best cut less.
//
// The smoother is two Jacobi sweeps with Chebyshev's weights, on the way down and again on the way up.

const float GENTLE = DIMENSIONS == 2 ? 0.562 : 0.570;
const float BOLD = DIMENSIONS == 2 ? 1.390 : 1.732;

// The residual that is left at node n, if the unknown is `value` there and round it.
#define LEFT_OVER(left, n, near, value, coupling, diagonal, residual) float left = residual(n) - diagonal(n) * value(n); for_axes(a) { int up = near(n, axis_step(a)); left += coupling(n)[a] * value(near(n, -axis_step(a))) + coupling(up)[a] * value(up); }

#if defined(KERNEL_coarsen)
void coarsen(int n) {
    vec couples = vec(0.0);
    float whole = 0.0;
    float outwards = 0.0;
    for (int k = 0; k < CHILDREN; k++) {
        int child = child_of(n, k);
        vec upper = vec(child_step(k));
        couples += (1.0 - upper) * finer_coupling(child);
        vec uppers = vec(0.0);
        for_axes(a) {
            uppers[a] = finer_coupling(finer_near(child, axis_step(a)))[a];
        }
        float leak = max(finer_diagonal(child) - sum_of(finer_coupling(child) + uppers), 0.0);
        outwards += 0.5 * dot(upper, uppers) + 0.85 * leak;
        whole += finer_diagonal(child);
    }
    set_coupling(0.5 * couples);
    set_diagonal(max(0.5 * sum_of(couples) + outwards, 5e-4 * whole)); // a sealed pocket would have none
}
#elif defined(KERNEL_restrict_residual)
void restrict_residual(int n) {
    float sum = 0.0;
    for (int k = 0; k < CHILDREN; k++) {
        int child = child_of(n, k);
        LEFT_OVER(left, child, finer_near, finer_correction, finer_coupling, finer_diagonal, finer_residual)
        sum += left;
    }
    set_residual(sum);
}
#else
// What the sweep starts from.
float guess(int n) {
#if defined(KERNEL_descend)
    return GENTLE * ratio(residual(n), diagonal(n));
#elif defined(KERNEL_ascend)
    return correction(n) + coarser_correction(parent_of(n));
#else
    return correction(n);
#endif
}

float sweep_with(float weight, int n) {
    LEFT_OVER(left, n, node_near, guess, coupling, diagonal, residual)
    float value = diagonal(n) > 0.0 ? guess(n) + weight * left / diagonal(n) : 0.0;
    set_correction(value);
    return value;
}

void descend(int n) { sweep_with(BOLD, n); }
void ascend(int n) { sweep_with(BOLD, n); }
void sweep_boldly(int n) { sweep_with(BOLD, n); }
void sweep_gently(int n) { sweep_with(GENTLE, n); }

#ifdef KERNEL_end_cycle
void end_cycle(int n) { reduce_alignment(residual(n) * sweep_with(GENTLE, n)); }
#endif
#endif
