// The depths that splat_depths.glsl culls by, complemented as there. A tile's front is the nearest centre of
// a particle in it, and its back is the furthest depth that its pixels have so far.

int tiles_across() { return (int(camera.size.x) + SILT_TILE - 1) / SILT_TILE; }

#ifdef SILT_BACKS
void silt_run(int i) {
    ivec2 first = SILT_TILE * ivec2(i % tiles_across(), i / tiles_across());
    ivec2 last = ivec2(camera.size) - 1;
    backs = 0xffffffffu;
    for (int k = 0; k < SILT_TILE * SILT_TILE; k++) {
        ivec2 pixel = min(first + ivec2(k % SILT_TILE, k / SILT_TILE), last);
        backs = min(backs, nearest(pixel.y * int(camera.size.x) + pixel.x));
    }
}
#else
void silt_run(int i) {
    vec4 place = silt_column0(i);
    vec3 centre = (camera.to_eye * vec4(place.xyz, 1.0)).xyz;
    vec2 pixel = centre.xy * silt_zoom(-centre.z) + 0.5 * camera.size;
    if (place.w > 0.0 && centre.z < 0.0 && all(greaterThanEqual(pixel, vec2(0.0))) && all(lessThan(pixel, camera.size))) {
        ivec2 tile = ivec2(pixel) / SILT_TILE;
        atomicMax(fronts[tile.y * tiles_across() + tile.x], ~floatBitsToUint(-centre.z));
    }
}
#endif
