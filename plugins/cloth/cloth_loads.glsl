// What changes slowly, and so is held for several steps: bending, pressure, the air, gravity and the scene's forces.

const float SKIN_FRICTION = 0.02; // both sides together, over the dynamic pressure

// On a flat plate, over the air's density and speed. Drag goes with the area that faces the flow. If lift and drag
// have the same coefficient, their sum is along the normal.
vec air_on_plate(vec area, vec flow) {
    vec way = unit_or_zero(flow);
    float facing_flow = dot(area, way);
    vec sideways = unit_or_zero(area) * sign(facing_flow);
    sideways -= dot(sideways, way) * way;
    return 0.5 * (abs(facing_flow) * (param.drag * flow + param.lift * length(flow) * sideways) + SKIN_FRICTION * length(area) * flow);
}

// Likewise on a cylinder, which feels the part of the flow that crosses it.
vec air_on_rope(vec along, float r, vec flow) {
    vec way = unit_or_zero(along);
    vec crossing = flow - dot(flow, way) * way;
    return r * length(along) * (param.drag * length(crossing) / max(length(flow), TINY) * crossing + SKIN_FRICTION * flow);
}

void gather_loads(int i) {
    vec x = position(i);
    vec v = velocity(i);
    vec flow = wind_at(x) - v;
    vec force = vec(0.0), area = vec(0.0), air = vec(0.0);
    float most_strain = 0.0;
#if DIMENSIONS == 3
    for_triangles(t, corner, i) {
        vec4 face = uintBitsToFloat(facing(t));
        uvec4 loads = corner_loads(t);
        force += face.xyz * uintBitsToFloat(corner == 0 ? loads.x : corner == 1 ? loads.y : loads.z);
        area += face.xyz;
        most_strain = max(most_strain, face.w);
    }
#endif
    for_links(e, corner, i) {
        if (snapped(e) == 0) {
            ivec4 ends = corners_of_links(e);
            vec d = separation(position(ends.y), position(ends.x));
            force += corner == 0 ? -couple(e) : couple(e);
            most_strain = max(most_strain, length(d) / rest_length(e) - 1.0);
#if DIMENSIONS == 2
            area += vec(d.y, -d.x);
            force += 0.5 * vec(d.y, -d.x) * param.pressure * float(link_outside(e));
#else
            air += air_on_rope(0.5 * d, radius(i), flow);
#endif
        }
    }
    air = (air + air_on_plate(own_area(i) * unit_or_zero(area), flow)) * param.air_density * length(flow) / mass(i) + param.damping * flow;
    air /= max(param.load_time * length(air) / max(length(flow), TINY), 1.0); // never past the air's own speed
    set_load(force / mass(i) + air + acceleration_over(x, v, param.load_time));
    set_strain(most_strain);
}
