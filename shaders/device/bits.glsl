// Counting the bits of a word.

// GLSL 3.30 has no bitCount.
int silt_count_bits(uint bits) {
    bits -= (bits >> 1u) & 0x55555555u;
    bits = (bits & 0x33333333u) + ((bits >> 2u) & 0x33333333u);
    return int((((bits + (bits >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u);
}

// The position of the set bit that has n set bits below it.
int silt_find_bit(uint bits, int n) {
    int at = 0;
    for (int width = 16; width > 0; width /= 2) {
        at += silt_count_bits(bits << uint(32 - at - width)) <= n ? width : 0;
    }
    return at;
}
