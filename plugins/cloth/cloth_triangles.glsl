// The bending, pressure and tearing of triangles. Edge k lies opposite corner k.
//
// A triangle's curvature is the sum, over its edges, of kappa_k n_k n_k^T, where n_k is the edge's normal in the
// plane, and kappa_k is the triangle's share of the fold there over half its height (Grinspun et al. 2006). The energy
// is B/2 |curvature|^2 for each unit of area, which unlike a spring on each hinge is alike in every direction.

#ifdef KERNEL_inspect_triangles
// Tears, opens the hinges beside a tear, and lets a leak spread. A triangle that is pinned at every corner is a clamp,
// so the one beside it takes the whole of their fold.
void inspect_triangles(int t) {
    ivec4 c = corners_of_triangles(t);
    Threads f = threads_of(unpack_gradients(gradients(t)), separation(position(c.y), position(c.x)), separation(position(c.z), position(c.x)));
    bool tears = (param.tear_strain > 0.0 && strain_of(f) > param.tear_strain) || !alive(c.x) || !alive(c.y) || !alive(c.z);
    if (tears) {
        set_torn(1);
        set_gradients(uvec4(0u));
    }
    bool gone = tears || torn(t) != 0;
    bool leaks = gone;
    vec3 shares = uintBitsToFloat(rest_shares(t).xyz);
    for (int k = 0; k < 3; k++) {
        int other = t + (int(across(t)[k]) >> 2);
        int wing = c.x + int(wings(t)[k]);
        bool held = pinned(c[(k + 1) % 3]) != 0 && pinned(c[(k + 2) % 3]) != 0;
        bool clamps = held && pinned(c[k]) != 0;
        bool clamped = held && pinned(wing) != 0;
        bool is_free = shares[k] < 0.0 || gone || torn(other) != 0 || !alive(wing);
        shares[k] = is_free ? -1.0 : clamps ? 0.0 : clamped ? 1.0 : shares[k];
        leaks = leaks || outside(other) == 0;
    }
    set_hinge_shares(uvec4(floatBitsToUint(shares), 0u));
    if (leaks) {
        set_outside(0);
    }
}
#endif

#ifdef KERNEL_bend_triangles
float fold_angle(vec3 normal, vec3 edge, vec3 to_wing) {
    return atan(length(edge) * dot(normal, to_wing), dot(normal, cross(to_wing, edge)) + TINY);
}

vec3 wrap_angles(vec3 angles) { return angles - 2.0 * PI * round(angles / (2.0 * PI)); }

// A free edge bends as it likes, and so bears no moment.
mat3 free_edge(mat3 stiffness, vec3 column, float diagonal, bool is_free) {
    return stiffness - outerProduct(column, column) * (is_free && diagonal > 1e-4 ? 1.0 / diagonal : 0.0);
}

// Finds the derivative of the triangle's energy by the fold at each edge.
void bend_triangles(int t) {
    ivec4 c = corners_of_triangles(t);
    ivec3 wing = c.x + ivec3(wings(t).xyz);
    vec3 p1 = in_space(separation(position(c.y), position(c.x)));
    vec3 p2 = in_space(separation(position(c.z), position(c.x)));
    vec3 normal = cross(p1, p2);
    vec3 angles = vec3(fold_angle(normal, p2 - p1, in_space(separation(position(wing.x), position(c.y)))),
                       fold_angle(normal, -p2, in_space(separation(position(wing.y), position(c.z)))),
                       fold_angle(normal, p1, in_space(separation(position(wing.z), position(c.x)))));
    vec3 folds = wrap_angles(angles - uintBitsToFloat(rest_angles(t).xyz));
    vec3 ahead = folds + param.fold_lead * wrap_angles(folds - uintBitsToFloat(last_folds(t).xyz));
    set_last_folds(uvec4(floatBitsToUint(folds), 0u));

    Gradients g = unpack_gradients(gradients(t));
    vec3 squares = max(vec3(dot(g.at0, g.at0), dot(g.at1, g.at1), dot(g.at2, g.at2)), 1e-15);
    vec3 products = vec3(dot(g.at1, g.at2), dot(g.at2, g.at0), dot(g.at0, g.at1));
    vec3 cosines = products * products / (squares.yzx * squares.zxy); // squared, of the angle at each corner
    mat3 stiffness = mat3(1.0, cosines.z, cosines.y, cosines.z, 1.0, cosines.x, cosines.y, cosines.x, 1.0);
    vec3 shares = uintBitsToFloat(hinge_shares(t).xyz);
    stiffness = free_edge(stiffness, stiffness[0], stiffness[0].x, shares.x < 0.0);
    stiffness = free_edge(stiffness, stiffness[1], stiffness[1].y, shares.y < 0.0);
    stiffness = free_edge(stiffness, stiffness[2], stiffness[2].z, shares.z < 0.0);
    vec3 to_curvature = 2.0 * max(shares, 0.0) * sqrt(squares);
    vec3 own = param.bending_modulus * rest_area(g) * to_curvature * (stiffness * (to_curvature * ahead));
    set_moments(uvec4(floatBitsToUint(own), 0u));
}
#endif

#ifdef KERNEL_load_triangles
// The moment at an edge turns both of its triangles. This one's part is a force along its normal at each corner.
void load_triangles(int t) {
    ivec4 c = corners_of_triangles(t);
    vec p1 = separation(position(c.y), position(c.x));
    vec p2 = separation(position(c.z), position(c.x));
    vec3 moment = uintBitsToFloat(moments(t).xyz);
    for (int k = 0; k < 3; k++) {
        int link = int(across(t)[k]);
        uvec4 theirs = moments(t + (link >> 2));
        moment[k] += link == 0 ? 0.0 : uintBitsToFloat((link & 3) == 1 ? theirs.x : (link & 3) == 2 ? theirs.y : theirs.z);
    }
    vec torque = moment.x * unit_or_zero(p2 - p1) - moment.y * unit_or_zero(p2) + moment.z * unit_or_zero(p1);
    Gradients g = unpack_gradients(gradients(t));
    vec3 area = torn(t) != 0 ? vec3(0.0) : 0.5 * cross(in_space(p1), in_space(p2));
    float least = 0.5 * rest_area(g); // a triangle that is crushed has no normal to speak of
    float scale = least > 0.0 ? 0.5 / max(dot(area, area), least * least) : 0.0;
    vec3 bending = -scale * vec3(dot(torque, p2 - p1), -dot(torque, p2), dot(torque, p1));
    Threads f = threads_of(g, p1, p2);
    float shear = abs(dot(unit_or_zero(f.warp), unit_or_zero(f.weft)));
    set_facing(uvec4(floatBitsToUint(area), floatBitsToUint(max(strain_of(f), 0.0))));
    set_corner_loads(uvec4(floatBitsToUint(bending + param.pressure * float(outside(t)) / 3.0), floatBitsToUint(shear)));
}
#endif
