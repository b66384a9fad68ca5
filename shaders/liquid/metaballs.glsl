// Shades a liquid in 2D.

#define thicknesses silt_input0

// The thickness image is a sum of blobs, about 1.8 within the liquid, and their colours.
bool silt_draw() {
    vec4 absorbed = silt_at(thicknesses, silt_this_pixel());
    if (absorbed.a < 0.2) {
        return false;
    }
    vec2 slope = 0.5 * vec2(silt_at(thicknesses, silt_this_pixel() + vec2(1, 0)).a - silt_at(thicknesses, silt_this_pixel() - vec2(1, 0)).a,
                            silt_at(thicknesses, silt_this_pixel() + vec2(0, 1)).a - silt_at(thicknesses, silt_this_pixel() - vec2(0, 1)).a);
    float coverage = clamp(0.5 + (absorbed.a - 0.7) / max(length(slope), 1e-4), 0.0, 1.0);
    float rim = 1.0 - smoothstep(0.7, 1.35, absorbed.a);
    vec3 normal = normalize(vec3(-1.2 * rim * slope / max(length(slope), 1e-6), 1.0));
    silt_pixel = coverage * vec4(silt_shade(absorbed.rgb / absorbed.a, normal, 0.7) + 0.2 * rim * max(normal.y, 0.0), 1.0);
    silt_pixel.rgb *= 1.0 + style.glow;
    return true;
}
