// Draws one collider. A 3D mesh is rasterised. Anything else covers its rectangle of the picture,
// and each pixel asks the distance functions that particles ask.

layout(std140) uniform SiltStyle {
    vec4 origin;
    vec4 rotation;
    vec4 extent; // w is the rounding
    ivec4 kind;
    vec4 color; // w is 1, or -1 if the triangles face inwards
    vec4 domain_min;
    vec3 domain_max;
    float presence; // 0 for a holdout
    vec3 velocity;
    float gloss;
    vec3 spin;
    float ago; // for a mesh that deforms: the time before the frame's end
    bool deforms;
    int face; // of glass: 1 for the side that is nearest, and -1 for the furthest; otherwise 0
} style;

SiltShape drawn() {
    return SiltShape(style.extent.xyz, style.extent.w, style.kind.x, style.kind.y, style.kind.z,
                     style.kind.w SILT_ALSO(style.ago) SILT_ALSO(style.deforms));
}

#ifdef SILT_VERTEX
out vec3 seen;
out vec3 facing;
out vec3 flow;

void main() {
    uvec4 corner = silt_geometry(silt_corners_at(style.kind.z, style.kind.w) + gl_VertexID);
    SiltTriangle v = silt_corner_velocities(drawn(), gl_VertexID / 3, style.extent.xyz);
    vec3 own = gl_VertexID % 3 == 0 ? v.a : gl_VertexID % 3 == 1 ? v.b : v.c;
    vec3 p = style.extent.xyz * uintBitsToFloat(corner.xyz) - style.ago * own;
    flow = silt_rotate(style.rotation, own);
    vec3 normal = vec3((uvec3(corner.w) >> uvec3(0u, 10u, 20u)) & 1023u) - 511.5;
    seen = (camera.to_eye * vec4(style.origin.xyz + silt_rotate(style.rotation, p), 1.0)).xyz;
    facing = mat3(camera.to_eye) * silt_rotate(style.rotation, normalize(normal / style.extent.xyz));
    float near = 1e-4 * camera.target_distance;
    vec2 across = seen.xy * 2.0 * camera.focal / camera.size;
    gl_Position = camera.orthographic ? vec4(across, -1e-3 * seen.z / camera.target_distance - 1.0, 1.0)
                                      : vec4(across, -seen.z - 2.0 * near, -seen.z);
}
#else
#if DIMENSIONS == 3 || defined(SILT_DATA)
void show(vec3 normal, vec3 at, vec3 flow) {
#ifdef SILT_DATA
    vec3 x = (at - camera.to_eye[3].xyz) * mat3(camera.to_eye);
    vec3 color = style.velocity + cross(style.spin, x - style.origin.xyz) + flow;
#else
    vec3 color = silt_linear(style.color.rgb);
#endif
    silt_write_gbuffer(vec4(color, style.face == 0 ? style.presence : -at.z), normal, style.gloss, -at.z);
#if DIMENSIONS == 3
    silt_depth = style.face < 0 ? 1.0 - silt_encode_depth(-at.z) : silt_encode_depth(-at.z);
#endif
}
#endif

#if defined(SILT_TRIANGLES)
in vec3 seen;
in vec3 facing;
in vec3 flow;

// Only the far side of a container is drawn, so that what it holds can be seen.
void main() {
    if (style.kind.y < 0 && style.face == 0 && gl_FrontFacing == (style.color.w > 0.0)) {
        discard;
    }
    vec3 face = cross(dFdx(seen), dFdy(seen));
    show(normalize(dot(facing, face) < 0.0 ? -facing : facing), seen, flow);
}
#elif DIMENSIONS == 2
// A solid is filled and bevelled. A container or a hollow shape is a line, on its outside.
bool silt_draw() {
    vec2 x = silt_this_pixel() / camera.focal - camera.to_eye[3].xy;
    float bevel = max(2.0, camera.size.y / 150.0);
    SiltShape shape = drawn();
    int side = shape.side;
    vec3 p = silt_unrotate(style.rotation, vec3(x, 0.0) - style.origin.xyz);
    SiltGap gap = silt_gap(shape, p, bevel / camera.focal);
    float depth = -gap.width * camera.focal;
    depth = side > 0 ? depth : side < 0 ? min(depth, bevel - depth) : depth + 0.25 * bevel;
#ifdef SILT_DATA
    show(vec3(0.0), silt_unproject(silt_this_pixel(), -camera.to_eye[3].z), vec3(0.0));
    return depth > 0.0;
#endif
    float slope = 0.8 * (1.0 - smoothstep(0.0, bevel, depth));
    vec3 normal = normalize(vec3(slope * silt_rotate(style.rotation, gap.normal).xy, 1.0));
    vec3 lit = silt_shade(silt_linear(style.color.rgb), normal, 0.9);
    silt_pixel = style.presence * vec4(lit, 1.0) * clamp(depth + 0.5, 0.0, 1.0);
    return true;
}
#else
#ifdef SILT_DATA
const float NEAR_ENOUGH = 0.002; // in pixels
#else
const float NEAR_ENOUGH = 0.05;
#endif

// Newton's method along the ray, as for a sweep. A container is met from beyond its far side.
bool silt_draw() {
    vec2 pixel = silt_this_pixel();
    vec3 ray = silt_ray_of(pixel);
    mat3 to_world = transpose(mat3(camera.to_eye));
    vec3 eye = to_world * (silt_eye(pixel) - camera.to_eye[3].xyz);
    vec3 p = silt_unrotate(style.rotation, eye - style.origin.xyz);
    vec3 d = silt_unrotate(style.rotation, to_world * ray);
    SiltShape shape = drawn();
    SiltGap gap = silt_convex_gap(shape, p);
    float t = -gap.width / dot(gap.normal, d);
    bool met = t > 0.0;
    if (shape.kind == SILT_PLANE) { // as far as the domain goes
        vec3 x = eye + t * (to_world * ray);
        float margin = 1e-3 * length(style.domain_max - style.domain_min.xyz);
        met = met && silt_max_component(max(style.domain_min.xyz - x, x - style.domain_max.xyz)) < margin;
    } else {
        float way = (style.face == 0 ? shape.side < 0 : style.face < 0) || gap.width < 0.0 ? -1.0 : 1.0;
        t = way > 0.0 ? 0.0 : length(p) + 1.01 * (length(shape.size) + shape.rounding);
        met = false;
        for (int k = 0; k < 40 && !met; k++) {
            gap = silt_convex_gap(shape, p + t * d);
            float rate = -way * dot(gap.normal, d);
            met = gap.width < NEAR_ENOUGH / silt_zoom(max(t, 1e-20));
            if (rate <= 0.0) {
                break;
            }
            t += way * gap.width / rate * (met ? 0.0 : 0.9999);
        }
    }
    // A container of glass has only a rim for a top.
    if (style.face != 0 && shape.side < 0 && shape.rounding == 0.0 && gap.normal.y > 0.99) {
        met = met && silt_convex_gap(shape, (p + t * d) * vec3(1.0, 0.0, 1.0)).width > -0.05 * min(shape.size.y, min(shape.size.x, shape.size.z));
    }
    if (!met || !(t > 0.0)) {
        return false;
    }
    vec3 normal = mat3(camera.to_eye) * silt_rotate(style.rotation, gap.normal);
    show(dot(normal, ray) > 0.0 ? -normal : normal, silt_eye(pixel) + t * ray, vec3(0.0));
    return true;
}
#endif
#endif
