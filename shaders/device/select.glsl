// Selecting some of an array's elements, in order. They are marked one bit each, 32 to a word, and
// each word is paired with the number of marks up to its end.

#if defined(SILT_CRITERION)
// As gpu_criterion lists them.
bool is_marked(int j) {
#if SILT_CRITERION == 0
    return source(j) >= 0x80000000u;
#elif SILT_CRITERION == 1
    return !(source(j).w < 0.0);
#else
    return source(j).w != 0.0;
#endif
}

void silt_run(int word) {
    uint bits = 0u;
    for (int j = 32 * word; j < min(32 * word + 32, silt_args.x); j++) {
        bits |= uint(is_marked(j)) << uint(j & 31);
    }
    result = uvec2(bits, silt_count_bits(bits));
}
#elif defined(SILT_SCAN)
#define STRIDE silt_args.x
#define RADIX silt_args.y

void silt_run(int word) {
    uvec2 sum = marks(word);
    for (int k = 1; k < RADIX && k * STRIDE <= word; k++) {
        sum.y = min(sum.y + marks(word - k * STRIDE).y, 0x7fffffffu); // counts of children could wrap
    }
    result = sum;
}
#else
int count_marked(int total) { return int(marks(total >> 5).y); }

// The index of the marked element that has n before it, among `total` elements.
int nth_marked(int n, int total) {
    int word = 0;
    SILT_SEARCH(word, total >> 5, int(marks(k).y) <= n)
    uvec2 found = marks(word);
    return 32 * word + silt_find_bit(found.x, n - int(found.y) + silt_count_bits(found.x));
}
#endif
