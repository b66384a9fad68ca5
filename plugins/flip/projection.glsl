// Making the flow free of divergence. The unknown is the pressure's impulse, q = p dt / rho, and the equation is
//
//     -div(openness grad q) = source - div(flow),
//
// in which a solid's own velocity counts through the closed share of each face. The free surface is where the
// fullness is one half. Beyond it, q is continued linearly (Gibou et al. 2002), which is second order.

#if defined(KERNEL_assemble) || defined(KERNEL_project)
// How far towards the centre of a cell of air the surface lies from that of a liquid one.
float surface_share(int liquid, int air) {
    float depth = depth_for(fullness(liquid));
    return max(depth / (depth - depth_for(fullness(air))), 0.03);
}

float impulse_at_surface(int liquid, int air) {
    return param.repeated ? 0.0 : mix(surface_impulse(liquid), surface_impulse(air), surface_share(liquid, air));
}
#endif

#if defined(COLLIDER_PROPERTIES) && !defined(KERNEL_extend)
Contact solid_of(int n) { return contact_with(solid(n), vec(0.0)); }
#endif

#if defined(KERNEL_project) || defined(KERNEL_begin_search) || defined(KERNEL_turn_search)
vec impulse_on_solid(int n, float q) { return -param.rest_density * product_of(lattice_spacing) * q * solid_area(n); }
#endif

#ifdef KERNEL_assemble
// A collider's area in this cell over the cell's volume, pointing into the liquid. A cell at the rim of a film
// also stands for the sector of it from there to the body's middle, so that a body can float off a floor.
vec find_solid_area(int n) {
    vec area = vec(0.0);
#ifdef SILT_HAS_COLLIDERS
    for_axes(a) {
        float low = is_walled(node_cell(n), a) ? 1.0 : openness(n)[a];
        float high = is_walled(node_cell(n) + axis_step(a), a) ? 1.0 : openness(above(n, a))[a];
        area[a] = solid(n) == 0u ? 0.0 : (high - low) / lattice_spacing[a];
    }
    Contact ground = floor_under(solid_of(n), FILM * param.cell);
    if (ground.found) {
        vec x = node_position(n);
        float upwards = dot(area, ground.normal);
        float sector = dot(x - properties_of(solid_of(n)).position, area - upwards * ground.normal) / (float(DIMENSIONS - 1) * param.cell);
        area -= clamp(1.5 - height_over(ground, solid_of(n), x) / param.cell, 0.0, 1.0) * (upwards + sector) * ground.normal;
    }
#endif
    return area;
}

// Particles drift together and apart, so some of each cell's excess is let out in a step. A cell is short only
// of what it would hold, on a surface of any slope, beside its emptiest neighbour.
float excess_of(float own, float emptiest) {
    float expected = mix(share_within(depth_for(emptiest) + 0.58), 1.0, smoothstep(0.55, 0.75, emptiest));
    return clamp(max(own - 1.0, 0.0) + min(own - expected, 0.0), -0.5, 0.5);
}

void assemble(int n) {
    vec couples = vec(0.0);
    float diagonal_sum = 0.0;
    float wanted = 0.0;
    float emptiest = 1.0;
    float open_share = 0.0;
    for_axes(a) {
        float h = lattice_spacing[a];
        for (int side = 0; side < 2; side++) {
            int other = side == 0 ? below(n, a) : above(n, a);
            int face = side == 0 ? n : other;
            float open = openness(face)[a];
            float conductance = open / (h * h);
            if (!is_liquid(fullness(other))) {
                conductance /= surface_share(n, other);
                wanted += conductance * impulse_at_surface(n, other);
            } else if (side == 0) {
                couples[a] = conductance;
            }
            diagonal_sum += conductance;
            wanted += float(1 - 2 * side) * open * flow(face)[a] / h;
            emptiest = open > 0.0 ? min(emptiest, fullness(other)) : emptiest;
            open_share += open / float(2 * DIMENSIONS);
        }
    }
    if (is_liquid(fullness(n)) && open_share > 0.0) {
        vec x = node_position(n);
        vec solid_velocity = velocity_of_solid(solid_of(n), x) + (param.repeated ? trial_velocity(solid_of(n), x) : vec(0.0));
        vec area = find_solid_area(n);
        float outside = smoothstep(-0.25, 0.25, gap_at(n)); // within a solid, a cell may have no way out
        wanted += dot(area, solid_velocity) + param.correction_rate * outside * open_share * excess_of(fullness(n), emptiest);
        set_solid_area(area);
        set_coupling(couples);
        set_diagonal(diagonal_sum + param.compliance);
        set_residual(wanted);
        reduce_imbalance(wanted * wanted);
    }
}
#endif

// Conjugate gradients. `correction` is the preconditioned residual, from multigrid.glsl. A dynamic body is part
// of the matrix: the trial tells how it would give way to the search direction (Batty et al. 2007).

#if defined(KERNEL_begin_search) || defined(KERNEL_turn_search)
void search_along(int n, float value) {
    set_direction(value);
    set_trial_impulse(solid_of(n), node_position(n), impulse_on_solid(n, value));
}
#endif

#ifdef KERNEL_begin_search
void begin_search(int n) { search_along(n, correction(n)); }
#endif

#ifdef KERNEL_turn_search
void turn_search(int n) { search_along(n, correction(n) + ratio(alignment(), previous_alignment()) * direction(n)); }
#endif

#ifdef KERNEL_apply_matrix
void apply_matrix(int n) {
    float sum = diagonal(n) * direction(n);
    for_axes(a) {
        int up = above(n, a);
        sum -= coupling(n)[a] * direction(below(n, a)) + coupling(up)[a] * direction(up);
    }
    sum -= dot(solid_area(n), trial_velocity(solid_of(n), node_position(n)));
    set_image(sum);
    reduce_stiffness(sum * direction(n));
}
#endif

#ifdef KERNEL_take_stride
void take_stride(int n) {
    float stride = ratio(alignment(), stiffness());
    set_impulse(impulse(n) + stride * direction(n));
    set_residual(residual(n) - stride * image(n));
}
#endif

const int SOLVED = 1, CLOSED = 8, PRESSED = 64; // the first two have a bit for each axis

#ifdef KERNEL_project
// Finds what the pressure does to each face that touches liquid.
void project(int n) {
    vec kicks = vec(0.0);
    int marks = 0;
    bool wet = is_liquid(fullness(n));
    for_axes(a) {
        int m = below(n, a);
        bool wet_below = is_liquid(fullness(m));
        float rise = impulse(n) - impulse(m);
        if (wet != wet_below) {
            int liquid = wet ? n : m;
            int air = wet ? m : n;
            rise = (wet ? 1.0 : -1.0) * (impulse(liquid) - impulse_at_surface(liquid, air)) / surface_share(liquid, air);
        }
        if ((wet || wet_below) && openness(n)[a] > 0.0) {
            kicks[a] = -rise / lattice_spacing[a];
            marks |= SOLVED << a;
        }
        marks |= openness(n)[a] == 0.0 ? CLOSED << a : 0;
    }
    float total = impulse(n) + (param.repeated ? total_impulse(n) : 0.0);
    set_kick(kicks);
    set_face_marks(float(marks | (impulse(n) != 0.0 ? PRESSED : 0)));
    set_total_impulse(total);
    reduce_remainder(residual(n) * residual(n));

    vec push = impulse_on_solid(n, impulse(n));
    set_trial_impulse(solid_of(n), node_position(n), impulse_on_solid(n, total));
    if (push != vec(0.0)) { // the shift is how far that would have moved it in this step
        press(solid_of(n), node_position(n), 0.0, push, world.dt * push);
    }
}
#endif

#ifdef KERNEL_extend
bool is_marked(int n, int mark) { return (int(face_marks(n)) & mark) != 0; }
vec solved_faces(int n) { return vec(ivec3(face_marks(n)) >> ivec3(0, 1, 2) & SOLVED); }

// Faces in the air are accelerated like the liquid beside them. Those in solids take its velocity, unless viscosity
// has given them one, less the part that is across the surface. The pressure goes on into solids as it would at rest.
void extend(int n) {
    vec solved = solved_faces(n);
    bool buried = (is_liquid(fullness(n)) || gap_at(n) < 0.5) && !is_marked(n, PRESSED);
    vec kicks = vec(0.0);
    vec flows = vec(0.0);
    vec shares = vec(0.0);
    vec2 impulses = vec2(0.0);
    bool wanted = solved != vec(1.0) || buried;
    for (int k = wanted ? 0 : NEAR_NODES; k < NEAR_NODES; k++) {
        int m = node_near(n, near_step(k));
        vec to_other = vec(near_step(k));
        float share = product_of(1.0 - 0.8 * abs(to_other));
        kicks += share * solved_faces(m) * kick(m);
        flows += share * solved_faces(m) * flow(m);
        shares += share * solved_faces(m);
        if (is_marked(m, PRESSED)) {
            impulses += share * vec2(total_impulse(m) - param.kick_time * dot(world.gravity, to_other * lattice_spacing), 1.0);
        }
    }
    vec v = flow(n);
    for_axes(a) {
        bool follows = is_marked(n, CLOSED << a) && shares[a] > 0.0 && !param.repeated;
        v[a] = (follows ? flows[a] / shares[a] : v[a]) + (solved[a] > 0.0 ? kick(n)[a] : ratio(kicks[a], shares[a]));
    }

    vec centre = node_position(n);
    Contact met = contact_with(solid(n), away(n));
    float across = dot(v - velocity_of_solid(met, centre) - trial_velocity(met, centre), met.normal);
    vec kept = v;
    for_axes(a) {
        bool wet = shares[a] > 0.0; // spray may leave a surface
        ivec cell = node_cell(n);
        if (param.closed[a] > 0.0 && (cell[a] <= 0 || cell[a] >= lattice_cells[a])) {
            kept[a] = wet || (cell[a] <= 0) == (v[a] < 0.0) ? 0.0 : v[a];
        } else if (is_marked(n, CLOSED << a) && gap_at(n) < 1.0 && wet) {
            kept[a] -= across * met.normal[a];
        }
    }
    set_flow(kept);
    set_change(kept - former(n));
    set_felt_pressure(param.rest_density * ratio(buried ? ratio(impulses.x, impulses.y) : total_impulse(n), param.kick_time));
}
#endif

#ifdef KERNEL_note_residual
void note_residual(int n) {
    float share = sqrt(ratio(remainder(), imbalance()));
    reduce_worst_residual(param.frame_begins ? share : max(share, worst_residual()));
}
#endif
