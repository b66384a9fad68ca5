// Contact between a solver's faces, which are triangles or edges, and the particles of another group.
//
// A particle j meets a vertex i at the nearest point of i's own faces, and that counts by i's barycentric weight w
// there. So the corners of a face share a contact, wherever on it that is, and no contacts have to be stored: both
// sides find the same impulse,
//
//     share_i w m_j (push n - rub),      share_i = m_i / (m_i + sum over j of w m_j).
//
// The push stops the approach, and is a spring against the overlap. The rub is Coulomb's friction. The share makes that
// stable however many heavy particles lie on a light vertex, and plan_face_contact makes it stiff enough.
//
// The solver's common source defines FOR_FACES(i, statement), which runs that with `others` as the other corners
// of each face at i, and IS_LOOSE(i), which is whether i is met even if it has none. An edge names its far end twice.

const float TOUCH_SPRING = 0.35; // the share of an overlap that a step undoes; as in face_contact.h
const float TOUCH_MARGIN = 0.4;  // in contact distances: how far off a contact is foreseen
const float BACKSTOP = 0.5;      // and how deep it may be before the particle is simply moved out
const float EASING = 5.0;        // and how fast an overlap that came from nowhere is undone, each second
const float IMMOVABLE = 1e5;     // the mass of a pinned particle, over the vertex's

ivec2 other_corners(ivec4 corners, int corner) { return corner == 0 ? corners.yz : corner == 1 ? corners.zx : corners.xy; }

#if defined(KERNEL_measure_faces) || defined(KERNEL_meet_peers)
float longest_edge_at(int i) {
    vec x = position(i);
    float longest = 0.0;
    FOR_FACES(i, longest = max(longest, max(length(separation(position(others.x), x)), length(separation(position(others.y), x)))))
    return longest;
}
#endif

#if defined(KERNEL_measure_faces)
// The last load is let down gently, and may be that of another group.
void measure_faces(int i) {
    reduce_longest_edge(longest_edge_at(i));
    reduce_touch_load(max(length(touch_kick(i)) / world.dt, 0.8 * touch_load()));
}

#elif defined(KERNEL_take_touches)
void take_touches(int i) {
    if (touch_kick(i) != vec(0.0)) {
        set_velocity(velocity(i) + touch_kick(i));
#ifdef LEAD_OF_POSITIONS
        set_position(position(i) + LEAD_OF_POSITIONS * world.dt * touch_kick(i));
#endif
    }
    set_touch_grip(next_touch_grip(i));
    set_touch_depth(next_touch_depth(i));
}

#else
struct Nearest {
    vec offset; // from the faces to the point
    float weight;
};

// For the point d and the face that has the corners 0, a and b.
void approach_face(vec d, vec a, vec b, inout Nearest nearest) {
    float aa = dot(a, a), da = dot(d, a);
    vec2 at = vec2(clamp(da / max(aa, 1e-30), 0.0, 1.0), 0.0);
#if DIMENSIONS == 3
    float bb = dot(b, b), db = dot(d, b), ab = dot(a, b);
    float rim_square = aa + bb - 2.0 * ab, rim_along = db - da + aa - ab;
    float on_b = clamp(db / max(bb, 1e-30), 0.0, 1.0);
    float on_rim = clamp(rim_along / max(rim_square, 1e-30), 0.0, 1.0);
    // By how much each edge's nearest point is nearer than the corner 0, in squares.
    vec3 gains = vec3(at.x * (2.0 * da - at.x * aa), on_b * (2.0 * db - on_b * bb), 2.0 * da - aa + on_rim * (2.0 * rim_along - on_rim * rim_square));
    at = gains.z > max(gains.x, gains.y) && a != b ? vec2(1.0 - on_rim, on_rim) : gains.y > gains.x ? vec2(0.0, on_b) : at;
    float determinant = aa * bb - ab * ab;
    vec2 inner = vec2(bb * da - ab * db, aa * db - ab * da);
    bool within = min(inner.x, inner.y) > 0.0 && inner.x + inner.y < determinant && determinant > 1e-4 * aa * bb;
    at = within ? inner / determinant : at;
#endif
    vec offset = d - at.x * a - at.y * b;
    if (dot(offset, offset) < dot(nearest.offset, nearest.offset)) {
        nearest = Nearest(offset, max(1.0 - at.x - at.y, 0.0));
    }
}

float contact_distance_of(int i, float r) { return radius(i) + param.touch_standoff * r; }

bool may_touch(vec d, float span, float distance) {
    float foreseen = (1.0 + TOUCH_MARGIN) * distance;
    return span >= 0.0 && dot(d, d) < min(span * span + foreseen * foreseen, param.touch_reach * param.touch_reach);
}

struct Touch {
    vec normal; // towards the particle
    float weight, depth, approach;
    float mass; // that the particle brings to it
    vec change; // of the particle's velocity, if the vertex were fixed
    vec grip;   // the stretch of friction's spring after the step, as a velocity
};

// Of vertex i and particle j, which is at d from it.
Touch touch_of(int i, int j, vec d, float distance) {
    vec x = position(i);
    Nearest nearest = Nearest(d, 1.0);
    FOR_FACES(i, approach_face(d, separation(position(others.x), x), separation(position(others.y), x), nearest))

    // A particle that is large beside the faces would have the other vertices sink into it.
    float area_share = (1.0 - nearest.weight) * radius(i) * radius(i) / (distance * distance);
    if (area_share * (distance - length(d)) > nearest.weight * max(distance - length(nearest.offset), 0.0)) {
        nearest = Nearest(d, area_share);
    }
    float apart = length(nearest.offset);
    vec normal = apart > 1e-6 * distance ? nearest.offset / apart : vec(vec3(0.0, 1.0, 0.0));
    float depth = distance - apart;
    vec relative = peer_velocity(j) - velocity(i);
    float approach = -dot(relative, normal);

    // Only an overlap that has come about by approach may spring back, so that nothing is thrown out at the start.
    float borne = min(depth, touch_depth(i));
    float firmness = param.touch_is_soft ? min(borne / (BACKSTOP * distance), 1.0) : 1.0;
    float push = approach + min(depth, TOUCH_SPRING * firmness * firmness * borne) / world.dt;
    float presence = clamp(1.0 + 10.0 * push * world.dt / distance, 0.0, 1.0) * clamp(10.0 * (TOUCH_MARGIN + depth / distance), 0.0, 1.0);
    bool bounces = push > 0.0 && approach > 2.0 * length(world.gravity) * world.dt && param.touch_restitution > 0.0;
    push = max(push, bounces ? (1.0 + param.touch_restitution) * approach : 0.0);

    vec sliding = relative + approach * normal;
    vec held = touch_grip(i) - dot(touch_grip(i), normal) * normal;
    float limit = min(param.touch_friction * push / max(length(held + sliding), 1e-20), 1.0);
    float m = peer_is_pinned(j) ? IMMOVABLE * mass(i) : peer_mass(j);
    return Touch(normal, nearest.weight, depth, approach, presence * nearest.weight * m,
                 push * normal - limit * (held + sliding), limit * (held + TOUCH_SPRING * sliding));
}

#if defined(KERNEL_meet_peers)
void meet_peers(int i) {
    float span = longest_edge_at(i);
    span = span > 0.0 || IS_LOOSE(i) ? span : -1.0;
    vec impulse = vec(0.0), grip = vec(0.0);
    float load = 0.0, pressing = 0.0, deepest = 0.0, fastest = -1e30;
    for_peers(j, position(i)) {
        vec d = separation(peer_position(j), position(i));
        float distance = contact_distance_of(i, peer_radius(j));
        if (peer_radius(j) > 0.0 && may_touch(d, span, distance)) {
            Touch touch = touch_of(i, j, d, distance);
            impulse -= touch.mass * touch.change;
            load += touch.mass;
            grip += touch.mass * touch.grip;
            pressing += touch.change != vec(0.0) ? touch.mass : 0.0;
            if (touch.weight > 0.0 && touch.depth > 0.0) {
                deepest = max(deepest, touch.depth);
                fastest = max(fastest, 2.0 * touch.approach + EASING * distance);
            }
        }
    }
    set_touch_span(span);
    set_touch_share(pinned(i) != 0 ? 1.0 : mass(i) / (mass(i) + load));
    set_touch_kick(pinned(i) != 0 ? vec(0.0) : impulse / (mass(i) + load));

    // What is remembered may be another group's, so it only fades.
    float faded = max(touch_depth(i) - 0.25 * EASING * radius(i) * world.dt, 0.0);
    set_next_touch_depth(deepest > 0.0 ? clamp(touch_depth(i) + fastest * world.dt, 0.0, max(deepest, faded)) : faded);
    set_next_touch_grip(pressing > 0.0 && param.touch_friction > 0.0 ? grip / pressing : faded > 0.0 ? touch_grip(i) : vec(0.0));
}

#else
void push_peers(int j) {
    vec shift = vec(0.0);
    float weights = 0.0;
    for_particles_near(i, peer_position(j)) {
        vec d = separation(peer_position(j), position(i));
        float distance = contact_distance_of(i, peer_radius(j));
        if (alive(i) && may_touch(d, touch_span(i), distance)) {
            Touch touch = touch_of(i, j, d, distance);
            kick_peer(touch_share(i) * touch.mass / peer_mass(j) * touch.change);
            shift += touch.weight * max(touch.depth - BACKSTOP * distance, 0.0) * touch.normal;
            weights += touch.depth > BACKSTOP * distance ? touch.weight : 0.0;
        }
    }
    shift_peer(shift / max(weights, 1.0));
}
#endif
#endif
