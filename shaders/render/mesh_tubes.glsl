// Draws each of a render mesh's edges as a capsule, as thick as its particles.

flat SILT_VARYING vec4 silt_foot; // a sphere in eye space
flat SILT_VARYING vec4 silt_head;
flat SILT_VARYING vec4 silt_foot_color;
flat SILT_VARYING vec4 silt_head_color;

#ifdef SILT_VERTEX
uniform int silt_first_edge;

void main() {
    int corner = gl_VertexID % 6;
    ivec4 edge = ivec4(silt_shown(silt_first_edge + gl_VertexID / 6));
    vec4 foot = silt_places(edge.x);
    vec4 head = silt_places(edge.y);
    head.xyz = foot.xyz + silt_vec3(separation(vec(head), vec(foot)));
    foot.xyz = (camera.to_eye * vec4(foot.xyz, 1.0)).xyz;
    head.xyz = (camera.to_eye * vec4(head.xyz, 1.0)).xyz;

    // One that reaches past the eye may cover any of the picture.
    vec2 fronts = -vec2(foot.z, head.z) - 1.001 * vec2(foot.w, head.w);
    bool passes_eye = !camera.orthographic && min(fronts.x, fronts.y) <= 0.0;
    bool behind_eye = !camera.orthographic && max(fronts.x + 2.0 * foot.w, fronts.y + 2.0 * head.w) < 0.0;
    vec4 of_foot = silt_bound(foot);
    vec4 of_head = silt_bound(head);
    vec4 bounds = vec4(min(of_foot.xy, of_head.xy) - 1.0, max(of_foot.zw, of_head.zw) + 1.0);
    bounds = passes_eye ? vec4(-1.0, -1.0, 1.0, 1.0) : clamp(2.0 * bounds / camera.size.xyxy, -1.0, 1.0);

    silt_foot = foot;
    silt_head = head;
    silt_head_color = silt_vertex_paint(silt_colors(edge.y));
    silt_foot_color = silt_vertex_paint(silt_colors(edge.x));
    vec2 across = vec2((50 >> corner) & 1, (44 >> corner) & 1);
    gl_Position = edge.w != 0 && !behind_eye ? vec4(mix(bounds.xy, bounds.zw, across), 0.0, 1.0) : vec4(-4.0, -4.0, 4.0, 1.0);
}
#elif DIMENSIONS == 2
// Its ends are shaded as if it went on, so that a rope's joints do not show.
void main() {
    vec2 span = silt_head.xy - silt_foot.xy;
    vec2 offset = silt_this_pixel() / camera.focal - silt_foot.xy;
    float along = dot(offset, span) / max(dot(span, span), 1e-36);
    float share = clamp(along, 0.0, 1.0);
    float r = mix(silt_foot.w, silt_head.w, share);
    float coverage = clamp((r - length(offset - share * span)) * camera.focal + 0.5, 0.0, 1.0);
    vec2 aside = (offset - along * span) / r;
    aside /= max(length(aside), 1.0);
    vec3 normal = vec3(aside, sqrt(max(1.0 - dot(aside, aside), 0.0)));
    silt_draw_element(mix(silt_foot_color, silt_head_color, share) * vec4(1.0, 1.0, 1.0, coverage), normal, 0.0, 0.0,
                      0.8 * smoothstep(0.5, 3.0, r * camera.focal));
}
#else
// A ray meets a capsule where it meets the sphere that lies level with its hit on the endless cylinder, or else the
// sphere at the end.
void main() {
    vec2 pixel = silt_this_pixel();
    vec3 ray = silt_ray_of(pixel);
    vec3 span = silt_head.xyz - silt_foot.xyz;
    float extent = max(length(span), 1e-18);
    vec3 axis = span / extent;
    vec3 from = silt_eye(pixel) - silt_foot.xyz;
    from -= dot(from, ray) * ray; // which keeps the precision of what is small and far

    vec3 ray_aside = ray - dot(ray, axis) * axis;
    vec3 from_aside = from - dot(from, axis) * axis;
    float rate = max(dot(ray_aside, ray_aside), 1e-12);
    float closest = -dot(from_aside, ray_aside) / rate;
    vec3 miss = from_aside + closest * ray_aside;
    float r = mix(silt_foot.w, silt_head.w, clamp(dot(from + closest * ray, axis) / extent, 0.0, 1.0));
    float hit = closest - sqrt(max(r * r - dot(miss, miss), 0.0) / rate);
    float share = clamp(dot(from + hit * ray, axis) / extent, 0.0, 1.0);

    vec3 normal;
    float chord;
    float depth = silt_trace(mix(silt_foot, silt_head, share), pixel, normal, chord);
    if (depth <= 0.0) {
        discard;
    }
    silt_draw_element(mix(silt_foot_color, silt_head_color, share), normal, 0.3, depth, 1.0);
}
#endif
