// One level of a sweep from the roots to the leaves. A node's parent has taken its step already, so
// the node can meet its constraints exactly, by moving itself alone:
//
//     integrate   x' = 2 x - x_last + a dt^2, with x - x_last kept as v dt (Verlet 1967)
//     angle       x' is drawn to where it would be, were its joint unbent
//     edge        x' is put at its link's length from the parent
//     contact     x' is turned about the parent until it is clear

const int CONTACTS = 4; // that a node resolves in a step

// The nearest closed wall or collider that a ball overlaps.
Contact overlapped(vec x, float r) {
    Contact met = nearest_collider(x, r);
    Contact wall = nearest_wall(x, met.distance);
    if (wall.found) {
        met = wall;
    }
    return met;
}

// Coulomb friction takes from the step's travel along a surface, in proportion to the push.
vec rubbed(Contact met, vec x, vec travel, float push) {
    vec slip = travel - surface_velocity(met, x) * world.dt;
    slip -= dot(slip, met.normal) * met.normal;
    return slip * min(friction_of(met, param.friction) * push / max(length(slip), 1e-30), 1.0);
}

// It is pushed straight out, and loses only its approach, so that it gains no speed from overlap.
void drift(int i, inout vec x, inout vec v) {
    v += acceleration(x, v) * world.dt;
    x += v * world.dt;
    float given = 0.0; // by a dynamic body, which has yet to move
    uint last = 0u;
    for (int k = 0; k < CONTACTS; k++) {
        Contact met = overlapped(x, radius(i));
        float depth = radius(i) - met.distance - (met.collider == last ? given : 0.0);
        if (!met.found || depth <= 1e-4 * radius(i)) {
            break;
        }
        float share = share_against(met, x, mass(i));
        float approach = max(dot(surface_velocity(met, x) - v, met.normal), 0.0);
        vec change = share * (approach * met.normal - rubbed(met, x, v * world.dt, approach * world.dt) / world.dt);
        press(met, x, share * mass(i), -mass(i) * change, -mass(i) * share * depth * met.normal);
        report_hit(met, x, approach);
        x += share * depth * met.normal;
        v += change;
        given = (1.0 - share) * depth;
        last = met.collider;
    }
}

// The nearest direction to `way` whose part along n is at least `least`, or as much as can be.
vec raised(vec way, vec n, float least) {
    least = min(least, 1.0);
    return least * n + sqrt(max(1.0 - least * least, 0.0)) * direction_of(way - dot(way, n) * n, across(n));
}

// A surface is taken as its tangent plane, which clears a convex one at once. Caught between two,
// the link points along their crease's bisector, away from both. That is sure to clear them if the
// parent is as clear, so a branch keeps at least a leaf's distance.
vec steer_clear(int i, vec base, vec way, float reach) {
    float r = leaf(i) != 0 ? radius(i) : max(radius(i), param.leaf_radius);
    vec last_normal = vec(0.0);
    for (int k = 0; k < CONTACTS; k++) {
        vec x = base + reach * way;
        Contact met = overlapped(x, r);
        if (!met.found || (met.distance > 0.99 * r && k > 0)) {
            break;
        }
        float share = share_against(met, x, mass(i));
        float push = share * (r - met.distance);
        vec rub = rubbed(met, x, separation(x, position(i)), push) * share;
        way = raised(direction_of(reach * way - rub, way), met.normal, dot(way, met.normal) + push / reach);
        if (k == CONTACTS - 1) {
            way = direction_of(met.normal + last_normal, way);
        }
        vec pressure = mass(i) * (rub - push * met.normal);
        press(met, x, share * mass(i), pressure / world.dt, pressure);
        report_hit(met, x, dot(surface_velocity(met, x) - velocity(i), met.normal));
        last_normal = met.normal;
        if (share < 0.99) { // the body takes the rest
            break;
        }
    }
    return way;
}

// A slack child pulls with the tension of the last step, or a rope would whip as if each node were
// far heavier than the next (Mueller, Kim and Chentanez 2012).
vec pull_of_child(int i) {
    int j = find(child(i), i);
    if (j < 0) {
        return vec(0.0);
    }
    vec way = direction_of(separation(position(j), position(i)), vec(0.0));
    return 0.96 * min(mass(j) / mass(i), 1.0) * tension(j) * way;
}

void swing(int i, int up, inout vec x, inout vec v) {
    float dt = world.dt;
    float reach = max(length(rest(i)), 1e-18);
    vec4 turn = quaternion_of(turn_axis(up));
    vec unbent = turned(turn, rest(i)) / reach;
    vec base = x + separation(position(up), x);

    vec a = acceleration(x, v) + pull_of_child(i);
    if (stiffness(i) > 0.0) {
        a -= param.prestress * turned(turn, world.gravity);
    }
    // A spring and a damper, both implicit, with w^2 = stiffness / length.
    float spring = stiffness(i) / reach * dt * dt;
    float damper = 2.0 * param.damping * sqrt(spring);
    vec arm = (x + (v + a * dt) * dt - base + spring * reach * unbent + damper * (x + velocity(up) * dt - base)) /
              (1.0 + spring + damper);
    vec way = direction_of(arm, unbent);
    set_tension((length(arm) - reach) / (dt * dt));

    if (param.collide == collide_all || leaf(i) != 0) {
        way = steer_clear(i, base, way, reach);
    }
    vec moved = base + reach * way;
    if (param.collide == collide_leaves && leaf(i) != 0) { // its parent may be deep inside
        Contact met = overlapped(moved, radius(i));
        moved += share_against(met, moved, mass(i)) * (radius(i) - met.distance) * met.normal;
    }
    v = (moved - x) / dt;
    x = moved;
    set_turn_axis(kept_as(turned_further(turn, unbent, way)));
}

void advance(int i) {
    if (level(i) != param.level) {
        return;
    }
    vec x = position(i);
    vec v = velocity(i);
    int up = find(parent(i), i);
    if (rooted(i) != 0) {
        v = vec(0.0);
    } else if (up < 0) {
        drift(i, x, v);
    } else {
        swing(i, up, x, v);
    }
    set_position(x);
    set_velocity(v);
}
