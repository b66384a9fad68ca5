// What each cell holds: solid, liquid and air.

#ifdef KERNEL_find_solids
// A surface with less than a cell of solid behind it is thickened, so that it closes faces.
void find_solids(int n) {
    float h = param.cell;
    vec x = node_position(n);
    Surfaces near = surfaces_near(x, (SOLID_REACH + 0.5) * h);
    float room = 1.0;
    float gap = SOLID_REACH;
    uint nearest = 0u;
    for (int k = 0; k < 3; k++) {
        Contact met = near.at[k];
        float distance = met.distance / (met.collider == 0u ? dot(abs(met.normal), lattice_spacing) : h);
        float padded = distance - 0.5 * max(1.0 - properties_of(met).depth / h, 0.0);
        room *= met.found ? share_within(distance) : 1.0;
        if (met.found && met.collider != 0u && padded < gap) {
            gap = padded;
            set_away(met.normal);
            nearest = met.collider;
        }
    }
    // No particle fits under a body that is on a floor, so it is taken to reach down to that.
    Contact body = contact_with(nearest, vec(0.0));
    Contact ground = floor_under(body, FILM * h);
    float rise = (FILM + 0.5) * h - height_over(ground, body, x);
    if (ground.found && rise > 0.0) {
        Contact over = nearest_collider(x + rise * ground.normal + world.dt * surface_velocity(body, x), SOLID_REACH * h);
        gap = over.collider == nearest ? min(gap, over.distance / h) : gap;
    }
    set_solid(nearest);
    set_nearness(SOLID_REACH - gap);
    set_solid_share(1.0 - room);
}
#endif

#ifdef KERNEL_fill_cells
bool is_beyond_a_sheet(int n, int other) { return dot(away(n), away(other)) < -0.5; }

// The share of the cube round a face that is not solid (Batty, Bertails and Bridson 2007). A missing
// node may be deep in a solid, and must not pass for air.
float openness_of(int n, int a) {
    int m = below(n, a);
    float share = 0.5 + 0.5 * (gap_at(n) + gap_at(m));
    bool parted = is_beyond_a_sheet(n, m) && away(n)[a] > 0.0 && away(m)[a] < 0.0;
    Contact met = contact_with(solid(n), away(n));
    if (share < 0.6 && properties_of(met).depth < param.cell) { // near a corner, the normals do not tell
        vec x = node_position(n);
        parted = parted || sweep(x + world.dt * velocity_of_solid(met, x), -vec(axis_step(a)) * lattice_spacing, 0.02 * param.cell).found;
    }
    return parted || !node_exists(m) || share < 0.05 ? 0.0 : min(share, 1.0);
}

// The liquid's share of the room round a node. In and near a solid too few particles count, so the nodes
// round it are pooled.
float fullness_of(int n) {
    float own = crowding(n) / max(1.0 - solid_share(n), 0.05);
    bool thin = properties_of(contact_with(solid(n), away(n))).depth < 0.5 * param.cell;
    float pooling = 1.0 - smoothstep(0.2, 0.7, gap_at(n));
    vec2 pooled = vec2(0.0, 1e-3);
    for (int k = pooling > 0.0 ? 0 : NEAR_NODES; k < NEAR_NODES; k++) {
        int m = node_near(n, near_step(k));
        vec to_other = vec(near_step(k));
        bool behind = is_beyond_a_sheet(n, m) || (thin && min(gap_at(n) + dot(away(n), to_other), gap_at(m) - dot(away(m), to_other)) < -0.501);
        float share = behind ? 0.0 : product_of(2.0 - abs(to_other));
        pooled += share * vec2(crowding(m), 1.0 - solid_share(m));
    }
    return mix(own, pooled.x / pooled.y, pooling);
}

void fill_cells(int n) {
    vec centre = node_position(n);
    vec v = mix(velocity_of_solid(contact_with(solid(n), away(n)), centre), momentum(n) / max(weight(n), 1e-30), greaterThan(weight(n), vec(0.0)));
    vec open = vec(0.0);
    vec forced = v;
    for_axes(a) {
        open[a] = is_walled(node_cell(n), a) ? 0.0 : openness_of(n, a);
        forced[a] += param.kick_time * acceleration(face_position(centre, a), v)[a];
    }
    set_openness(open);
    set_fullness(fullness_of(n));
    set_former(v);
    set_flow(forced);
}
#endif

#ifdef KERNEL_blur_surface
void blur_surface(int n) {
    vec2 pooled = vec2(0.0, 1e-3);
    for (int k = 0; k < NEAR_NODES; k++) {
        int m = node_near(n, near_step(k));
        float room = 1.0 - solid_share(m);
        pooled += product_of(2.0 - abs(vec(near_step(k)))) * vec2(min(crowding(m), room), room);
    }
    set_blurred(pooled.x / pooled.y);
}
#endif

#ifdef KERNEL_curve_surface
// Laplace's pressure: sigma times the divergence of the unit normal, which is found at the cell's corners.
void curve_surface(int n) {
    float curvature = 0.0;
    for (int corner = 0; corner < CHILDREN; corner++) {
        ivec side = child_step(corner);
        vec inward = vec(0.0);
        for (int k = 0; k < CHILDREN; k++) {
            ivec end = child_step(k);
            inward += vec(2 * end - 1) / lattice_spacing * blurred(node_near(n, side + end - 1));
        }
        curvature -= dot(inward / max(length(inward), 0.02 / param.cell), vec(2 * side - 1) / lattice_spacing);
    }
    set_surface_impulse(param.kick_time * param.surface_tension / param.rest_density * curvature * 2.0 / float(CHILDREN));
}
#endif
