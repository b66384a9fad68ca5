// Lighting and depth, as everything that is drawn shares them.

vec3 silt_linear(vec3 srgb) {
    return mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

// A key light from the upper left of the viewer, soft light from above, and a small highlight.
// Takes a linear colour and returns sRGB. With no relief, that is the colour itself.
vec3 silt_shade(vec3 color, vec3 normal, vec3 to_eye, float relief) {
    const vec3 key = vec3(-0.42, 0.57, 0.706);
    float diffuse = 0.20 + 0.10 * normal.y + 0.90 * max(dot(normal, key), 0.0);
    float gloss = max(dot(normal, normalize(key + to_eye)), 0.0);
    for (int squaring = 0; squaring < 5; squaring++) {
        gloss *= gloss;
    }
    vec3 lit = color * mix(1.0, diffuse, relief) + relief * gloss * (0.04 + 0.2 * color);
    lit = clamp(lit, 0.0, 1.0);
    return mix(1.055 * pow(lit, vec3(1.0 / 2.4)) - 0.055, 12.92 * lit,
               lessThan(lit, vec3(0.0031308)));
}

// Rises with the distance from the eye, and needs no far plane.
float silt_depth(float from_eye, float scale) { return from_eye / (from_eye + scale); }
