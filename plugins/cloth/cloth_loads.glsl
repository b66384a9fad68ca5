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
    Air air = air_at(x, max(0.6 * max(param.sheet_span, param.rope_span), radius(i)));
    vec flow = air.velocity + param.flutter * air.eddies - v;
    vec force = vec(0.0), area = vec(0.0), drag = vec(0.0);
    float most_strain = 0.0, most_skew = 0.0, broadside = 0.0;
#if DIMENSIONS == 3
    for_triangles(t, corner, i) {
        vec4 face = uintBitsToFloat(facing(t));
        uvec4 loads = corner_loads(t);
        force += face.xyz * uintBitsToFloat(corner == 0 ? loads.x : corner == 1 ? loads.y : loads.z);
        area += face.xyz;
        most_strain = max(most_strain, face.w);
        most_skew = max(most_skew, uintBitsToFloat(loads.w));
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
            drag += air_on_rope(0.5 * d, radius(i), flow);
            broadside += radius(i) * length(d);
#endif
        }
    }
    area = own_area(i) * unit_or_zero(area);
    float to_rate = param.air_density * length(flow) / mass(i);
    vec a = force / mass(i) + to_rate * (drag + air_on_plate(area, flow)) + param.damping * flow + acceleration(x, v);
    // Drag that was held would feed any vibration that reverses meanwhile. So each step takes it afresh, at this rate.
    float rate = to_rate * 0.5 * max(param.drag, param.lift) * (length(area) + broadside) + param.damping + air.drag;
    set_load(a + rate * v);
    set_drag_rate(rate);
    set_strain(most_strain);
    set_skew(most_skew);
    // The clearance from colliders follows this. If it followed every vibration, it would feed them.
    set_peak_strain(max(most_strain, peak_strain(i) * (1.0 - min(0.5 * param.load_time, 1.0))));
}
