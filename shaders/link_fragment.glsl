// Shades one pixel of a tapered, round-ended segment, or of a blade: pointed, and folded along its rib.

flat in vec4 silt_head;
flat in vec4 silt_foot;
flat in vec4 silt_color;
layout(location = 0) out vec4 silt_pixel;

void main() {
    vec2 pixel = gl_FragCoord.xy - 0.5 * silt_view.size;
    vec2 span = silt_head.xy - silt_foot.xy;
    float along = clamp(dot(pixel - silt_foot.xy, span) / max(dot(span, span), 1e-12), 0.0, 1.0);
    vec4 axis = mix(silt_foot, silt_head, along);
    vec2 offset = pixel - axis.xy;
    float from_axis = length(offset);
    float width = axis.w * (silt_view.blades ? 1.45 * sqrt(along) * (1.0 - along) : 1.0);
    float r = max(width, DIMENSIONS == 2 ? 0.5 : SILT_MIN_RADIUS);
    float coverage = clamp(r + 0.5 - from_axis, 0.0, 1.0) * silt_color.a;

    offset *= silt_view.blades ? 0.45 / max(from_axis, 0.5) : 1.0 / max(r, from_axis);
    vec3 normal = vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.0)));
    vec3 lit = silt_shade(silt_color.rgb, normal, vec3(0.0, 0.0, 1.0), 0.8 * smoothstep(0.5, 3.0, axis.w));
#if DIMENSIONS == 2
    silt_pixel = vec4(lit, 1.0) * coverage * width / r;
#else
    if (coverage < 0.5 || width == 0.0) {
        discard;
    }
    float bulge = silt_view.blades ? 0.0 : normal.z * r / silt_view.focal;
    gl_FragDepth = silt_depth(axis.z * (1.0 - bulge), silt_view.target_distance);
    silt_pixel = vec4(lit, 1.0);
#endif
}
