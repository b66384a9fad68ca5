// The grid's update: forces, and contact with walls and colliders.
//
// A surface passes between two nodes, along the axis nearest to its normal. What must not enter it is the
// velocity between them, where it crosses. The two share the impulse in the proportions of that interpolation,
// so a surface acts where it is, and not at the nearest node.

// The share of a node's mass that it has when the material ends `depth` cells beyond it.
float filled(float depth) {
    vec3 d = max(vec3(1.5, 0.5, -0.5) - abs(depth), 0.0);
    float tail = dot(d * d * d, vec3(1.0, -3.0, 3.0)) / 6.0;
    return depth > 0.0 ? 1.0 - tail : tail;
}

// The change that stops an approach, with Coulomb's friction.
vec stopping(vec relative, vec normal, float friction) {
    float approach = -dot(relative, normal);
    vec sliding = relative + approach * normal;
    return approach * normal - sliding * min(friction * abs(approach) / max(length(sliding), 1e-18), 1.0);
}

// The change in velocity that a surface gives node n. `gained` is what it has had so far in this step.
vec meet(Contact met, int n, vec x, vec gained) {
    vec slopes = abs(met.normal) * lattice_spacing;
    float rise = largest_of(slopes);
    int axis = slopes.x == rise ? 0 : slopes.y == rise ? 1 : DIMENSIONS - 1;
    ivec across = axis_step(axis) * ((met.normal[axis] > 0.0) == (met.distance > 0.0) ? -1 : 1);
    int other = node_near(n, across);
    float t = abs(met.distance) / rise; // the other's weight
    vec2 masses = vec2(node_mass(n), node_mass(other));

    // A thin surface has no inside. Its outside is where the material is, which may be both sides.
    bool thin = properties_of(met).depth == 0.0;
    bool buried = met.distance <= 0.0;
    bool two_sided = false;
    vec normal = met.normal;
    if (thin) {
        vec2 beyond = vec2(node_mass(node_near(n, -across)), node_mass(node_near(other, across)));
        buried = dot(masses, vec2(t, t - 1.0)) + dot(beyond, vec2(t + 1.0, t - 2.0)) < 0.0;
        two_sided = min(beyond.x, beyond.y) > 0.15 * max(masses.x, masses.y);
        normal *= buried == (met.distance > 0.0) ? -1.0 : 1.0;
    }

    if (t >= 1.0) {
        if (thin || !buried) {
            return vec(0.0);
        }
        t = 0.0;
    } else if (!two_sided) {
        // The grid feels a surface from a cell away. The masses tell whether the material has come up to it.
        vec2 flush = vec2(filled(buried ? -t : t), filled(buried ? 1.0 - t : t - 1.0));
        vec2 fullness = masses / flush;
        if (masses.y == 0.0 || (buried ? fullness.x < 0.5 * fullness.y : fullness.y < 0.5 * fullness.x)) {
            return vec(0.0);
        }
    }

    masses.y = max(masses.y, 1e-9 * masses.x);
    vec crossing = x + t * vec(across) * lattice_spacing;
    vec relative = mix(node_momentum(n) / masses.x, node_momentum(other) / masses.y, t) + gained - surface_velocity(met, crossing);
    if (dot(relative, normal) >= 0.0 && !two_sided) {
        return vec(0.0);
    }
    float m = masses.x / ((1.0 - t) * (1.0 - t) + t * t * masses.x / masses.y);
    m *= (1.0 - t) * share_against(met, x, m);
    vec impulse = m * stopping(relative, normal, friction_of(met, param.friction));
    press(met, x, m, -impulse, vec(0.0));
    return impulse / masses.x;
}

void update_grid(int n) {
    if (node_mass(n) < 1e-30) {
        return;
    }
    vec x = node_position(n);
    vec v = node_momentum(n) / node_mass(n);
    vec gained = vec(0.0);
    if (world.dt > 0.0) {
        gained = world.dt * acceleration(x, v);
        Surfaces near = surfaces_near(x, largest_of(lattice_spacing));
        for (int k = 0; k < 3; k++) {
            if (near.at[k].found) {
                gained += meet(near.at[k], n, x, gained);
            }
        }
    }
    set_node_velocity(v + gained);
}
