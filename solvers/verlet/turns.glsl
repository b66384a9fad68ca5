// How far a node has turned from its rest shape: a unit quaternion with w >= 0, kept as its vector
// part. In 2D that is along z, and is kept as x.

vec4 quaternion_of(vec kept) {
    vec3 axis = DIMENSIONS == 2 ? vec3(0.0, 0.0, kept.x) : vec3(kept.xy, kept[DIMENSIONS - 1]);
    return vec4(axis, sqrt(max(1.0 - dot(axis, axis), 0.0)));
}

vec kept_as(vec4 q) { return vec(DIMENSIONS == 2 ? q.zxy : q.xyz) * (q.w < 0.0 ? -1.0 : 1.0); }

vec3 in_space(vec v) { return vec3(v.xy, DIMENSIONS == 2 ? 0.0 : v[DIMENSIONS - 1]); }

vec turned(vec4 q, vec v) { return v + 2.0 * vec(cross(q.xyz, cross(q.xyz, in_space(v)) + q.w * in_space(v))); }

// First q, then the least turn that takes the direction a to b.
vec4 turned_further(vec4 q, vec a, vec b) {
    vec4 p = vec4(cross(in_space(a), in_space(b)), 1.0 + dot(a, b));
    p = p.w > 1e-6 ? normalize(p) : vec4(0.0, 0.0, 1.0, 0.0);
    return vec4(p.w * q.xyz + q.w * p.xyz + cross(p.xyz, q.xyz), p.w * q.w - dot(p.xyz, q.xyz));
}

vec direction_of(vec v, vec otherwise) { return dot(v, v) > 1e-24 ? normalize(v) : otherwise; }

// Some direction at right angles to n.
vec across(vec n) { return direction_of(vec(vec3(-n.y, n.x, 0.0)), vec(vec3(1.0, 0.0, 0.0))); }
