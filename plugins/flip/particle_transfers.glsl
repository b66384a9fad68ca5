// From particles to faces, and back. Velocity goes by linear weights with its gradient, as in APIC (Jiang
// et al. 2015), and comes back mostly as a change, as in FLIP (Zhu and Bridson 2005).

// Along each axis, the linear weight of a node's centre and of its lower face. They are never quite 0 where
// they have a slope, so that every face that a particle reads has been given a velocity.
vec linear(vec offset) { return step(abs(offset), vec(1.0)) * max(1.0 - abs(offset), 1e-6); }

float linear_slope(float offset) { return offset > 1.0 || offset <= -1.0 ? 0.0 : offset > 0.0 ? 1.0 : -1.0; }

// For each axis, the product of `own` along it and `across` along the others.
vec by_face(vec own, vec across) {
#if DIMENSIONS == 2
    return own * across.yx;
#else
    return own * across.yzx * across.zxy;
#endif
}

// A row of the velocity's gradient takes one word: three numbers of nine bits, and an exponent of five.
// It is only a correction, and memory is what limits the count of particles.
vec unpack_row(uint word) {
    ivec3 digits = ivec3(uvec3(word) << uvec3(23u, 14u, 5u)) >> 23;
    return vec(vec3(digits)) * uintBitsToFloat((word >> 27u) + 100u << 23u);
}

uint pack_row(vec row) {
    vec size = abs(row);
    int exponent = clamp(int(floatBitsToUint(max(max(size.x, size.y), size[DIMENSIONS - 1])) >> 23u) - 107, 0, 31);
    ivec3 digits = ivec3(0);
    for_axes(a) {
        digits[a] = int(clamp(round(row[a] / uintBitsToFloat(uint(exponent + 100) << 23u)), -255.0, 255.0)) & 511;
    }
    return uint(digits.x | digits.y << 9 | digits.z << 18) | uint(exponent) << 27u;
}

#if defined(KERNEL_spread)
void spread(int i, vec to_node) {
    float share = product_of(2.0 * radius(i) / lattice_spacing);
    vec weights = share * by_face(linear(to_node - 0.5), linear(to_node));
    uvec3 rows = uvec3(slope_x(i), slope_y(i), slope_z(i));
    vec v = velocity(i);
    for_axes(a) {
        v[a] += dot(unpack_row(rows[a]), to_node) - 0.5 * unpack_row(rows[a])[a];
    }
    add_momentum(weights * v);
    add_weight(weights);
    add_crowding(share * product_of(spline(to_node)));
}
#else
float mass_of(int i) { return density(i) > 0.0 ? density(i) * product_of(vec(2.0 * radius(i))) : mass(i); }
#endif

#ifdef KERNEL_begin
void begin(int i) { set_mass(mass_of(i)); }
#endif

#ifdef KERNEL_advance
struct Sample {
    vec flow, change;
    mat slope; // column b is the derivative along axis b, for each cell
    float fullness, pressure;
};

Sample sample_at(vec x) {
    Sample found = Sample(vec(0.0), vec(0.0), mat(0.0), 0.0, 0.0);
    int own = node_at(x);
    vec offset = offset_to_node(x);
    for (int z = 2 - DIMENSIONS; z <= DIMENSIONS - 2; z++) {
        for (int y = -1; y <= 1; y++) {
            for (int k = -1; k <= 1; k++) {
                int n = node_near(own, ivec(ivec3(k, y, z)));
                vec to_node = offset + vec(vec3(k, y, z));
                vec on_face = linear(to_node - 0.5);
                vec on_centre = linear(to_node);
                found.flow += by_face(on_face, on_centre) * flow(n);
                found.change += by_face(on_face, on_centre) * change(n);
                for_axes(b) {
                    vec face_slope = on_face;
                    vec centre_slope = on_centre;
                    face_slope[b] = linear_slope(to_node[b] - 0.5);
                    centre_slope[b] = linear_slope(to_node[b]);
                    found.slope[b] += by_face(face_slope, centre_slope) * flow(n);
                }
                found.fullness += product_of(on_centre) * fullness(n);
                found.pressure += product_of(on_centre) * felt_pressure(n);
            }
        }
    }
    return found;
}

void advance(int i) {
    vec x = position(i);
    Sample here = sample_at(x);

    // Spray feels nothing of the liquid that it flies past.
    float support = max(smoothstep(0.15, 0.35, here.fullness), param.stickiness);
    vec gained = mix(param.kick_time * acceleration(x, velocity(i)), here.change, support);
    vec carried = here.flow - here.change + gained;
    vec v = mix(carried, velocity(i) + gained, param.flip_share);

    // The mean velocity along the streamline, to second order. The divisor keeps a particle that runs at a wall
    // from turning back.
    vec turn = 0.5 * world.dt * (here.slope * (carried / lattice_spacing));
    vec travel = mix(v, carried + turn / (1.0 + length(turn) / max(length(carried), 1e-20)), support);

    // Particles that a corner has pressed into one point would never part, so the most crowded wander. So do those
    // within a thin liquid that is being stretched, or the rows that they were filled in would open into gaps.
    mat strain = (here.slope + transpose(here.slope)) * (0.5 * world.dt / param.cell);
    float stretch = 0.0;
    for_axes(a) {
        stretch += dot(strain[a], strain[a]);
    }
    float wander = max(0.3 * min(here.fullness - 1.5, 1.0),
                       0.3 * sqrt(clamp(sqrt(stretch) - 0.004, 0.0, 0.1)) * smoothstep(0.55, 0.85, here.fullness) * (1.0 - param.stickiness));
    if (wander > 0.0) {
        travel += wander * param.cell / world.dt * random_direction(id(i), 0u);
    }

    vec unhindered = travel;
    if (fly(x, travel, vec(0.0), radius(i), mass_of(i), 0.0, 0.0, BOUNCE).found) {
        vec back = (travel - unhindered) / max(length(travel - unhindered), 1e-20);
        v += max(dot(travel - v, back), 0.0) * back;
    }

    mat rows = transpose(here.slope);
    set_position(x);
    set_velocity(v);
    set_mass(mass_of(i));
    set_slope_x(pack_row(rows[0]));
    set_slope_y(pack_row(rows[1]));
    set_slope_z(pack_row(rows[DIMENSIONS - 1]));
    set_pressure(here.pressure);
    set_compression(max(here.fullness - 1.0, 0.0));
}
#endif
