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

// A node's place beside a surface.
struct Edge {
    ivec across;    // the step towards the surface
    float t;        // how many such steps away it is
    vec normal;     // towards the material
    bool buried;    // the node is on the other side
    bool two_sided; // there is material on both
};

// A thin surface has no inside, so its outside is the side where the line of nodes has its centre of mass.
void find_material(int n, inout Edge edge) {
    float moment = 0.0;
    float most = 0.0;
    vec2 sides = vec2(0.0); // the masses of over a cell from the surface
    int at = node_near(n, -edge.across);
    for (float height = edge.t + 1.0; height > -2.0; height -= 1.0) {
        float m = node_mass(at);
        moment += height * m;
        most = max(most, m);
        sides += m * step(1.0, vec2(height, -height));
        at = node_exists(at) ? node_near(at, edge.across) : height > edge.t + 0.5 ? n : 0;
    }
    edge.two_sided = min(sides.x, sides.y) > 0.25 * most;
    bool buried = moment < 0.0 && !edge.two_sided;
    edge.normal *= buried == edge.buried ? 1.0 : -1.0;
    edge.buried = buried;
}

Edge edge_to(Contact met, int n) {
    vec slopes = abs(met.normal) * lattice_spacing;
    float rise = largest_of(slopes);
    int axis = slopes.x == rise ? 0 : slopes.y == rise ? 1 : DIMENSIONS - 1;
    bool buried = met.distance <= 0.0;
    ivec across = axis_step(axis) * ((met.normal[axis] > 0.0) == buried ? 1 : -1);
    Edge edge = Edge(across, abs(met.distance) / rise, met.normal, buried, false);
    if (properties_of(met).depth == 0.0 && edge.t < 4.0) {
        find_material(n, edge);
    }
    return edge;
}

// The impulse that a surface gives node n. `gained` is the velocity that the step has added so far.
// `closeness` is 0 where the material has only just come up to the surface, and 1 where it lies flush.
vec meet(Contact met, int n, vec x, vec gained, out float closeness) {
    Edge edge = edge_to(met, n);
    int other = node_near(n, edge.across);
    vec2 masses = vec2(node_mass(n), node_mass(other));
    float t = edge.t < 1.0 ? edge.t : 0.0; // the other's weight; a node that is deep inside is on its own

    // The grid feels a surface from a cell away. The masses tell whether the material is there yet.
    float side = edge.buried ? -1.0 : 1.0;
    vec2 fullness = masses / vec2(filled(side * t), filled(side * (t - 1.0)));
    closeness = 2.0 * (edge.buried ? fullness.x / max(fullness.y, 1e-30) : fullness.y / fullness.x) - 1.0;
    closeness = edge.t >= 1.0 ? (edge.buried ? 0.25 : -1.0) : edge.two_sided ? 0.25 : closeness;

    masses.y = max(masses.y, 1e-9 * masses.x);
    vec between = mix(node_momentum(n) / masses.x, node_momentum(other) / masses.y, t);
    vec relative = between + gained - surface_velocity(met, x + t * vec(edge.across) * lattice_spacing);
    if (closeness < 0.0 || (dot(relative, edge.normal) >= 0.0 && !edge.two_sided)) {
        return vec(0.0);
    }
    float m = masses.x / ((1.0 - t) * (1.0 - t) + t * t * masses.x / masses.y);
    m *= (1.0 - t) * share_against(met, x, m);
    vec impulse = m * stopping(relative, edge.normal, friction_of(met, param.friction));
    press(met, x, m, -impulse, vec(0.0));
    return impulse;
}

// A dynamic body learns of its contacts only after it has moved, and each takes only a share of it. So it would
// sink through the material, in each step by what its load would move it in a few. It is shifted back by up to
// this many steps' worth, the more as it comes closer.
const float MOST_LAG = 10.0;

void update_grid(int n) {
    if (node_mass(n) < 1e-30) {
        return;
    }
    vec x = node_position(n);
    vec v = node_momentum(n) / node_mass(n);
    vec gained = vec(0.0);
    if (world.dt > 0.0) {
        gained = world.dt * acceleration(x, v);
        Surfaces near = surfaces_near(x, 2.0 * largest_of(lattice_spacing));
        Contact body = near.at[0];
        vec shift = vec(0.0);
        for (int k = 0; k < 3; k++) {
            if (near.at[k].found) {
                float closeness;
                vec impulse = meet(near.at[k], n, x, gained, closeness);
                gained += impulse / node_mass(n);
                if (properties_of(near.at[k]).density > 0.0 && impulse != vec(0.0)) {
                    body = near.at[k];
                    shift = -MOST_LAG * min(closeness, 1.0) * world.dt * impulse;
                }
            }
        }
        if (shift != vec(0.0)) { // last, since a node has only two records, and impulses matter more
            press(body, x, 0.0, vec(0.0), shift);
        }
    }
    set_node_velocity(v + gained);
}
