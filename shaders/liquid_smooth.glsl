// One direction of the narrow-range filter of Truong and Yuksel 2018. What is much nearer is another
// surface, and is left out along with the sample opposite. What is much further counts as just behind,
// which rounds an edge without bleeding over it. A depth of 0 is no liquid.

layout(location = 0) out vec4 silt_depth;
layout(location = 1) out vec4 silt_bulk;

void main() {
    const int SAMPLES = 7;
    float depth = silt_at(silt_input0, silt_here()).r;
    silt_depth = vec4(depth);
    silt_bulk = silt_at(silt_input1, silt_here());
    if (depth == 0.0) {
        return;
    }
    vec2 stride = look.blur * min(silt_zoom(depth), 0.1 * camera.size.y / length(look.blur)) / float(SAMPLES);
    vec2 sums = vec2(0.0, 1.0);
    float bulk_weight = 1.0;
    for (int k = 1; k <= SAMPLES; k++) {
        vec2 offset = round(float(k) * stride);
        float weight = exp(-2.2 * float(k * k) / float(SAMPLES * SAMPLES));
        float range = 1.5 * look.pitch + 2.5 * length(offset) / silt_zoom(depth);
        vec2 pair = vec2(silt_at(silt_input0, silt_here() + offset).r, silt_at(silt_input0, silt_here() - offset).r);
        bvec2 beyond = bvec2(pair.x == 0.0 || pair.x > depth + range, pair.y == 0.0 || pair.y > depth + range);
        pair = mix(pair - depth, vec2(0.6 * look.pitch), beyond);
        if (min(pair.x, pair.y) > -range) {
            sums += weight * vec2(pair.x + pair.y, 2.0);
        }
        silt_bulk += weight * (silt_at(silt_input1, silt_here() + offset) + silt_at(silt_input1, silt_here() - offset));
        bulk_weight += 2.0 * weight;
    }
    silt_depth += sums.x / sums.y;
    silt_bulk /= bulk_weight;
}
