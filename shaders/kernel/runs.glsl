// for_within(j, i, scale, extra) { ... } visits just the neighbours nearer than scale (r_i + r_j) + extra. They are
// found first, so that a GPU's threads stay together in the body. Spans are cut into runs of up to 32 slots, and a
// run is held as its first slot and a bit for each slot that is near.

#if defined(SILT_USES_ORDER)
#define SILT_CANDIDATE(at) silt_column0(int(silt_order(at)))
#define SILT_COUNTS(other) true
#elif !defined(SILT_CANDIDATE)
#define SILT_CANDIDATE silt_column0
#define SILT_COUNTS(other) true
#endif
#ifndef SILT_OTHER_CANDIDATE // the same, by another way
#define SILT_OTHER_CANDIDATE SILT_CANDIDATE
#endif

bool silt_is_within(vec4 own, vec4 other, float scale, float extra) {
    vec d = separation(vec(own), vec(other));
    float reach = scale == 0.0 ? extra : scale * (own.w + abs(other.w)) + extra;
    return dot(d, d) < reach * reach;
}

uint silt_near_bit(vec4 own, vec4 other, float scale, float extra) {
    return silt_is_within(own, other, scale, extra) && SILT_COUNTS(other) ? 1u : 0u;
}

// The bits of a run's slots, but for i's own.
uint silt_others_in_run(int first, int end, int i) {
    uint slots = first < end ? 0xffffffffu >> ((first - end) & 31) : 0u;
    return uint(i - first) < 32u ? slots & ~(1u << (i - first)) : slots;
}

// Four candidates are loaded at a time, so that there are fewer waits. They are written out, since as a
// loop they take llvmpipe's fragment shaders four times as long. Those do best with one at a time.
// llvmpipe runs the body of a `for` once more than it need, and that of a `do` as often as it must.
uint silt_test_run(int first, int end, int i, vec4 own, float scale, float extra) {
    uint near = 0u;
    if (first < end) {
        int j = first;
        do {
#if defined(SILT_SOFTWARE) && __VERSION__ < 430
            near |= silt_near_bit(own, SILT_CANDIDATE(j), scale, extra) << (j - first);
            j++;
#else
            vec4 a = SILT_CANDIDATE(j);
            vec4 b = SILT_CANDIDATE(min(j + 1, end - 1));
            vec4 c = SILT_OTHER_CANDIDATE(min(j + 2, end - 1));
            vec4 d = SILT_OTHER_CANDIDATE(min(j + 3, end - 1));
            near |= (silt_near_bit(own, a, scale, extra) | silt_near_bit(own, b, scale, extra) << 1 |
                     silt_near_bit(own, c, scale, extra) << 2 | silt_near_bit(own, d, scale, extra) << 3) << (j - first);
            j += 4;
#endif
        } while (j < end);
    }
    return near & silt_others_in_run(first, end, i);
}

// Takes the first of a run's neighbours out of it.
int silt_pop(inout uvec2 run) {
#if __VERSION__ >= 400
    int bit = findLSB(run.y);
#else
    int bit = (floatBitsToInt(float(run.y & ~(run.y - 1u))) >> 23) - 127;
#endif
    run.y &= run.y - 1u;
    return int(run.x) + bit;
}
