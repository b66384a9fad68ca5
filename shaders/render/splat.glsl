// Each particle goes over its pixels twice: to leave its depth where that is the nearest, and then its slot
// where that depth is its own. One draw over the picture then shades whichever particle each pixel has.
// Both images start as 0, so depths are complemented and slots count from 1.

#ifdef SILT_SPLATTING
void silt_run(int i) {
    vec4 sphere = vec4((camera.to_eye * vec4(place(i).xyz, 1.0)).xyz, place(i).w);
    if (sphere.w < 0.0) {
        return;
    }
    ivec4 box = ivec4(clamp(ceil(silt_bound(sphere) + 0.5 * camera.size.xyxy - 0.5), vec4(0.0), camera.size.xyxy));
    uint front = ~floatBitsToUint(max(-sphere.z - 1.001 * sphere.w, 0.0));
    for (int y = box.y; y < box.w; y++) {
        for (int x = box.x; x < box.z; x++) {
            int at = y * int(camera.size.x) + x;
            uint held = nearest[at]; // which can only rise
            if (held > front) {
                continue;
            }
            vec3 normal;
            float chord;
            float depth = silt_trace(sphere, vec2(x, y) + 0.5 - 0.5 * camera.size, normal, chord);
            uint own = ~floatBitsToUint(depth);
            if (depth > 0.0 && silt_args.x == 0 && own > held) {
                atomicMax(nearest[at], own);
            } else if (depth > 0.0 && silt_args.x == 1 && own == held) {
                atomicMax(owners[at], uint(i + 1));
            }
        }
    }
}
#else
void main() {
    uint held = splatted(int(gl_FragCoord.y) * int(camera.size.x) + int(gl_FragCoord.x));
    if (held == 0u) {
        discard;
    }
#ifdef SILT_SHADOWS
    gl_FragDepth = silt_encode_depth(uintBitsToFloat(~held));
#else
    int i = int(held) - 1;
    vec4 sphere = vec4((camera.to_eye * vec4(position(i), 1.0)).xyz, radius(i));
    silt_bound(sphere);
    vec3 normal;
    float chord;
    float depth = abs(silt_trace(sphere, gl_FragCoord.xy - 0.5 * camera.size, normal, chord));
    silt_write_gbuffer(vec4(silt_color_of(i, silt_life(i)), 1.0), normal, 1.0, depth);
#endif
}
#endif
