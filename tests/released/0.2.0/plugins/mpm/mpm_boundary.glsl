// The grid's update: forces, and contact with walls and colliders.
//
// A surface passes between two nodes, along the axis nearest to its normal. What must not enter it is the
// velocity between them, where it crosses, and the two share the impulse in the proportions of that
// interpolation. So a surface acts where it is, and not at the nearest node.
//
// That does no work only if both nodes solve the very same problem, so each also looks from where the other is.
// If they disagree, as in corners, each that is in or near a surface is stopped on its own.

// A node's place beside a surface.
struct Edge {
    Contact met;    // its normal is towards the material, and its distance is negative on the other side
    ivec across;    // the step towards the surface
    float t;        // how many such steps away it is
    bool two_sided; // there is material on both sides
};

// A thin collider has no inside to speak of. Its outside is where the line of nodes has its centre of mass.
void face_material(int n, inout Edge edge) {
    float moment = 0.0;
    float most = 0.0;
    vec2 sides = vec2(0.0); // the masses of over a cell from the surface
    int at = node_near(n, -edge.across);
    for (float height = edge.t + 1.0; height > -2.0; height -= 1.0) {
        float m = node_mass(at);
        moment += height * m;
        most = max(most, m);
        sides += m * step(1.0, vec2(height, -height));
        at = height > edge.t + 0.5 ? n : node_exists(at) ? node_near(at, edge.across) : 0;
    }
    edge.two_sided = min(sides.x, sides.y) > 0.25 * most;
    bool inside = edge.met.distance <= 0.0;
    if (!edge.two_sided && (moment < 0.0) != inside) {
        edge.met.normal = -edge.met.normal;
        edge.met.distance = -abs(edge.met.distance);
    }
}

Edge edge_to(Contact met, int n) {
    vec slopes = abs(met.normal) * lattice_spacing;
    float rise = largest_of(slopes);
    int axis = slopes.x == rise ? 0 : slopes.y == rise ? 1 : DIMENSIONS - 1;
    ivec across = axis_step(axis) * ((met.normal[axis] > 0.0) == (met.distance > 0.0) ? -1 : 1);
    Edge edge = Edge(met, across, abs(met.distance) / rise, false);
    if (properties_of(met).depth < 3.0 * rise && edge.t < 4.0) {
        face_material(n, edge);
    }
    return edge;
}

bool is_buried(Edge edge) { return edge.met.distance <= 0.0; }

// The share of its full mass that a node has when the material ends `depth` cells beyond it.
float filled(float depth) {
    vec3 d = max(vec3(1.5, 0.5, -0.5) - abs(depth), 0.0);
    float tail = dot(d * d * d, vec3(1.0, -3.0, 3.0)) / 6.0;
    return depth > 0.0 ? 1.0 - tail : tail;
}

// The grid feels a surface from a cell away, but the masses on its two sides tell whether the material is there
// yet. This is 1 if it lies flush, and 0 at a gap of about a radius, where contact begins.
float closeness(Edge edge, vec2 masses) {
    float side = is_buried(edge) ? -1.0 : 1.0;
    vec2 fullness = max(masses, 1e-30) / vec2(filled(side * edge.t), filled(side * (edge.t - 1.0)));
    float ratio = is_buried(edge) ? fullness.x / fullness.y : fullness.y / fullness.x;
    return edge.t >= 1.0 || edge.two_sided ? 0.25 : min(2.0 * ratio - 1.0, 1.0);
}

// A dynamic body learns of its contacts only after it has moved, and each takes only a share of it. So it would
// sink through the material, in each step by what its load would move it in a few. It is shifted back by up to
// this many steps' worth, the more as it comes closer.
const float MOST_LAG = 10.0;

struct Reaction {
    Contact body;
    vec shift;
};

// The impulse on node n. v is the velocity that has to stop, in which the node across has this weight.
vec stop_at(Edge edge, int n, vec v, float weight, inout Reaction reaction) {
    vec x = node_position(n);
    vec2 masses = vec2(node_mass(n), node_mass(node_near(n, edge.across)));
    float close = closeness(edge, masses);
    v -= surface_velocity(edge.met, x + weight * vec(edge.across) * lattice_spacing);
    if (close < 0.0 || (dot(v, edge.met.normal) >= 0.0 && !edge.two_sided)) {
        return vec(0.0);
    }
    float m = masses.x / ((1.0 - weight) * (1.0 - weight) + weight * weight * masses.x / max(masses.y, 1e-30));
    m *= (1.0 - weight) * share_against(edge.met, x, m);
    vec impulse = m * stopping(v, edge.met.normal, friction_of(edge.met, param.friction));
    press(edge.met, x, m, -impulse, vec(0.0));
    if (properties_of(edge.met).density > 0.0) {
        reaction = Reaction(edge.met, -MOST_LAG * close * world.dt * impulse);
    }
    return impulse;
}

// Whether node n has just one surface within a cell, and the node across it says the same of n. If so, `edge`
// is what they agree on. `near` is all that is round n.
bool find_pair(int n, out Surfaces near, out Edge edge) {
    float cell = largest_of(lattice_spacing);
    for (int side = 0; side < 2; side++) {
        Surfaces around = surfaces_near(node_position(n), 2.0 * cell);
        Contact nearest = around.at[0];
        int count = 0;
        for (int k = 0; k < 3; k++) {
            if (around.at[k].distance < cell) {
                nearest = around.at[k];
                count++;
            }
        }
        if (side == 0) {
            near = around;
        }
        if (count != 1 || node_mass(n) < 1e-30) {
            return false;
        }
        Edge own = edge_to(nearest, n);
        if (own.t >= 1.0) {
            return false;
        }
        if (side == 1) {
            float facing = edge.two_sided && dot(edge.met.normal, own.met.normal) < 0.0 ? -1.0 : 1.0;
            vec normal = edge.met.normal + facing * own.met.normal;
            edge.met.normal = normal / max(length(normal), 1e-9);
            edge.t /= max(edge.t + own.t, 1e-9);
            return own.across == -edge.across && own.met.collider == edge.met.collider && own.two_sided == edge.two_sided &&
                   length(normal) > 1.5 && (own.two_sided || is_buried(own) != is_buried(edge));
        }
        edge = own;
        n = node_near(n, own.across);
    }
    return false;
}

vec velocity_of(int n) { return node_momentum(n) / node_mass(n); }

void update_grid(int n) {
    if (node_mass(n) < 1e-30) {
        return;
    }
    vec v = velocity_of(n);
    if (world.dt > 0.0) {
        vec x = node_position(n);
        vec forced = world.dt * acceleration(x, v);
        v += forced;
        Surfaces near;
        Edge edge;
        bool paired = find_pair(n, near, edge);
        Reaction reaction = Reaction(near.at[0], vec(0.0));
        for (int k = 0; k < (paired ? 1 : 3); k++) {
            vec stopped = v;
            if (paired) {
                stopped = mix(v, velocity_of(node_near(n, edge.across)) + forced, edge.t);
            } else if (near.at[k].found) {
                edge = edge_to(near.at[k], n);
            }
            if (paired || (near.at[k].found && (is_buried(edge) || edge.t < 0.55))) {
                v += stop_at(edge, n, stopped, paired ? edge.t : 0.0, reaction) / node_mass(n);
            }
        }
        if (reaction.shift != vec(0.0)) { // last, since a node has only two records, and impulses matter more
            press(reaction.body, x, 0.0, vec(0.0), reaction.shift);
        }
    }
    set_node_velocity(v);
}
