// A trail: a strip of quads that faces the eye, from the particle back through its points. Quads that
// meet share their corners, so light is not counted twice there.

flat SILT_VARYING vec4 silt_color; // linear, and the opacity
SILT_VARYING vec4 silt_strip;      // pixels from the axis, and to the edge; the share of the length; the depth

#ifdef SILT_VERTEX
// From the particle itself, and with its time in seconds ago.
vec4 silt_point(int slot, int nth) {
    int row = int(silt_memory(slot).x) - 1;
    float back = min(age(slot), style.trail);
    vec4 point = row < 0 ? vec4(silt_vec3(position(slot) - velocity(slot) * back), back)
                         : silt_points(row * SILT_TRAIL_POINTS + clamp(nth - 1, 0, SILT_TRAIL_POINTS - 1)) +
                               vec4(0.0, 0.0, 0.0, style.since_sample);
    return nth <= 0 ? vec4(0.0) : vec4(silt_vec3(separation(vec(point), position(slot))), point.w);
}

// The same in pixels, with its depth, once the path is cut where the trail ends.
vec4 silt_seen(int slot, int nth) {
    vec4 point = silt_point(slot, nth);
    if (point.w > style.trail) {
        vec4 newer = silt_point(slot, nth - 1);
        point = mix(newer, point, clamp((style.trail - newer.w) / max(point.w - newer.w, 1e-20), 0.0, 1.0));
    }
    vec3 seen = (camera.to_eye * vec4(silt_vec3(position(slot)) + point.xyz, 1.0)).xyz;
    return vec4(seen.xy * silt_zoom(max(-seen.z, 1e-9)), -seen.z, point.w);
}

void main() {
    int quad = gl_InstanceID * SILT_QUADS + gl_VertexID / 4;
    int i = quad / SILT_TRAIL_POINTS;
    int segment = quad - i * SILT_TRAIL_POINTS;
#ifdef SILT_ORDERED
    int slot = int(silt_order(min(i, style.counts.w - 1)).y);
#else
    int slot = min(i, style.counts.w - 1);
#endif
    int end = gl_VertexID & 1;
    vec4 before = silt_seen(slot, segment + end - 1);
    vec4 here = silt_seen(slot, segment + end);
    vec4 after = silt_seen(slot, segment + end + 1);
    vec4 other = end == 0 ? after : before;

    float life = silt_life(slot);
    float r = radius(slot) * silt_size(life);
    float share = min(here.w / max(min(silt_point(slot, SILT_TRAIL_POINTS).w, style.trail), 1e-20), 1.0);
    float width = r * (1.0 - share) * silt_zoom(max(here.z, 1e-9));
    float side = (float(gl_VertexID & 2) - 1.0) * (max(width, SILT_MIN_RADIUS) + 0.5);
    vec2 along = after.xy - before.xy;
    along /= max(length(along), 1e-6);
    silt_color = silt_paint(slot, life);
    silt_strip = vec4(side, width, share, here.z);

    float depth = -(camera.to_eye * vec4(silt_vec3(position(slot)), 1.0)).z;
    bool shown = i < style.counts.w && alive(slot) && r > 0.0 && here.w != other.w &&
                 min(here.w, other.w) < style.trail && depth >= style.slab.x && depth < style.slab.y &&
                 (DIMENSIONS == 2 || min(here.z, other.z) > r);
    gl_Position = shown ? vec4(2.0 * (here.xy + side * vec2(-along.y, along.x)) / camera.size, 0.0, 1.0)
                        : vec4(-4.0, -4.0, 4.0, 1.0);
}
#else
// Where it is too thin to be seen it is drawn wider, and fades so as to keep its area.
void main() {
    float r = max(silt_strip.y, SILT_MIN_RADIUS);
    float across = min(abs(silt_strip.x) / r, 1.0);
    float coverage = clamp(r + 0.5 - abs(silt_strip.x), 0.0, 1.0) * silt_strip.y / r *
                     (1.0 - silt_strip.z * silt_strip.z) * silt_color.a;
    float glow = mix(1.0, 1.0 - across * across, smoothstep(0.5, 3.0, r));
    silt_pixel = coverage * (style.additive ? vec4(silt_color.rgb * glow, 0.0) : vec4(silt_color.rgb, 1.0));
    silt_pixel.rgb *= 1.0 + style.glow;
#if DIMENSIONS == 3
    silt_lay_translucent(silt_strip.w, 0.0);
#endif
}
#endif
