// Packs the number of marked particles, and then their reaction records, four texels each, for the host.

#define SLOTS silt_args.x

void silt_run(int i) {
    int marked = count_marked(SLOTS);
    int texel = i - silt_first - 1;
    result = uvec4(marked);
    if (texel >= 0 && texel < 4 * marked) {
        int slot = nth_marked(texel >> 2, SLOTS);
        int k = texel & 3;
        result = floatBitsToUint(k == 0 ? reaction0(slot) : k == 1 ? reaction1(slot) : k == 2 ? reaction2(slot) : reaction3(slot));
    }
}
