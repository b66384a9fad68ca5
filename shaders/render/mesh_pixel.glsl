// What triangles and tubes share.

#ifdef SILT_VERTEX
// From what vertex_colors.glsl found.
vec4 silt_vertex_paint(vec4 found) {
#ifdef SILT_DATA
    silt_identity = found.a;
    found.a = step(0.5, style.curves[0].y);
#endif
    return found;
}
#else
vec4 silt_textured(vec4 color, vec4 texel) {
#ifndef SILT_DATA
    color.rgb *= texel.rgb / max(texel.a, 1e-4);
#endif
    return vec4(color.rgb, color.a * texel.a);
}

// Lays down one pixel. What is opaque is cut away where it is under half so.
void silt_draw_element(vec4 color, vec3 normal, float gloss, float depth, float relief) {
#if SILT_COLORS == 2
    if (color.a < 0.5) {
        discard;
    }
#ifndef SILT_DATA
    color = max(color, 0.0);
#endif
    silt_write_gbuffer(vec4(color.rgb, 1.0), normal, gloss, depth);
#else
    silt_pixel = color.a * (style.additive ? vec4(color.rgb, 0.0) : vec4(silt_shade(color.rgb, normal, relief), 1.0));
    silt_pixel.rgb *= 1.0 + style.glow;
#if DIMENSIONS == 3
    if (depth < style.slab.x || depth >= style.slab.y) {
        discard;
    }
    silt_lay_translucent(depth, 0.0);
#endif
#endif
}
#endif
