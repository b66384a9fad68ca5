// What liquids do to the sunlight, from their depth and thickness as the sun sees them. The first target has their optical
// depth, and in a the logarithm of how much they focus. The second has where they start and how thick they are, as shares
// of the sun's distance.

#define depths silt_input0
#define thicknesses silt_input1

bool silt_draw() {
    float stride = max(round(style.pitch * camera.focal), 1.0);
    vec4 absorbed = vec4(0.0);
    vec2 front = vec2(0.0);
    for (int k = 0; k < 9; k++) {
        vec2 offset = vec2(k % 3 - 1, k / 3 - 1);
        float weight = (2.0 - abs(offset.x)) * (2.0 - abs(offset.y)) / 16.0;
        float depth = silt_at(depths, silt_this_pixel() + stride * offset).r;
        absorbed += weight * min(silt_at(thicknesses, silt_this_pixel() + ceil(0.5 * stride) * offset), 6.0);
        front += depth > 0.0 ? weight * vec2(depth, 1.0) : vec2(0.0);
    }
    float depth = front.y > 0.0 ? front.x / front.y : camera.target_distance;

    // A surface of curvature k gathers light by about (1 - 1 / n) k for each metre beyond it. Pairs that lie on
    // other surfaces are left out.
    vec2 bend = vec2(0.0);
    for (int k = 0; k < 8 && front.y > 0.0; k++) {
        vec2 offset = round(stride * (k < 4 ? 2.5 : 3.5) * vec2(cos(0.7854 * (float(k) + (k < 4 ? 0.0 : 0.5))), sin(0.7854 * (float(k) + (k < 4 ? 0.0 : 0.5)))));
        float reach = length(offset) / camera.focal;
        float second = silt_at(depths, silt_this_pixel() + offset).r + silt_at(depths, silt_this_pixel() - offset).r - 2.0 * depth;
        bend += abs(second) < reach ? vec2(second / (reach * reach), 1.0) : vec2(0.0);
    }
    float thickness = absorbed.a * camera.target_distance;
    float focus = 0.5 * bend.x / 8.0 * min(thickness + 6.0 * style.pitch, 14.0 * style.pitch);

    // Some light is reflected, and more is turned aside at an edge.
    float lost = front.y * (0.12 + 0.6 * (1.0 - bend.y / 8.0)) * smoothstep(0.0, 0.5, thickness / style.pitch);
    silt_pixel = vec4(absorbed.rgb + lost, 0.9 * focus / (1.0 + abs(focus)));
    silt_second_pixel = vec4(depth / camera.target_distance - 1.0, absorbed.a, 0.0, 0.0);
    return true;
}
