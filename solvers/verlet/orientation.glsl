// How far a node has turned from its rest shape: a unit quaternion with w >= 0, kept as its vector
// part. In 2D that is along z, and is kept as x.

vec4 unpack_quaternion(vec stored) {
    vec3 axis = DIMENSIONS == 2 ? vec3(0.0, 0.0, stored.x) : vec3(stored.xy, stored[DIMENSIONS - 1]);
    return vec4(axis, sqrt(max(1.0 - dot(axis, axis), 0.0)));
}

vec pack_quaternion(vec4 q) { return vec(DIMENSIONS == 2 ? q.zxy : q.xyz) * (q.w < 0.0 ? -1.0 : 1.0); }

vec3 to_vec3(vec v) { return vec3(v.xy, DIMENSIONS == 2 ? 0.0 : v[DIMENSIONS - 1]); }

vec rotate(vec4 q, vec v) { return v + 2.0 * vec(cross(q.xyz, cross(q.xyz, to_vec3(v)) + q.w * to_vec3(v))); }

// First q, then the least rotation that takes the direction a to b.
vec4 append_shortest_arc(vec4 q, vec a, vec b) {
    vec4 p = vec4(cross(to_vec3(a), to_vec3(b)), 1.0 + dot(a, b));
    p = p.w > 1e-6 ? normalize(p) : vec4(0.0, 0.0, 1.0, 0.0);
    return vec4(p.w * q.xyz + q.w * p.xyz + cross(p.xyz, q.xyz), p.w * q.w - dot(p.xyz, q.xyz));
}

vec normalize_or(vec v, vec fallback) { return dot(v, v) > 1e-24 ? normalize(v) : fallback; }

// Some direction at right angles to n.
vec perpendicular(vec n) { return normalize_or(vec(vec3(-n.y, n.x, 0.0)), vec(vec3(1.0, 0.0, 0.0))); }
