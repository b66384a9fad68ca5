// What a kernel that reads `colliders.properties` may ask of a wall or collider that it has met.
#define COLLIDER_PROPERTIES

struct Properties {
    float slip;    // of liquids along it, from 0 to 1; negative if the scene does not say
    float density; // of a dynamic body; otherwise 0
    vec position;  // of a collider
    float depth;   // that is sure to be solid behind the surface: 0 for a mesh or a shell
};

Properties properties_of(Contact met) {
#ifdef SILT_HAS_COLLIDERS
    if (met.silt_row >= 0) {
        vec4 material = silt_floats(SILT_COLLIDERS, met.silt_row, 7);
        SiltShape shape = silt_shape_of(met.silt_row);
        float depth = 2.0 * (shape.rounding + min(min(shape.size.x, shape.size.y), shape.size[DIMENSIONS - 1]));
        depth = shape.kind == SILT_MESH || shape.side == 0 ? 0.0 : shape.kind == SILT_PLANE || shape.side < 0 ? 1e30 : depth;
        return Properties(material.z, material.w, vec(silt_floats(SILT_COLLIDERS, met.silt_row, 0)), depth);
    }
#endif
    return Properties(world.silt_period.w, 0.0, vec(0.0), 1e30);
}

// A contact with the collider that has this id, which an earlier kernel has kept. It is not `found` for 0.
Contact contact_with(uint collider, vec normal) {
    int row = SILT_WALL;
#ifdef SILT_HAS_COLLIDERS
    row = silt_find_row(SILT_COLLIDERS, collider);
#endif
    if (collider != 0u) {
        silt_ask_about(vec3(0.0), SILT_EVERYWHERE, false);
    }
    return Contact(row >= 0, 0.0, normal, collider, row SILT_ALSO(vec(0.0)));
}

// As surface_velocity, for such a contact. It does not say which part of a deforming mesh was met, so this takes the part
// that is nearest to x as the step starts, if that is within `reach`.
vec surface_velocity_near(Contact met, vec x, float reach) {
#if defined(SILT_HAS_DEFORMING) && defined(SILT_HAS_COLLIDERS)
    if (met.silt_row >= 0 && silt_shape_of(met.silt_row).deforms) {
        SiltTransform transform = silt_transform_of(SILT_COLLIDERS, met.silt_row);
        SiltShape shape = silt_before(silt_shape_of(met.silt_row), world.dt);
        vec3 carried = silt_velocity_at(transform, silt_vec3(x), world.dt) * world.dt;
        vec3 p = silt_unrotate(transform.rotation, silt_vec3(x) - transform.origin + carried);
        silt_nearest_triangle = -1;
        SiltGap gap = silt_mesh_gap(shape, p, reach);
        met.silt_flow = vec(silt_rotate(transform.rotation, silt_flow_under(shape, silt_nearest_triangle, gap, p)));
    }
#endif
    return surface_velocity(met, x);
}

// The surface that a dynamic body would land on, if it is within about `reach` of the body's underside.
// Its distance is from the body's position.
Contact floor_under(Contact body, float reach) {
    Contact best = Contact(false, 1e38, vec(0.0), 0u, SILT_WALL SILT_ALSO(vec(0.0)));
#ifdef SILT_HAS_COLLIDERS
    if (properties_of(body).density > 0.0 && world.gravity != vec(0.0)) {
        SiltShape shape = silt_shape_of(body.silt_row);
        vec down = normalize(world.gravity);
        vec3 own_down = silt_unrotate(silt_floats(SILT_COLLIDERS, body.silt_row, 1), silt_vec3(down));
        own_down.xz = shape.kind == SILT_CYLINDER ? vec2(length(own_down.xz), 0.0) : own_down.xz;
        float drop = max(dot(abs(own_down), shape.size) + shape.rounding - 0.25 * reach, 0.0);
        Surfaces near = silt_surfaces_except(body.silt_row, properties_of(body).position + drop * down, 1.25 * reach);
        for (int k = 0; k < 3; k++) {
            Contact met = near.at[k];
            met.distance -= drop * dot(down, met.normal);
            if (met.found && dot(down, met.normal) < -0.5 && met.distance < best.distance) {
                best = met;
            }
        }
    }
#endif
    return best;
}
