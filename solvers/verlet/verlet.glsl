// One level of a sweep from the roots to the leaves. A node's parent has taken its step already, so
// the node can meet its constraints exactly, by moving itself alone:
//
//     integrate   x' = 2 x - x_last + a dt^2, with x - x_last kept as v dt (Verlet 1967)
//     angle       x' is drawn to where it would be, were its joint unbent
//     edge        x' is put at its link's length from the parent
//     contact     x' is turned about the parent until it is clear

const int MAX_CONTACTS = 4; // that a node resolves in a step

// The nearest closed wall or collider that a ball overlaps.
Contact nearest_overlap(vec x, float r) {
    Contact contact = nearest_collider(x, r);
    Contact wall = nearest_wall(x, contact.distance);
    if (wall.found) {
        contact = wall;
    }
    return contact;
}

// Coulomb friction takes from the step's travel along a surface, in proportion to the push.
vec friction_correction(Contact contact, vec x, vec travel, float push) {
    vec slip = travel - surface_velocity(contact, x) * world.dt;
    slip -= dot(slip, contact.normal) * contact.normal;
    return slip * min(friction_of(contact, param.friction) * push / max(length(slip), 1e-30), 1.0);
}

// It is pushed straight out, and loses only its approach, so that it gains no speed from overlap.
void advance_free(int i, inout vec x, inout vec v) {
    v += acceleration(x, v) * world.dt;
    x += v * world.dt;
    float body_shift = 0.0; // by a dynamic body, which has yet to move
    uint last = 0u;
    for (int k = 0; k < MAX_CONTACTS; k++) {
        Contact contact = nearest_overlap(x, radius(i));
        float depth = radius(i) - contact.distance - (contact.collider == last ? body_shift : 0.0);
        if (!contact.found || depth <= 1e-4 * radius(i)) {
            break;
        }
        float share = share_against(contact, x, mass(i));
        float approach = max(dot(surface_velocity(contact, x) - v, contact.normal), 0.0);
        vec dv = share * (approach * contact.normal - friction_correction(contact, x, v * world.dt, approach * world.dt) / world.dt);
        press(contact, x, share * mass(i), -mass(i) * dv, -mass(i) * share * depth * contact.normal);
        report_hit(contact, x, approach);
        x += share * depth * contact.normal;
        v += dv;
        body_shift = (1.0 - share) * depth;
        last = contact.collider;
    }
}

// The nearest direction to `direction` whose part along n is at least `least`, or as much as can be.
vec clamp_direction(vec direction, vec n, float least) {
    least = min(least, 1.0);
    return least * n + sqrt(max(1.0 - least * least, 0.0)) * normalize_or(direction - dot(direction, n) * n, perpendicular(n));
}

// A surface is taken as its tangent plane, which clears a convex one at once. Caught between two,
// the link points along their crease's bisector, away from both. That is sure to clear them if the
// parent is as clear, so a branch keeps at least a leaf's distance.
vec resolve_link_contacts(int i, vec base, vec direction, float link_length) {
    float r = leaf(i) != 0 ? radius(i) : max(radius(i), param.leaf_radius);
    vec last_normal = vec(0.0);
    for (int k = 0; k < MAX_CONTACTS; k++) {
        vec x = base + link_length * direction;
        Contact contact = nearest_overlap(x, r);
        if (!contact.found || (contact.distance > 0.99 * r && k > 0)) {
            break;
        }
        float share = share_against(contact, x, mass(i));
        float push = share * (r - contact.distance);
        vec friction = friction_correction(contact, x, separation(x, position(i)), push) * share;
        direction = clamp_direction(normalize_or(link_length * direction - friction, direction), contact.normal,
                                    dot(direction, contact.normal) + push / link_length);
        if (k == MAX_CONTACTS - 1) {
            direction = normalize_or(contact.normal + last_normal, direction);
        }
        vec reaction = mass(i) * (friction - push * contact.normal);
        press(contact, x, share * mass(i), reaction / world.dt, reaction);
        report_hit(contact, x, dot(surface_velocity(contact, x) - velocity(i), contact.normal));
        last_normal = contact.normal;
        if (share < 0.99) { // the body takes the rest
            break;
        }
    }
    return direction;
}

// A slack child pulls with the tension of the last step, or a rope would whip as if each node were
// far heavier than the next (Mueller, Kim and Chentanez 2012).
vec pull_of_child(int i) {
    int j = find(child(i), i);
    if (j < 0) {
        return vec(0.0);
    }
    vec direction = normalize_or(separation(position(j), position(i)), vec(0.0));
    return 0.96 * min(mass(j) / mass(i), 1.0) * tension(j) * direction;
}

void advance_linked(int i, int parent_index, inout vec x, inout vec v) {
    float dt = world.dt;
    float link_length = max(length(rest(i)), 1e-18);
    vec4 rotation = unpack_quaternion(turn_axis(parent_index));
    vec rest_direction = rotate(rotation, rest(i)) / link_length;
    vec base = x + separation(position(parent_index), x);

    vec a = acceleration(x, v) + pull_of_child(i);
    if (stiffness(i) > 0.0) {
        a -= param.prestress * rotate(rotation, world.gravity);
    }
    // A spring and a damper, both implicit, with w^2 = stiffness / length.
    float spring = stiffness(i) / link_length * dt * dt;
    float damper = 2.0 * param.damping * sqrt(spring);
    vec arm = (x + (v + a * dt) * dt - base + spring * link_length * rest_direction +
               damper * (x + velocity(parent_index) * dt - base)) / (1.0 + spring + damper);
    vec direction = normalize_or(arm, rest_direction);
    set_tension((length(arm) - link_length) / (dt * dt));

    if (param.collide == collide_all || leaf(i) != 0) {
        direction = resolve_link_contacts(i, base, direction, link_length);
    }
    vec moved = base + link_length * direction;
    if (param.collide == collide_leaves && leaf(i) != 0) { // its parent may be deep inside
        Contact contact = nearest_overlap(moved, radius(i));
        moved += share_against(contact, moved, mass(i)) * (radius(i) - contact.distance) * contact.normal;
    }
    v = (moved - x) / dt;
    x = moved;
    set_turn_axis(pack_quaternion(append_shortest_arc(rotation, rest_direction, direction)));
}

void advance(int i) {
    if (level(i) != param.level) {
        return;
    }
    vec x = position(i);
    vec v = velocity(i);
    int parent_index = find(parent(i), i);
    if (rooted(i) != 0) {
        v = vec(0.0);
    } else if (parent_index < 0) {
        advance_free(i, x, v);
    } else {
        advance_linked(i, parent_index, x, v);
    }
    set_position(x);
    set_velocity(v);
}
