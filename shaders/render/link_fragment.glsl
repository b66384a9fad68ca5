// Shades one pixel of a tapered, round-ended segment, or of a blade: pointed, and folded along its rib.

flat in vec4 silt_head;
flat in vec4 silt_foot;
flat in vec4 silt_color;

void main() {
    vec2 pixel = silt_this_pixel();
    vec2 span = silt_head.xy - silt_foot.xy;
    float along = clamp(dot(pixel - silt_foot.xy, span) / max(dot(span, span), 1e-12), 0.0, 1.0);
    vec4 axis = mix(silt_foot, silt_head, along);
    vec2 offset = pixel - axis.xy;
    float from_axis = length(offset);
    float width = axis.w * (style.blades ? 1.45 * sqrt(along) * (1.0 - along) : 1.0);
    float r = max(width, DIMENSIONS == 2 ? 0.5 : SILT_MIN_RADIUS);
    float coverage = clamp(r + 0.5 - from_axis, 0.0, 1.0) * silt_color.a;

    offset *= style.blades ? 0.45 / max(from_axis, 0.5) : 1.0 / max(r, from_axis);
    vec3 normal = vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.0)));
#if SILT_COLORS < 2
    vec3 lit = silt_shade(silt_color.rgb, normal, 0.8 * smoothstep(0.5, 3.0, axis.w));
    silt_pixel = vec4(lit, 1.0) * coverage * width / r;
#else
    if (coverage < 0.5 || width == 0.0) {
        discard;
    }
    float bulge = style.blades ? 0.0 : normal.z * r / silt_zoom(axis.z);
    silt_write_gbuffer(vec4(silt_color.rgb, 1.0), normal, 0.3, axis.z - bulge);
#endif
}
