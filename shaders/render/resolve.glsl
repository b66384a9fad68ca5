// From linear, premultiplied light to the framebuffer's sRGB. The background is laid under it in sRGB,
// as a compositor would lay a transparent picture over it, so that the two agree.

bool silt_draw() {
    ivec2 first = ivec2(silt_coord) * SILT_SUPERSAMPLE;
    vec4 light = vec4(0.0);
    float nearest = 1.0;
    for (int y = 0; y < SILT_SUPERSAMPLE; y++) {
        for (int x = 0; x < SILT_SUPERSAMPLE; x++) {
            vec4 one = texelFetch(silt_input0, first + ivec2(x, y), 0);
            // Light that is too bright for one channel whitens the others.
            float excess = dot(max(one.rgb - 1.0, 0.0), vec3(1.0));
            light += vec4(min(one.rgb + 0.15 * min(excess, 4.0), 1.0), min(one.a, 1.0));
#if SILT_DEPTHS
            nearest = min(nearest, texelFetch(silt_input1, first + ivec2(x, y), 0).r);
#endif
        }
    }
    light /= float(SILT_SUPERSAMPLE * SILT_SUPERSAMPLE);

    // What its alpha cannot hold is glow, which adds to the background. Straight alpha cannot add, so
    // there it covers as much as its brightest channel.
    vec3 held = min(light.rgb, light.a);
    vec3 glow = (light.rgb - held) / max(1.0 - light.a, 1e-3);
    bool backed = style.planes.x == 0.0 && style.background.a > 0.0;
    vec3 behind = silt_srgb(glow + (backed ? style.background.rgb : vec3(0.0)));
    float cover = backed ? 1.0 : style.planes.x > 0.0 ? 0.0 : max(behind.r, max(behind.g, behind.b));
    vec4 layer = mix(vec4(behind, cover), vec4(silt_srgb(held / max(light.a, 1e-6)), 1.0), light.a);
    silt_pixel = style.planes.x > 0.0     ? layer
                 : layer.a < 0.5 / 255.0 ? vec4(0.0)
                                         : vec4(layer.rgb / layer.a, layer.a);
#if SILT_DEPTHS
    float depth = silt_decode_depth(nearest);
    float share = (depth - style.planes.x) / (style.planes.y - style.planes.x);
    if (layer == vec4(0.0) || share < 0.0 || share > 1.0) {
        return false;
    }
    silt_depth = camera.orthographic ? share : share * style.planes.y / depth;
#endif
    return true;
}
