// How jelly, snow and sand answer a strain.
//
// All three are isotropic, so of the elastic deformation F they need only b = F F^T: six numbers, whose
// eigenvectors are the axes of the stress. What is kept is b - I, in which a small strain loses no digits.

const mat IDENTITY = mat(1.0);

float sum_of(vec v) { return dot(v, vec(1.0)); }
float product_of(vec v) { return v.x * v.y * (DIMENSIONS == 3 ? v[DIMENSIONS - 1] : 1.0); }
float largest_of(vec v) { return max(max(v.x, v.y), v[DIMENSIONS - 1]); }

#if DIMENSIONS == 2
mat diagonal(vec d) { return mat(d.x, 0.0, 0.0, d.y); }
mat symmetric(vec on, vec off) { return mat(on.x, off.x, off.x, on.y); }
vec on_diagonal(mat m) { return vec(m[0].x, m[1].y); }
vec off_diagonal(mat m) { return vec(m[0].y, 0.0); }
#else
mat diagonal(vec d) { return mat(d.x, 0.0, 0.0, 0.0, d.y, 0.0, 0.0, 0.0, d.z); }
mat symmetric(vec on, vec off) { return mat(on.x, off.x, off.z, off.x, on.y, off.y, off.z, off.y, on.z); }
vec on_diagonal(mat m) { return vec(m[0].x, m[1].y, m[2].z); }
vec off_diagonal(mat m) { return vec(m[0].y, m[1].z, m[2].x); }
#endif

// The eigenvalues of a symmetric matrix, by Jacobi's rotations. Each clears the xy element, and in 3D the
// axes then move up by one. Three sweeps leave an error of about a millionth.
vec principal_values(mat m, out mat axes) {
    vec on = on_diagonal(m);
    vec off = off_diagonal(m);
    axes = IDENTITY;
    for (int k = 0; k < (DIMENSIONS == 2 ? 1 : 9); k++) {
        float gap = 0.5 * (on.y - on.x);
        float t = (gap < 0.0 ? -off.x : off.x) / (abs(gap) + sqrt(gap * gap + off.x * off.x) + 1e-18);
        float c = inversesqrt(1.0 + t * t);
        float s = t * c;
        on.xy += vec2(-t, t) * off.x;
        vec first = c * axes[0] - s * axes[1];
        vec second = s * axes[0] + c * axes[1];
#if DIMENSIONS == 2
        axes = mat(first, second);
#else
        on = on.yzx;
        off = vec(s * off.z + c * off.y, c * off.z - s * off.y, 0.0);
        axes = mat(second, axes[2], first);
#endif
    }
    return on;
}

mat along_axes(mat axes, vec values) { return axes * diagonal(values) * transpose(axes); }

// A material's state and answer, along the principal axes.
struct Response {
    vec strain;      // of b - I
    float dilation;  // the logarithm of the plastic change of volume
    vec stress;      // Kirchhoff's, over Young's modulus
    float stiffness; // at most, over that of the unstrained material
};

// The stretches less 1.
vec extension_of(vec strain) { return strain / (1.0 + sqrt(1.0 + strain)); }
vec strain_of(vec extension) { return extension * (2.0 + extension); }

// Stomakhin et al. 2012: 2 mu (F - R) F^T + lambda J (J - 1) I.
vec fixed_corotated(vec extension) {
    float swelling = 0.0; // J - 1
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        swelling += extension[axis] * (1.0 + swelling);
    }
    return 2.0 * param.shear * extension * (1.0 + extension) + param.lame * swelling * (1.0 + swelling);
}

// That stress is bounded, so a hard blow would flatten jelly for good. Below half its length, a barrier joins in.
Response jelly(vec strain) {
    vec extension = extension_of(strain);
    vec2 most = max(vec2(1.0 + largest_of(extension), product_of(1.0 + extension)), 1.0);
    vec2 moduli = vec2(2.0 * param.shear, param.lame);
    vec barrier = 2.0 * max(0.5 / (1.0 + extension) - 1.0, 0.0);
    float stiffness = dot(moduli, most * (2.0 * most - 1.0)) / (moduli.x + moduli.y) + largest_of(barrier);
    return Response(strain, 0.0, fixed_corotated(extension) - (moduli.x + moduli.y) * barrier, stiffness);
}

// Snow stiffens by no more than this, which bounds its step. It goes on growing stronger, by yielding later.
const float MOST_STIFFENING = 4.0;

float snow_strength(float dilation) { return exp(param.hardening * (1.0 - exp(dilation))); }

// Stomakhin et al. 2013.
Response snow(vec strain, float dilation) {
    vec2 limits = vec2(param.critical_compression, param.critical_stretch);
    limits = min(limits * max(snow_strength(dilation) / MOST_STIFFENING, 1.0), 0.5);
    vec trial = extension_of(strain);
    vec extension = clamp(trial, -limits.x, limits.y);
    dilation += log(product_of(1.0 + (trial - extension) / (1.0 + extension)));
    dilation = min(dilation, 3.0);
    float stiffening = min(snow_strength(dilation), MOST_STIFFENING);
    return Response(strain_of(extension), dilation, stiffening * fixed_corotated(extension), param.hardening > 0.0 ? MOST_STIFFENING : 1.0);
}

// log(1 + x) and exp(x) - 1. A GPU's own functions are too coarse near 0.
vec log_1p(vec x) {
    vec u = x / (2.0 + x);
    return mix(log(1.0 + x), u * (2.0 + u * u * (2.0 / 3.0 + 0.4 * u * u)), lessThan(abs(x), vec(0.2)));
}

vec exp_m1(vec x) {
    vec series = x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x / 120.0))));
    return mix(exp(x) - 1.0, series, lessThan(abs(x), vec(0.15)));
}

// Klar et al. 2016: Hencky's strain, returned to the Drucker-Prager cone. Sand that has been pulled apart
// must close up again before it bears any load (Tampubolon et al. 2017), or it would swell as it flows.
Response sand(vec strain, float dilation) {
    vec hencky = 0.5 * log_1p(strain);
    vec deviator = hencky - sum_of(hencky) / float(DIMENSIONS);
    float volume = sum_of(hencky) + dilation;
    float elastic = min(volume, 0.0);
    deviator *= min(-param.cone * elastic / max(length(deviator), 1e-18), 1.0);
    hencky = deviator + elastic / float(DIMENSIONS);
    return Response(exp_m1(2.0 * hencky), volume - elastic, 2.0 * param.shear * hencky + param.lame * elastic, 1.0);
}

// Beyond these stretches anything yields, so that b stays positive and finite.
const vec2 STRETCH_LIMITS = vec2(0.05, 4.0);

Response respond(int kind, vec strain, float dilation) {
    vec2 limits = STRETCH_LIMITS * STRETCH_LIMITS - 1.0;
    strain = clamp(strain, limits.x, limits.y);
    if (kind == material_sand) {
        return sand(strain, dilation);
    }
    if (kind == material_snow) {
        return snow(strain, dilation);
    }
    return jelly(strain);
}

// The change of velocity that stops an approach to a surface, with Coulomb's friction.
vec stopping(vec relative, vec normal, float friction) {
    float approach = -dot(relative, normal);
    vec sliding = relative + approach * normal;
    return approach * normal - sliding * min(friction * abs(approach) / max(length(sliding), 1e-18), 1.0);
}
