// Shades one pixel of a disc, streak or sphere. The output is sRGB, premultiplied by coverage.

flat in vec4 silt_shape;
flat in vec4 silt_color;
#ifdef SILT_FLAT
flat in vec3 silt_tail;
#endif
layout(location = 0) out vec4 silt_pixel;

void main() {
    vec2 pixel = gl_FragCoord.xy - 0.5 * silt_view.size;
#ifdef SILT_FLAT
    vec2 streak = silt_tail.xy - silt_shape.xy;
    float along = clamp(dot(pixel - silt_shape.xy, streak) / max(dot(streak, streak), 1e-12), 0.0, 1.0);
    vec2 offset = pixel - silt_shape.xy - along * streak;
    float from_centre = length(offset);

    // One below the smallest size is drawn at that size, and fades so as to keep its area.
    float r = max(silt_shape.w, SILT_MIN_RADIUS);
    float fade = silt_shape.w / r;
    float streaky = length(streak) / (length(streak) + r);
    float coverage = clamp(r + 0.5 - from_centre, 0.0, 1.0) * fade * mix(fade, 1.0, streaky) *
                     (1.0 - streaky * along * along) * silt_color.a;
    offset /= max(r, from_centre);
    float height2 = max(1.0 - dot(offset, offset), 0.0);

    // Shading that is finer than the pixels would only shimmer.
    float detail = smoothstep(0.5, 3.0, r);
    vec3 lit = silt_shade(silt_color.rgb, vec3(offset, sqrt(height2)), vec3(0.0, 0.0, 1.0),
                          silt_view.additive ? 0.0 : 0.8 * detail);
    silt_pixel = coverage * (silt_view.additive ? vec4(lit * mix(1.0, height2 * height2, detail), 0.0)
                                                : vec4(lit, 1.0));
#if DIMENSIONS == 3
    gl_FragDepth = silt_depth(mix(silt_shape.z, silt_tail.z, along), silt_view.target_distance);
#endif
#else
    // Working from the ray's closest approach keeps the precision for small, distant spheres.
    vec3 ray = normalize(vec3(pixel, -silt_view.focal));
    float closest = dot(ray, silt_shape.xyz);
    vec3 miss = (closest * ray - silt_shape.xyz) / silt_shape.w;
    float chord_squared = 1.0 - dot(miss, miss);
    float chord = sqrt(max(chord_squared, 0.0));
    float hit = closest - chord * silt_shape.w;
    if (chord_squared < 0.0 || hit <= 0.0) {
        discard;
    }
    gl_FragDepth = silt_depth(hit, silt_view.target_distance);
    silt_pixel = vec4(silt_shade(silt_color.rgb, miss - chord * ray, -ray, 1.0), 1.0);
#endif
}
