// From a count for each parent to a slot for each child. See brood.h.

#if defined(SILT_STEP_take)
uvec4 widen(uint word) { return uvec4(word); }
uvec4 widen(uvec2 words) { return words.xyxy; }
uvec4 widen(uvec4 words) { return words; }

void silt_run(int i) {
    uvec4 words = widen(source(i));
    counts = words[silt_args.x];
    result = SILT_TYPE(words * uvec4(notEqual(ivec4(0, 1, 2, 3), silt_args.xxxx)));
}
#elif defined(SILT_STEP_sum)
// Of 32 parents. The scan then makes the second a running total.
void silt_run(int word) {
    uint sum = 0u;
    for (int j = 32 * word; j < min(32 * word + 32, silt_args.x); j++) {
        sum = min(sum + min(counts(j), 0x7fffffffu), 0x7fffffffu);
    }
    result = uvec2(sum);
}
#elif defined(SILT_STEP_tally)
#define LAST_WORD silt_args.x
#define MOST uint(silt_args.y)
#define FIRST_SLOT uint(silt_args.z)
#define LITTER silt_args.w

uvec4 extent_of(uint count) {
    uint groups = (count + SILT_EXTENT_GROUP - 1u) / SILT_EXTENT_GROUP;
    uint rows = groups / 65535u + 1u;
    return uvec4((groups + rows - 1u) / rows, rows, 1u, count);
}

// A litter that does not fit is not made, and the first such is reported.
void silt_run(int i) {
    uvec4 state = LITTER == 0 ? uvec4(0u) : earlier(2);
    uint wanted = marks(LAST_WORD).y;
    bool fits = wanted == 0u || state.y + wanted <= MOST;
    uint made = fits ? wanted : 0u;
    state = uvec4(state.y, state.y + made, fits || state.z != 0u ? state.zw : uvec2(LITTER + 1, wanted));
#if __VERSION__ >= 430
    uint adopted = made;
#else
    // In whole rows, or the rest of the last would be left undefined.
    const uint ROW = uint(SILT_TEXTURE_WIDTH);
    uint end = made == 0u ? 0u : FIRST_SLOT + state.y;
    uint adopted = end <= ROW ? end : (end + ROW - 1u) / ROW * ROW;
#endif
    result = i == 0 ? extent_of(made) : i == 1 ? extent_of(adopted) : state;
    report = vec4(state.y & 0xffffu, state.y >> 16u, state.zw);
}
#elif defined(SILT_STEP_pad)
void silt_run(int i) {
    silt_load(i);
    silt_out0.w = -1.0;
}
#elif defined(SILT_STEP_adopt)
void silt_run(int i) {
    int first = silt_args.x + int(silt_extents(2).x);
#if __VERSION__ >= 430
    silt_target = first + i;
    result = source(i);
#else
    if (i < first || i >= silt_args.x + int(silt_extents(2).y)) {
        discard;
    }
    result = source(i - first);
#endif
}
#else
// For a pass that makes the children of one litter.
#define SILT_PARENTS silt_args.x

uint silt_id_of(int child) { return uint(silt_args.y) + silt_extents(2).x + uint(child); }

int silt_parent_of(int child, out int nth) {
    int word = 0;
    SILT_SEARCH(word, SILT_PARENTS >> 5, silt_sums(k).y <= uint(child))
    nth = child - int(silt_sums(word).y - silt_sums(word).x);
    int parent = 32 * word;
    for (; parent < 32 * word + 31 && nth >= int(silt_counts(parent)); parent++) {
        nth -= int(silt_counts(parent));
    }
    return parent;
}
#endif
