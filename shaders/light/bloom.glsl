// Halves an image, or adds a half-sized one to it, with the dual filter of Bjorge 2015.

vec3 tap(vec2 texels) {
    vec4 light = min(textureLod(silt_input0, silt_coord / camera.size + texels / vec2(textureSize(silt_input0, 0)), 0.0), 6e4);
#ifdef SILT_BRIGHT
    // What is near white or brighter blooms, and so does light that covers nothing, as a spark's.
    float peak = style.exposure * max(light.r, max(light.g, light.b));
    return max(light.rgb * smoothstep(0.8, 2.0, peak), light.rgb - light.a);
#else
    return light.rgb;
#endif
}

bool silt_draw() {
#ifdef SILT_SPREAD
    vec3 sum = (tap(vec2(1.0, 0.0)) + tap(vec2(-1.0, 0.0)) + tap(vec2(0.0, 1.0)) + tap(vec2(0.0, -1.0))) / 12.0 +
               (tap(vec2(0.5, 0.5)) + tap(vec2(-0.5, 0.5)) + tap(vec2(0.5, -0.5)) + tap(vec2(-0.5, -0.5))) / 6.0;
    sum *= style.share;
#else
    vec3 sum = tap(vec2(0.0)) / 2.0 + (tap(vec2(1.0, 1.0)) + tap(vec2(-1.0, 1.0)) + tap(vec2(1.0, -1.0)) + tap(vec2(-1.0, -1.0))) / 8.0;
#endif
    silt_pixel = vec4(sum, 0.0);
    return true;
}
