// Where the liquid sheds white water: the three potentials of Ihmsen et al. 2012, section 3.1.
// Speeds are in units of `unit_speed`, at which a small disturbance overcomes gravity.

const vec2 TRAPPED_AIR_RANGE = vec2(0.2, 0.9); // of the mean speed at which neighbours close
const vec2 CURVATURE_RANGE = vec2(0.03, 0.25);  // of the mean of 1 - cos between normals
const vec2 SPEED_RANGE = vec2(1.5, 6.0);        // whose squares bound the kinetic energy
// Two more are not in the paper, and are of the share of the kernel that is liquid. Only liquid with
// air near it traps any, or the amount would grow with the volume. And a stray drop is no crest.
const vec2 DEPTH_RANGE = vec2(0.78, 0.92);
const vec2 BULK_RANGE = vec2(0.2, 0.45);

float potential(float value, vec2 range) { return clamp((value - range.x) / (range.y - range.x), 0.0, 1.0); }

float in_units(float speed) { return speed / (param.threshold * param.unit_speed); }

float trapped_air_potential(float closing) { return potential(in_units(closing), TRAPPED_AIR_RANGE); }

#ifdef KERNEL_survey_liquid
// Finds the surface's normal, and the mean of |v_ij| (1 - cos) over the neighbours, which is greatest
// for those that meet head on. A particle too slow to matter, even as a neighbour, is skipped.
void survey_liquid(int j) {
    vec x = peer_position(j);
    vec v = peer_velocity(j);
    if (in_units(length(v)) < 0.7 * SPEED_RANGE.x) {
        return;
    }
    Wetness wet = Wetness(0.0, vec(0.0), v);
    float closing = 0.0;
    for_peers(k, x) {
        vec q = separation(x, peer_position(k)) / param.smoothing;
        if (dot(q, q) < 1.0) {
            vec u = v - peer_velocity(k);
            closing += add_liquid(wet, q, peer_radius(k)) * (length(u) - dot(u, q) / max(length(q), 1e-6));
        }
    }
    leave_out_solids(wet, x, nearest_collider(x, param.smoothing));
    set_outward(wet.outward);
    set_churn(closing);
    set_surrounded(wet.share);
}
#endif

#ifdef KERNEL_count_births
const float AT_SURFACE = 0.35; // a shorter `outward` is only the particles' disorder

// Only neighbours behind the tangent plane count, so a trough has none.
float convex_curvature(int j, vec normal) {
    float bend = 0.0;
    float weights = 1e-6;
    for_peers(k, peer_position(j)) {
        vec q = separation(peer_position(j), peer_position(k)) / param.smoothing;
        if (dot(q, q) < 1.0 && length(outward(k)) > AT_SURFACE) {
            weights += nearness(q);
            bend += dot(q, normal) > 0.0 ? nearness(q) * (1.0 - dot(normal, normalize(outward(k)))) : 0.0;
        }
    }
    return bend / weights;
}

void count_births(int j) {
    vec v = peer_velocity(j);
    float speed = in_units(length(v));
    float energy = potential(speed * speed, SPEED_RANGE * SPEED_RANGE);
    float crest = 0.0;
    if (energy > 0.0 && length(outward(j)) > AT_SURFACE && dot(normalize(v), normalize(outward(j))) > 0.6) {
        crest = potential(convex_curvature(j, normalize(outward(j))), CURVATURE_RANGE);
    }
    crest *= potential(surrounded(j), BULK_RANGE);
    float trapped = trapped_air_potential(churn(j)) * (1.0 - potential(surrounded(j), DEPTH_RANGE));
    float share = min(param.trapped_air * trapped + 0.5 * param.crests * crest, 1.0);
    // Rounded at random, so that the mean is right however short the frame.
    set_shed(uint(param.full_rate * energy * share * world.dt + random(peer_id(j), 0u)));
}
#endif

#ifdef KERNEL_give_birth
bool is_in_liquid(vec x) {
    bool found = false;
    for_peers(k, x) {
        found = found || length(separation(x, peer_position(k))) < 2.0 * peer_radius(k);
    }
    return found;
}

// Somewhere on the path that the parent covers in a frame, or each frame's births would show as a
// band. But that path may run ahead of the liquid, so it is shortened until it does not.
vec place_on_path(vec x, vec v, float r) {
    vec offset = (random(child_id, 4u) - 0.5) * world.dt * v;
    Contact met = sweep(x, offset, r);
    offset *= met.found ? met.distance * random(child_id, 5u) : 1.0;
    for (int tries = 0; tries < 4; tries++) {
        if (is_in_liquid(x + offset)) {
            return x + offset;
        }
        offset *= 0.4;
    }
    return x;
}

void give_birth(int parent, int nth) {
    float size = peer_radius(parent);
    float r = mix(param.smallest, param.largest, random(child_id, 1u));
    vec aside = random_direction(child_id, 2u) * sqrt(random(child_id, 3u));
    vec v = peer_velocity(parent);
    set_position(slide(place_on_path(peer_position(parent), v, r), 1.5 * size * aside, r));
    set_velocity(v + min(churn(parent), 0.5 * length(v)) * aside);
    set_radius(r);
    set_lean(aside);
    set_mass(peer_mass(parent) * pow(r / size, float(DIMENSIONS)));
    // Thick foam outlasts thin.
    float thickness = mix(0.7, 1.3, trapped_air_potential(churn(parent)));
    set_lifetime(param.lifetime * thickness * mix(0.3, 1.7, random(child_id, 6u)));
}
#endif
