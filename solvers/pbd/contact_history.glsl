// A grain's contact history: the tangential displacement, or slip, that friction holds at each. Without
// that, friction is only a drag, and a heap slumps (Cundall and Strack 1979).
//
// There is room for eight. Each has 16 bits of the other grain's id, and 32 of slip. Both grains
// keep a copy, which they work out alike.

struct History {
    uvec4 tags; // those of `slips` in the low halves
    uvec4 slips, more_slips;
};

uint tag_of(uint other) { return max((other * 2654435761u) >> 16u, 1u); }

// Two numbers of 14 bits that share an exponent of 4: from 2^-2 to 2^-17 of a diameter.
uint pack_slip(vec2 slip) {
    uint exponent = clamp(floatBitsToUint(max(abs(slip.x), abs(slip.y))) >> 23u, 109u, 124u);
    float scale = uintBitsToFloat((266u - exponent) << 23u);
    uvec2 bits = uvec2(clamp(slip * scale, -8191.0, 8191.0) + 8192.5);
    return (exponent - 109u) << 28u | bits.y << 14u | bits.x;
}

vec2 unpack_slip(uint bits) {
    float scale = uintBitsToFloat(((bits >> 28u) + 97u) << 23u);
    return (vec2(uvec2(bits, bits >> 14u) & 0x3fffu) - 8192.0) * scale;
}

vec2 stored_slip(History history, uint tag) {
    uvec4 misses = history.tags ^ tag * 0x10001u;
    uint bits = 0u;
    for (int k = 0; k < 4; k++) {
        bits = (misses[k] & 0xffffu) == 0u ? history.slips[k] : bits;
        bits = misses[k] < 0x10000u ? history.more_slips[k] : bits;
    }
    return bits == 0u ? vec2(0.0) : unpack_slip(bits);
}

// The tag and slip of this step's last eight contacts. An array spares a GPU's registers. Beside a search, which has an
// array of its own, it is quicker in the memory that a work group shares.
#if __VERSION__ >= 430 && defined(for_within) && !defined(SILT_HAS_LISTS)
shared uvec2 latest[8][SILT_GROUP_SIZE];
#define LATEST(k) latest[k][gl_LocalInvocationID.x]
#else
uvec2 latest[8];
#define LATEST(k) latest[k]
#endif

void store_slip(int contact, uint tag, vec2 slip) { LATEST(contact & 7) = uvec2(tag, pack_slip(slip)); }

History packed_history(int contacts) {
    uvec2 e[8];
    for (int k = 0; k < 8; k++) {
        e[k] = k < contacts ? LATEST(k) : uvec2(0u);
    }
    return History(uvec4(e[0].x, e[1].x, e[2].x, e[3].x) | uvec4(e[4].x, e[5].x, e[6].x, e[7].x) << 16u,
                  uvec4(e[0].y, e[1].y, e[2].y, e[3].y), uvec4(e[4].y, e[5].y, e[6].y, e[7].y));
}

// Two directions across a normal. Reversing the normal reverses both, so two grains see the same
// numbers for their slip. `order` is 1 for one of them, and -1 for the other.
#if DIMENSIONS == 2
#define Tangents mat2
mat2 tangents(vec2 n, float order) { return mat2(-n.y, n.x, 0.0, 0.0); }
#else
#define Tangents mat2x3
mat2x3 tangents(vec3 n, float order) {
    vec3 tangent = cross(n, vec3(0.6543, 0.2718, 0.7057)); // along which no lattice lies
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-12));
    return mat2x3(tangent, order * cross(n, tangent));
}
#endif
