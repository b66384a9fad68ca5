// Moves a render mesh with its particles. See render_mesh.h.

#if defined(SILT_MESH_PLACES)
void silt_run(int v) {
    uvec4 vertex = silt_vertices(v);
    vec3 weights = uintBitsToFloat(vertex.xyz);
    ivec4 corners;
    bool shown = silt_follow(vertex.w, corners);
    vec x = position(corners.x);
    x += weights.x * separation(position(corners.y), x) + weights.y * separation(position(corners.z), x) +
         weights.z * separation(position(corners.w), x);
    silt_result = vec4(silt_vec3(x), shown ? radius(corners.x) : -1.0);
}

#elif defined(SILT_MESH_SHOWN)
// The last word is 0 if it is hidden, 1 for a sheet and 2 for a solid. A triangle between two tetrahedra shows if
// just one of them does, and faces away from that.
void silt_run(int f) {
    uvec4 face = silt_faces(f);
    ivec4 corners;
    bool shown = silt_follow(face.w, corners);
    bool other = false;
    if (face.w == SILT_NO_ANCHOR) {
        shown = min(min(silt_places(int(face.x)).w, silt_places(int(face.y)).w), silt_places(int(face.z)).w) > 0.0;
    } else if (f >= silt_args.x && f < silt_args.y) {
        other = silt_follow(silt_beyond(f - silt_args.x), corners);
    }
    silt_result = uvec4(other ? face.xzy : face.xyz, shown == other ? 0u : (face.w & 3u) == 3u ? 2u : 1u);
}

#elif defined(SILT_MESH_NORMALS)
vec3 silt_unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

// Weighted by angle (Thurmer and Wuthrich 1998). The first faces of a vast fan are enough.
void silt_run(int v) {
    vec3 x = silt_places(v).xyz;
    vec3 sum = vec3(0.0);
    for (int entry = int(silt_incidence(v)), end = min(int(silt_incidence(v + 1)), entry + 1024); entry < end; entry++) {
        ivec4 face = ivec4(silt_shown(int(silt_incidence(entry))));
        ivec2 others = face.x == v ? face.yz : face.y == v ? face.zx : face.xy;
        vec3 a = silt_unit(separation(silt_places(others.x).xyz, x));
        vec3 b = silt_unit(separation(silt_places(others.y).xyz, x));
        vec3 normal = cross(a, b);
        float sine = length(normal);
        if (face.w != 0 && sine > 1e-5) {
            sum += atan(sine, dot(a, b)) / sine * normal;
        }
    }
    silt_result = vec4(silt_unit(sum), 0.0);
}

#elif defined(SILT_MESH_LOOSE)
void silt_run(int i) {
    silt_result = silt_column0(i);
    if (i < silt_args.z && silt_vertices(i).w != 0xffffffffu) {
        silt_result.w = -abs(silt_result.w);
    }
}
#endif
