// One direction of the narrow-range filter of Truong and Yuksel 2018. What is much nearer is another
// surface, and is left out along with the sample opposite. What is much further counts as just behind,
// which rounds an edge without bleeding over it. A depth of 0 is no liquid.
//
// With a second target, the thickness is blurred too.

bool silt_draw() {
    const int SAMPLES = 6;
    float depth = silt_here(silt_input0).r;
    silt_pixel = vec4(depth);
#if SILT_COLORS > 1
    silt_second_pixel = silt_here(silt_input1);
#endif
    if (depth == 0.0) {
        return true;
    }
    bool wide = length(style.blur) > style.pitch; // the narrow ones only remove the others' steps
    vec2 stride = style.blur * min(silt_zoom(depth), 0.1 * camera.size.y / length(style.blur)) / float(SAMPLES);
    vec2 sums = vec2(0.0, 1.0);
    float total = 1.0;
    for (int k = 1; k <= SAMPLES; k++) {
        vec2 offset = round(float(k) * stride);
        float weight = exp(-2.2 * float(k * k) / float(SAMPLES * SAMPLES));
        float range = 1.5 * style.pitch + 2.5 * length(offset) / silt_zoom(depth);
        vec2 pair = vec2(silt_at(silt_input0, silt_this_pixel() + offset).r, silt_at(silt_input0, silt_this_pixel() - offset).r);
        bvec2 beyond = bvec2(pair.x == 0.0 || pair.x > depth + range, pair.y == 0.0 || pair.y > depth + range);
        vec2 behind = mix(pair - depth, vec2(0.6 * style.pitch), beyond);
        if (min(behind.x, behind.y) > -range && !all(beyond) && (wide || !any(beyond))) {
            sums += weight * vec2(behind.x + behind.y, 2.0);
        }
#if SILT_COLORS > 1
        weight *= float(pair != vec2(0.0)); // or a drop would be blurred away
        silt_second_pixel += weight * (silt_at(silt_input1, silt_this_pixel() + offset) + silt_at(silt_input1, silt_this_pixel() - offset));
        total += 2.0 * weight;
#endif
    }
    silt_pixel = vec4(depth + sums.x / sums.y);
#if SILT_COLORS > 1
    silt_second_pixel /= total;
#endif
    return true;
}
