// One stage in reducing a kernel's terms to a scalar. Each lane folds every so-many-th term. On a GPU's
// compute backend the lanes of a work group then fold theirs together.

#define COUNT (silt_args.z < 0 ? silt_args.x : int(silt_extents(max(silt_args.z, 0)).w))
#define COMPONENT (silt_args.y & 3)
#define REDUCTION (silt_args.y >> 2) // as silt_reduction lists them

float fold(float a, float b) { return REDUCTION == 0 ? a + b : REDUCTION == 2 ? min(a, b) : max(a, b); }

float fold_lane(int lane) {
    vec4 chosen = vec4(equal(ivec4(COMPONENT), ivec4(0, 1, 2, 3)));
    float folded = REDUCTION == 0 ? 0.0 : REDUCTION == 2 ? 3.0e38 : -3.0e38;
    for (int j = lane, count = COUNT; j < count; j += silt_count - silt_first) {
        folded = fold(folded, dot(SILT_WIDEN(terms(j)), chosen));
    }
    return folded;
}

#if SILT_IN_GROUPS
shared float lanes[SILT_GROUP_SIZE];

void silt_run(int i) {
    int own = int(gl_LocalInvocationID.x);
    lanes[own] = fold_lane(i - silt_first);
    for (int width = SILT_GROUP_SIZE / 2; width > 0; width /= 2) {
        memoryBarrierShared();
        barrier();
        if (own < width) {
            lanes[own] = fold(lanes[own], lanes[own + width]);
        }
    }
    if (own == 0) {
        result[silt_first + (i - silt_first) / SILT_GROUP_SIZE] = lanes[0];
    }
}
#else
void silt_run(int i) { result = fold_lane(i - silt_first); }
#endif
