// Draws one collider. A 3D mesh is rasterised. Anything else covers its rectangle of the picture,
// and each pixel asks the distance functions that particles ask.

layout(std140) uniform SiltView {
    mat4 to_eye;
    vec2 size;
    float focal;
    float target_distance;
    vec4 lens;
    vec4 origin;
    vec4 turn;
    vec4 extent; // w is the rounding
    ivec4 kind;
    vec4 color; // w is 1, or -1 if the triangles face inwards
    vec4 domain_min;
    vec4 domain_max;
} view;

#ifdef SILT_VERTEX
out vec3 seen;
out vec3 facing;

void main() {
    uvec4 corner = silt_geometry(silt_corners_at(view.kind.z, view.kind.w) + gl_VertexID);
    vec3 p = view.extent.xyz * uintBitsToFloat(corner.xyz);
    vec3 normal = vec3((uvec3(corner.w) >> uvec3(0u, 10u, 20u)) & 1023u) - 511.5;
    seen = (view.to_eye * vec4(view.origin.xyz + silt_turn(view.turn, p), 1.0)).xyz;
    facing = mat3(view.to_eye) * silt_turn(view.turn, normalize(normal / view.extent.xyz));
    float near = 1e-4 * view.target_distance;
    gl_Position = vec4(seen.xy * 2.0 * view.focal / view.size, -seen.z - 2.0 * near, -seen.z);
}
#else
layout(location = 0) out vec4 silt_pixel;

SiltShape drawn() {
    return SiltShape(view.extent.xyz, view.extent.w, view.kind.x, view.kind.y, view.kind.z,
                     view.kind.w);
}

void show(vec3 normal, vec3 at) {
    gl_FragDepth = silt_depth(length(at), view.target_distance);
    silt_pixel = vec4(silt_shade(silt_linear(view.color.rgb), normal, -normalize(at), 1.0), 1.0);
}

#if defined(SILT_TRIANGLES)
in vec3 seen;
in vec3 facing;

// Only the far side of a container is drawn, so that what it holds can be seen.
void main() {
    if (view.kind.y < 0 && gl_FrontFacing == (view.color.w > 0.0)) {
        discard;
    }
    vec3 face = cross(dFdx(seen), dFdy(seen));
    show(normalize(dot(facing, face) < 0.0 ? -facing : facing), seen);
}
#elif DIMENSIONS == 2
// A solid is filled and bevelled. A container or a hollow shape is a line, on its outside.
void main() {
    vec2 x = (gl_FragCoord.xy - 0.5 * view.size) / view.focal - view.to_eye[3].xy;
    float bevel = max(2.0, view.size.y / 150.0);
    SiltShape shape = drawn();
    int side = shape.side;
    vec3 p = silt_unturn(view.turn, vec3(x, 0.0) - view.origin.xyz);
    SiltGap gap = silt_gap(shape, p, bevel / view.focal);
    float depth = -gap.width * view.focal;
    depth = side > 0 ? depth : side < 0 ? min(depth, bevel - depth) : depth + 0.25 * bevel;
    float slope = 0.8 * (1.0 - smoothstep(0.0, bevel, depth));
    vec3 normal = normalize(vec3(slope * silt_turn(view.turn, gap.normal).xy, 1.0));
    vec3 lit = silt_shade(silt_linear(view.color.rgb), normal, vec3(0.0, 0.0, 1.0), 0.9);
    silt_pixel = vec4(lit, 1.0) * clamp(depth + 0.5, 0.0, 1.0);
}
#else
// Newton's method along the ray, as for a sweep. A container is met from beyond its far side.
void main() {
    vec3 ray = normalize(vec3(gl_FragCoord.xy - 0.5 * view.size, -view.focal));
    mat3 to_world = transpose(mat3(view.to_eye));
    vec3 eye = -(to_world * view.to_eye[3].xyz);
    vec3 p = silt_unturn(view.turn, eye - view.origin.xyz);
    vec3 d = silt_unturn(view.turn, to_world * ray);
    SiltShape shape = drawn();
    SiltGap gap = silt_convex_gap(shape, p);
    float t = -gap.width / dot(gap.normal, d);
    bool met = t > 0.0;
    if (shape.kind == SILT_PLANE) { // as far as the domain goes
        vec3 x = eye + t * (to_world * ray);
        float margin = 1e-3 * length(view.domain_max - view.domain_min);
        met = met && silt_largest(max(view.domain_min.xyz - x, x - view.domain_max.xyz)) < margin;
    } else {
        float way = shape.side < 0 || gap.width < 0.0 ? -1.0 : 1.0;
        t = way > 0.0 ? 0.0 : length(p) + 1.01 * (length(shape.size) + shape.rounding);
        met = false;
        for (int k = 0; k < 40 && !met; k++) {
            gap = silt_convex_gap(shape, p + t * d);
            float rate = -way * dot(gap.normal, d);
            met = gap.width < 0.05 * t / view.focal;
            if (rate <= 0.0) {
                break;
            }
            t += way * gap.width / rate * (met ? 0.0 : 0.9999);
        }
    }
    if (!met || !(t > 0.0)) {
        discard;
    }
    vec3 normal = mat3(view.to_eye) * silt_turn(view.turn, gap.normal);
    show(dot(normal, ray) > 0.0 ? -normal : normal, t * ray);
}
#endif
#endif
