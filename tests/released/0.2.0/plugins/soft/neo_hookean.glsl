// The elastic forces. With F the deformation gradient and J its determinant, the energy of a unit volume is
//
//     mu / 2 (|F|^2 - 3) - mu log J + lambda / 2 (J - 1)^2.
//
// Smith et al. (2018) make that stable under inversion by expanding the logarithm about J = 1, but then a block
// that is squeezed to a third shrinks sideways too. Here log J is the sum of the logarithms of the stretches, and
// each is expanded only below LEAST_STRETCH (Stomakhin et al. 2012).
//
// Tetrahedra that each had to keep their volume would lock. So each takes only a few mu of lambda, and for the
// rest, J is each particle's mean over its elements (Bonet and Burton 1998). That mean is by their true volumes
// rather than their weights, so that it is the true volume that is kept.

// The pressure is that of this many steps later, which is a bulk viscosity.
const float LOOK_AHEAD = 0.1;

#ifdef KERNEL_measure_volumes
void measure_volumes(int e) {
    ivec4 corners = corners_of_tetrahedra(e);
    float volume = determinant(EDGES(position, corners)) / (DIMENSIONS == 3 ? 6.0 : 2.0);
    vec3 live = is_whole(corners) ? vec3(weight(e), rest_volume(e), volume - rest_volume(e)) : vec3(0.0);
    set_live_weight(live.x);
    set_live_volume(live.y);
    set_added_volume(live.z);
}
#endif

#ifdef KERNEL_find_pressure
void find_pressure(int i) {
    vec3 sums = vec3(0.0);
    for_tetrahedra(e, corner, i) {
        sums += vec3(added_volume(e), live_volume(e), live_weight(e));
    }
    sums = sums.y > 0.0 ? sums / sums.y : vec3(0.0);
    float now = sums.x;
    float resistance = (param.lame - param.own_lame) * now + param.lame * LOOK_AHEAD * (now - expansion(i));
    set_expansion(now);
    set_bulk_stress(modulus_or_usual(youngs_modulus(i)) * sums.z * resistance);
    set_corner_modulus(modulus_or_usual(youngs_modulus(i)));
    set_corner_mass(mass(i));
}
#endif

#ifdef KERNEL_find_stress
// An element is crushed from when a stretch is below the first until all are above the second.
const float LEAST_STRETCH = 0.4, RECOVERED = 0.6;

float trace_of(mat m) { return m[0].x + m[1].y + (DIMENSIONS == 3 ? m[DIMENSIONS - 1][DIMENSIONS - 1] : 0.0); }

// At least the largest eigenvalue, and equal to it for a diagonal matrix.
float row_norm(mat m) {
    float norm = 0.0;
    for (int k = 0; k < DIMENSIONS; k++) {
        norm = max(norm, dot(abs(m[k]), vec(1.0)));
    }
    return norm;
}

// Turns two columns of F V, and those of V with them, to be orthogonal and to have the longer first.
void orthogonalize(inout vec a, inout vec b, inout vec va, inout vec vb) {
    vec2 doubled = vec2(dot(a, a) - dot(b, b), 2.0 * dot(a, b)); // the direction of twice the angle
    float sum = length(doubled) + abs(doubled.x) + 1e-15;
    vec2 turn = normalize(doubled.x >= 0.0 ? vec2(sum, doubled.y) : vec2(doubled.y, sum));
    vec first = turn.x * a + turn.y * b;
    b = turn.x * b - turn.y * a;
    a = first;
    first = turn.x * va + turn.y * vb;
    vb = turn.x * vb - turn.y * va;
    va = first;
}

// The rotations of M = U S V^T, by one-sided Jacobi sweeps. An inverted M has a negative last singular value.
void decompose(mat M, out mat U, out mat V) {
    V = IDENTITY;
#if DIMENSIONS == 2
    orthogonalize(M[0], M[1], V[0], V[1]);
    vec u = direction_of(M[0] + 1e-9 * V[0]);
    U = mat(u, -u.y, u.x);
#else
    float unturned = 1.0;
    for (int sweep = 0; sweep < 8 && unturned > 1e-4; sweep++) {
        orthogonalize(M[0], M[1], V[0], V[1]);
        orthogonalize(M[0], M[2], V[0], V[2]);
        orthogonalize(M[1], M[2], V[1], V[2]);
        float longest = dot(M[0], M[0]);
        unturned = (abs(dot(M[0], M[1])) + abs(dot(M[0], M[2]))) / (longest + 1e-18);
    }
    vec u = direction_of(M[0] + 1e-9 * V[0]);
    vec w = direction_of(cross(u, M[1] + 1e-6 * V[1]));
    U = mat(u, cross(w, u), w);
#endif
}

// The derivative of log J in a crushed element, in place of F^-T.
//
// A flat element has the same energy whichever way up it is, so a body that is crushed would fold into knots
// that never come undone. So the element keeps the rotation R that it had, and its stretches are those of the
// symmetric part of R^T F, in which the energy is convex. It takes a new R only once it is forced far round.
mat crushed_inverse(mat F, inout mat R) {
    mat S = transpose(R) * F;
    S = 0.5 * (S + transpose(S));
    float size = sqrt(trace_of(transpose(F) * F));
    bool keeps = trace_of(S) > 0.6 * size;
    mat U, V;
    decompose(keeps ? S + size * IDENTITY : F, U, V);
    R = keeps ? R : U * transpose(V);
    U = R * V;
    for (int k = 0; k < DIMENSIONS; k++) {
        float stretch = dot(U[k], F * V[k]);
        float about = max(stretch, LEAST_STRETCH);
        U[k] *= (2.0 * about - stretch) / (about * about);
    }
    return U * transpose(V);
}

float von_mises_of(mat stress) {
    return sqrt(max(1.5 * trace_of(stress * stress) - 0.5 * squared(trace_of(stress)), 0.0));
}

// Damping is a second spring with a dashpot in series (a standard linear solid), which unlike a dashpot alone
// needs no shorter step. Returns the part of F^T F that the dashpot has yet to follow.
mat unrelaxed(int e, mat C) {
    vec on = relaxed_stretch(e);
    vec off = relaxed_shear(e);
#if DIMENSIONS == 2
    mat lag = param.retention * (C - IDENTITY - mat(on.x, off.x, off.x, on.y));
    mat followed = C - IDENTITY - lag;
    set_relaxed_stretch(vec(followed[0].x, followed[1].y));
    set_relaxed_shear(vec(followed[0].y, 0.0));
#else
    mat lag = param.retention * (C - IDENTITY - mat(on.x, off.x, off.z, off.x, on.y, off.y, off.z, off.y, on.z));
    mat followed = C - IDENTITY - lag;
    set_relaxed_stretch(vec(followed[0].x, followed[1].y, followed[2].z));
    set_relaxed_shear(vec(followed[0].y, followed[1].z, followed[2].x));
#endif
    return lag;
}

void find_stress(int e) {
    ivec4 corners = corners_of_tetrahedra(e);
    float modulus = 0.0;
    float tension = 0.0;
    float lightest = 1e38;
    for (int k = 0; k < CORNERS; k++) {
        modulus += corner_modulus(corners[k]) / float(CORNERS);
        tension += bulk_stress(corners[k]) / float(CORNERS);
        lightest = min(lightest, corner_mass(corners[k]));
    }
    float mu = param.shear * modulus;

    mat F = live_weight(e) > 0.0 ? EDGES(position, corners) * rest_inverse(e) : IDENTITY;
    mat C = transpose(F) * F;
    mat areas = cofactor(F);
    float J = dot(F[0], areas[0]);
    float most_area = row_norm(cofactor(C)); // squared, as the next two are
    float most_stretch = row_norm(C);
    float least_stretch = max(J * abs(J) / (most_area + 1e-18), squared(LEAST_STRETCH));
    mat inverse_transpose = areas / max(J, 1e-9);
    vec kept = kept_x(e);
    mat R = mat(0.0);
    if (least_stretch <= squared(kept == vec(0.0) ? LEAST_STRETCH : RECOVERED)) {
#if DIMENSIONS == 2
        R = mat(kept, -kept.y, kept.x);
#else
        R = mat(kept, kept_y(e), cross(kept, kept_y(e)));
#endif
        inverse_transpose = crushed_inverse(F, R);
        least_stretch = squared(LEAST_STRETCH);
    }
    set_kept_x(R[0]);
    set_kept_y(R[1]);
    mat lag = unrelaxed(e, C);
    tension = tension * live_volume(e) / weight(e) + param.own_lame * modulus * (J - 1.0);
    mat P = mu * (F - inverse_transpose + F * lag) + tension * areas;

    // An element that has stiffened by more than the step allows for is softer until the frame ends.
    float shearing = mu * (0.5 + 0.5 / least_stretch + param.retention * most_stretch + 0.5 * row_norm(lag));
    float twisting = 0.5 * abs(tension) * (DIMENSIONS == 3 ? sqrt(most_stretch) : 1.0);
    float shared_lame = param.lame * (1.0 + 2.0 * LOOK_AHEAD) - param.own_lame;
    float swelling = modulus * most_area * (param.own_lame * own_bulk_ringing(corners.x) + shared_lame * bulk_ringing(corners.x));
    float rate = ((shearing + twisting) * shear_ringing(corners.x) + swelling) / lightest;
    P *= 1.0 / max(rate * squared(world.dt) / param.stability_limit, 1.0);

    set_corner_forces(-live_weight(e) * P * transpose(rest_inverse(e)));
    set_squared_frequency(live_weight(e) > 0.0 ? rate : 0.0);
    mat deviatoric = (mu / max(J, 0.1)) * ((F - inverse_transpose) * transpose(F));
    set_shear_load(live_weight(e) * von_mises_of(deviatoric));
    set_load_weight(live_weight(e));
}
#endif

#ifdef KERNEL_measure_frequency
// Where the group's modulus applies, it is left out, since it may change before the next frame.
void measure_frequency(int e) {
    bool has_own = youngs_modulus(corners_of_tetrahedra(e).x) > 0.0;
    reduce_own_ringing(has_own ? squared_frequency(e) : 0.0);
    reduce_usual_ringing(has_own ? 0.0 : squared_frequency(e) / param.youngs_modulus);
}
#endif
