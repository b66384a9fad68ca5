// Draws what the splats have left at each pixel, as sprite_fragment.glsl would have.

bool silt_draw() {
    int at = int(silt_coord.y) * int(camera.size.x) + int(silt_coord.x);
#if defined(SILT_FOAM)
    silt_pixel = SILT_FOAM_QUANTUM * vec4(tints(at));
    return silt_pixel != vec4(0.0);
#elif defined(SILT_THICKNESS)
    float sum = float(sums(at));
    vec3 absorbed = sum * silt_absorption(silt_linear(style.stops[0].rgb)) + vec3(ivec3(tints(at).rgb));
    silt_pixel = style.quantum * vec4(absorbed, sum * style.depth_unit);
#if SILT_DEPTHS
    silt_depth = 0.0; // each splat was tested
#endif
    return sum > 0.0;
#else
    uint held = splatted(at);
    if (held == 0u) {
        return false;
    }
#if SILT_COLORS < 2
    float depth = uintBitsToFloat(~held);
    silt_pixel = vec4(depth, 0.0, 0.0, 0.0);
    silt_depth = silt_encode_depth(depth);
#else
    int i = int(held) - 1;
    vec4 sphere = vec4((camera.to_eye * vec4(position(i), 1.0)).xyz, radius(i));
    silt_bound(sphere);
    vec3 normal;
    float chord;
    float depth = abs(silt_trace(sphere, silt_this_pixel(), normal, chord));
    silt_write_gbuffer(vec4(silt_color_of(i, silt_life(i)), 1.0), normal, 1.0, depth);
#endif
    return true;
#endif
}
