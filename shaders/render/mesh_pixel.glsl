// Lays down one pixel of a triangle or a tube. What is opaque is cut away where it is under half so.

void silt_draw_element(vec4 color, vec3 normal, float gloss, float depth, float relief) {
#if SILT_COLORS == 2
    if (color.a < 0.5) {
        discard;
    }
    silt_write_gbuffer(vec4(max(color.rgb, 0.0), 1.0), normal, gloss, depth);
#else
    silt_pixel = color.a * (style.additive ? vec4(color.rgb, 0.0) : vec4(silt_shade(color.rgb, normal, relief), 1.0));
#if DIMENSIONS == 3
    if (depth < style.slab.x || depth >= style.slab.y || color.a == 0.0) {
        discard;
    }
    silt_depth = silt_encode_depth(depth);
#endif
#endif
}
