// One direction of the narrow-range filter of Truong and Yuksel 2018. What is much nearer is another
// surface, and is left out along with the sample opposite. What is much further counts as just behind,
// which rounds an edge without bleeding over it. A depth of 0 is no liquid.
//
// Beside the depth goes its looseness: how much of the wide filters had such a gap on both sides.

#define surface silt_pixel
#define thickness silt_second_pixel

bool silt_draw() {
    const int SAMPLES = 7;
    surface = silt_at(silt_input0, silt_this_pixel());
    thickness = silt_at(silt_input1, silt_this_pixel());
    float depth = surface.x;
    if (depth == 0.0) {
        return true;
    }
    bool wide = length(style.blur) > style.pitch; // the narrow ones only remove the others' steps
    vec2 stride = style.blur * min(silt_zoom(depth), 0.1 * camera.size.y / length(style.blur)) / float(SAMPLES);
    vec3 sums = vec3(0.0, surface.y, 1.0);
    float gaps = 0.0;
    float total = 1.0;
    for (int k = 1; k <= SAMPLES; k++) {
        vec2 offset = round(float(k) * stride);
        float weight = exp(-2.2 * float(k * k) / float(SAMPLES * SAMPLES));
        float range = 1.5 * style.pitch + 2.5 * length(offset) / silt_zoom(depth);
        vec4 pair = vec4(silt_at(silt_input0, silt_this_pixel() + offset).xy, silt_at(silt_input0, silt_this_pixel() - offset).xy);
        bvec2 beyond = bvec2(pair.x == 0.0 || pair.x > depth + range, pair.z == 0.0 || pair.z > depth + range);
        vec2 behind = mix(pair.xz - depth, vec2(0.6 * style.pitch), beyond);
        vec2 loose = mix(pair.yw, surface.yy, beyond);
        if (min(behind.x, behind.y) > -range && (wide || !any(beyond))) {
            sums += weight * vec3(behind.x + behind.y, loose.x + loose.y, 2.0);
        }
        gaps += wide && all(beyond) ? weight : 0.0;
        thickness += weight * (silt_at(silt_input1, silt_this_pixel() + offset) + silt_at(silt_input1, silt_this_pixel() - offset));
        total += 2.0 * weight;
    }
    surface.xy = vec2(depth, gaps / total) + sums.xy / sums.z;
    thickness /= total;
    return true;
}
