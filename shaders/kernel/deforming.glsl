// The surface of a mesh that deforms. Within a frame, each corner moves at a steady velocity.

// The mesh as it was this much earlier.
SiltShape silt_before(SiltShape shape, float seconds) {
    shape.ago += seconds;
    return shape;
}

// The weights of a triangle's corners at a point on it. One with no area is taken for an edge.
vec3 silt_weights(SiltTriangle t, vec3 p) {
    vec3 ab = t.b - t.a;
    vec3 ac = t.c - t.a;
    vec3 normal = cross(ab, ac);
    float area = dot(normal, normal);
    vec2 uv = vec2(dot(cross(p - t.a, ac), normal), dot(cross(ab, p - t.a), normal)) / max(area, 1e-36);
    if (DIMENSIONS == 2 || area <= max(1e-8 * dot(ab, ab) * dot(ac, ac), 1e-36)) {
        bool first = dot(ab, ab) >= dot(ac, ac);
        vec3 edge = first ? ab : ac;
        uv = (first ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) * dot(p - t.a, edge) / max(dot(edge, edge), 1e-36);
    }
    uv = max(uv, 0.0);
    uv /= max(uv.x + uv.y, 1.0);
    return vec3(1.0 - uv.x - uv.y, uv);
}

vec3 silt_blend(SiltTriangle t, vec3 weights) { return t.a + weights.y * (t.b - t.a) + weights.z * (t.c - t.a); }

// The velocity, in the mesh's own frame, of the point that a gap from this triangle to p starts at.
vec3 silt_flow_under(SiltShape shape, int index, SiltGap gap, vec3 p) {
    vec3 flow = vec3(0.0);
    if (shape.deforms && index >= 0) {
        vec3 weights = silt_weights(silt_triangle_of(shape, index, shape.size), p - gap.width * gap.normal);
        flow = silt_blend(silt_corner_velocities(shape, index, shape.size), weights);
    }
    return flow;
}

// Axes that turn with a triangle: along its first edge, across that, and out of its face.
mat3 silt_axes_of(SiltTriangle t) {
    vec3 along = t.b - t.a;
    vec3 normal = cross(along, DIMENSIONS == 2 ? vec3(0.0, 0.0, 1.0) : t.c - t.a);
    mat3 axes = mat3(1.0);
    if (dot(normal, normal) > 1e-36) {
        axes = mat3(normalize(along), cross(normalize(normal), normalize(along)), normalize(normal));
    }
    return axes;
}

// Where a point that is fixed to the nearest part of the surface will be, this much later. The
// search widens until it finds that part, since a wide one is slow.
vec3 silt_follow_surface(SiltShape shape, vec3 p, float seconds) {
    vec3 diagonal = uintBitsToFloat(silt_geometry(shape.at + 1).xyz) - uintBitsToFloat(silt_geometry(shape.at).xyz);
    float reach = length(shape.size * diagonal) / 256.0;
    SiltGap gap;
    silt_nearest_triangle = -1;
    for (int k = 0; k < 12 && silt_nearest_triangle < 0; k++) {
        gap = silt_mesh_gap(shape, p, reach);
        reach *= 4.0;
    }
    if (silt_nearest_triangle < 0) {
        return p;
    }
    SiltTriangle now = silt_triangle_of(shape, silt_nearest_triangle, shape.size);
    SiltTriangle then = silt_triangle_of(silt_before(shape, -seconds), silt_nearest_triangle, shape.size);
    vec3 weights = silt_weights(now, p - gap.width * gap.normal);
    vec3 foot = silt_blend(now, weights);
    return p + (silt_blend(then, weights) - foot) + (silt_axes_of(then) - silt_axes_of(now)) * ((p - foot) * silt_axes_of(now));
}

// For how long a point surely loses no more than `room` of its gap from a triangle, whose corners move by `v` as seen
// from the point. This is conservative advancement (Mirtich 1996), by the better of two bounds.
//
// The triangle is behind a plane through its nearest point, so it is safe until a corner has come that far past the
// plane. But a triangle that tilts as a particle slides on it always has such a corner. So also: only what is within
// gap + u t of the nearest point can matter, where u is the corners' greatest speed, and there it closes at no more than
// that distance times the tilt, more than at the nearest point.
float silt_safe_time(SiltTriangle t, SiltTriangle v, vec3 p, SiltGap gap, float rate, float room) {
    vec3 rates = gap.normal * mat3(v.a, v.b, v.c);
    vec3 rooms = max(gap.normal * mat3(p - t.a, p - t.b, p - t.c) - gap.width, 0.0) + room;
    float by_corners = 1.0 / max(silt_max_component(rates / rooms), 1e-30);

    vec3 ab = t.b - t.a;
    vec3 ac = DIMENSIONS == 2 ? vec3(0.0, 0.0, 1.0) : t.c - t.a;
    float across = DIMENSIONS == 2 ? 0.0 : rates.z - rates.x;
    float area = length(cross(ab, ac));
    float tilt = length((rates.y - rates.x) * ac - across * ab) / max(area, 1e-18);
    float linear = max(rate + tilt * gap.width, 0.0);
    float square = tilt * sqrt(max(dot(v.a, v.a), max(dot(v.b, v.b), dot(v.c, v.c))));
    float by_tilt = 2.0 * room / max(linear + sqrt(linear * linear + 4.0 * square * room), 1e-30);
    return area > 1e-18 ? max(by_corners, by_tilt) : by_corners;
}
