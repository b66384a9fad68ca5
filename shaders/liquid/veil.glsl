// What liquids do to the sunlight, from their depth and thickness as the sun sees them. The first target has their optical
// depth, and in a the logarithm of how much they focus. The second has where they start and how thick they are, as shares
// of the sun's distance.

#define depths silt_input0
#define thicknesses silt_input1

vec4 thickness_at(vec2 offset) { return min(textureLod(thicknesses, (silt_coord + offset) / camera.size, 0.0), 6.0); }

bool silt_draw() {
    const int PAIRS = 14;
    const mat2 GOLDEN_TURN = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
    float pitch = style.pitch * camera.focal; // in pixels
    float middle = silt_here(depths).r;

    // Pairs of samples on a spiral. The inner ones give the depth here, and the outer ones that round about.
    vec4 absorbed = vec4(0.0);
    vec2 front = vec2(middle, middle > 0.0);
    vec2 inner = front;
    vec2 outer = vec2(0.0);
    float total = 0.0;
    float covered = 0.0;
    vec2 way = vec2(1.0, 0.0);
    for (int k = 0; k < PAIRS; k++, way *= GOLDEN_TURN) {
        float along = (float(k) + 0.5) / float(PAIRS);
        vec2 offset = way * pitch * (0.4 + 4.0 * along);
        vec2 pair = vec2(silt_at(depths, silt_this_pixel() + round(offset)).r, silt_at(depths, silt_this_pixel() - round(offset)).r);
        vec2 seen = vec2(greaterThan(pair, vec2(0.0)));
        float weight = 1.0 - along;
        absorbed += weight * (thickness_at(0.5 * offset) + thickness_at(-0.5 * offset));
        total += 2.0 * weight;
        covered += weight * (seen.x + seen.y);
        front += weight * vec2(pair.x + pair.y, seen.x + seen.y);
        vec2 same = abs(pair.x + pair.y - 2.0 * middle) * camera.focal < length(offset) ? vec2(pair.x + pair.y, 2.0) : vec2(0.0);
        inner += 2 * k < PAIRS ? same : vec2(0.0);
        outer += 2 * k < PAIRS ? vec2(0.0) : same;
    }
    absorbed /= total;
    float thickness = absorbed.a * camera.target_distance / style.pitch;

    // A bulge gathers light, in proportion to its curvature and to how far the light goes on. The faintest are
    // only the grain of the particles, and are left out.
    float bulge = middle > 0.0 && outer.y > 0.0 ? (outer.x / outer.y - inner.x / inner.y) / style.pitch * outer.y / float(PAIRS) : 0.0;
    float focus = 0.4 * bulge * min(thickness + 6.0, 14.0);

    // Some light is reflected, and more is turned aside at an edge.
    float lost = (0.12 + 0.5 * (1.0 - outer.y / float(PAIRS))) * smoothstep(0.0, 0.7, thickness) * covered / total;
    silt_pixel = vec4(absorbed.rgb + lost, focus * abs(focus) / (0.6 + focus * focus) * (focus > 0.0 ? 1.0 : 0.7));
    silt_second_pixel = vec4(front.y > 0.0 ? front.x / front.y / camera.target_distance - 1.0 : 0.0, absorbed.a, 0.0, 0.0);
    return true;
}
