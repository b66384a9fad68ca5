// Covers a link, from a particle to the one that it names, or the blade that lies along that link.

flat out vec4 silt_head; // in pixels, its depth, and the radius in pixels
flat out vec4 silt_foot;
flat out vec4 silt_color; // linear, and the opacity

vec4 silt_project(vec3 x, float r) {
    vec3 seen = (camera.to_eye * vec4(x, 1.0)).xyz;
    float zoom = silt_zoom(-seen.z);
    return vec4(seen.xy * zoom, -seen.z, r * zoom);
}

void main() {
    int i = gl_InstanceID * SILT_QUADS + gl_VertexID / 4;
    int slot = min(i, style.counts.w - 1);
    int other = silt_find(SILT_LINK(slot), slot, style.counts.w);
    bool blade = SILT_IS_BLADE(slot);
    float life = silt_life(slot);
    vec3 head = silt_vec3(position(slot));
    vec3 foot = other < 0 ? head : silt_vec3(position(other));
    vec2 radii = vec2(radius(slot), radius(other < 0 ? slot : other));
    if (style.blades) {
        radii = vec2(radii.x * silt_curve(0, life));
        vec3 along = radii.x * (head == foot ? vec3(0.0, 1.0, 0.0) : normalize(head - foot));
        foot = head - along;
        head += along;
        silt_color = silt_paint(slot, life);
    } else {
        radii = blade ? radii.yy * vec2(0.6, 1.0) : vec2(radii.x, min(radii.y, 1.6 * radii.x));
        silt_color = vec4(silt_linear(style.link_color.rgb), 1.0);
#ifdef SILT_DATA
        silt_color = silt_paint(slot, life);
#endif
    }
    silt_head = silt_project(head, radii.x);
    silt_foot = silt_project(foot, radii.y);

    vec2 span = silt_head.xy - silt_foot.xy;
    vec2 along = length(span) > 1e-3 ? normalize(span) : vec2(0.0, 1.0);
    along *= max(max(silt_head.w, silt_foot.w), SILT_MIN_RADIUS) + 0.75;
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    vec2 pixel = silt_foot.xy + corner.x * span + mat2(along, -along.y, along.x) * (2.0 * corner - 1.0);
    bool shown = i == slot && alive(slot) && (style.blades ? blade : other >= 0 || !blade) &&
                 min(silt_head.w, silt_foot.w) > 0.0;
    gl_Position = shown ? vec4(2.0 * pixel / camera.size, 0.0, 1.0) : vec4(-4.0, -4.0, 4.0, 1.0);
}
