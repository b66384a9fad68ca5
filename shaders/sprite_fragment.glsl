// Shades one pixel of a disc or sphere. The output is sRGB, premultiplied by coverage.

flat in vec4 silt_shape;
flat in vec3 silt_color;
layout(location = 0) out vec4 silt_pixel;

// A key light from the upper left of the viewer, soft light from above, and a small highlight.
vec3 shade(vec3 normal, vec3 to_eye, float relief) {
    const vec3 key = vec3(-0.42, 0.57, 0.706);
    float diffuse = 0.20 + 0.10 * normal.y + 0.90 * max(dot(normal, key), 0.0);
    float gloss = max(dot(normal, normalize(key + to_eye)), 0.0);
    for (int squaring = 0; squaring < 5; squaring++) {
        gloss *= gloss;
    }
    vec3 lit = silt_color * mix(1.0, diffuse, relief) + relief * gloss * (0.04 + 0.2 * silt_color);
    lit = clamp(lit, 0.0, 1.0);
    return mix(1.055 * pow(lit, vec3(1.0 / 2.4)) - 0.055, 12.92 * lit,
               lessThan(lit, vec3(0.0031308)));
}

void main() {
    vec2 pixel = gl_FragCoord.xy - 0.5 * silt_view.size;
#if DIMENSIONS == 2
    // A disc below the smallest size is drawn at that size, and fades so as to keep its area.
    float r = max(silt_shape.w, SILT_MIN_RADIUS);
    vec2 offset = pixel - silt_shape.xy;
    float from_centre = length(offset);
    float fade = silt_shape.w / r;
    float coverage = clamp(r + 0.5 - from_centre, 0.0, 1.0) * fade * fade;
    offset /= max(r, from_centre);
    vec3 normal = vec3(offset, sqrt(max(1.0 - dot(offset, offset), 0.0)));
    // Shading that is finer than the pixels would only shimmer.
    float relief = 0.8 * smoothstep(0.5, 3.0, r);
    silt_pixel = vec4(shade(normal, vec3(0.0, 0.0, 1.0), relief), 1.0) * coverage;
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
    gl_FragDepth = hit / (hit + silt_view.target_distance); // rises with distance, with no far plane
    silt_pixel = vec4(shade(miss - chord * ray, -ray, 1.0), 1.0);
#endif
}
