// From linear, premultiplied light to the framebuffer's sRGB. The background is laid under it in sRGB,
// as a compositor would lay a transparent picture over it, so that the two agree.

// The background is then part of the scene's light.
vec4 expose(vec4 light) {
    light.a = min(light.a, 1.0);
    light += style.background.a * (1.0 - light.a) * vec4(style.background.rgb, 1.0);
    return vec4(style.exposure * min(light.rgb, 6e4), light.a);
}

// Light that is too bright for one channel whitens the others.
float excess_of(vec3 light) { return dot(max(light - 1.0, 0.0), vec3(1.0)); }

vec3 spill(vec3 light) { return light + 0.15 * min(excess_of(light), 4.0); }

// The filmic curve is Narkowicz's fit to that of ACES, scaled so that middle grey stays as it is.
vec3 tone_map(vec3 light) {
    const int FILMIC = 1, REINHARD = 2;
    vec3 x = 0.723 * (light + 0.015 * excess_of(light));
    return style.tonemap == FILMIC     ? x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)
           : style.tonemap == REINHARD ? light / (1.0 + light)
                                       : spill(light);
}

bool silt_draw() {
    ivec2 first = ivec2(silt_coord) * SILT_SUPERSAMPLE;
    vec4 light = vec4(0.0);
    float nearest = 1.0;
#ifdef SILT_LINEAR // which is drawn to the corner of a larger image
    if (any(greaterThanEqual(vec2(first), camera.size))) {
        return false;
    }
#endif
    for (int y = 0; y < SILT_SUPERSAMPLE; y++) {
        for (int x = 0; x < SILT_SUPERSAMPLE; x++) {
            vec4 one = texelFetch(silt_input0, first + ivec2(x, y), 0);
#if defined(SILT_LINEAR)
            light += expose(one);
#elif defined(SILT_GRADED)
            one = expose(one);
            light += min(vec4(mix(tone_map(one.rgb), one.a * tone_map(one.rgb / max(one.a, 1e-3)), one.a), one.a), 1.0);
#else
            light += min(vec4(spill(one.rgb), one.a), 1.0);
#endif
#if SILT_DEPTHS
            nearest = min(nearest, texelFetch(silt_input1, first + ivec2(x, y), 0).r);
#endif
        }
    }
    light /= float(SILT_SUPERSAMPLE * SILT_SUPERSAMPLE);
#ifdef SILT_LINEAR
    silt_pixel = light;
    return true;
#endif

    // What its alpha cannot hold is glow, which adds to the background. Straight alpha cannot add, so
    // there it covers as much as its brightest channel.
    vec3 held = min(light.rgb, light.a);
    vec3 glow = (light.rgb - held) / max(1.0 - light.a, 1e-3);
    bool backed = style.background.a > 0.0;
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
