// What each particle is, by how much liquid is round it, and how that moves.

#ifdef KERNEL_classify
// Shares of liquid, which are weighted counts of neighbours. A flat surface is at one half. A bubble
// must come nearer to it to be foam than foam may sink, or the gaps in a liquid would catch bubbles.
const float SPRAY_BELOW = 0.15;
const float FOAM_LEVEL = 0.45;
const float SURFACES_BELOW = 0.6;
const float SINKS_ABOVE = 0.75;

// Not in the paper: each takes its velocity mostly from one side of the kernel. Where the surface
// converges, foam then gathers in bands, and not in lines of no width.
const float LEAN = 3.0;

void classify(int i) {
    vec x = position(i);
    Wetness wet = Wetness(0.0, vec(0.0), vec(0.0));
    float weights = 1e-20;
    for_peers(j, x) {
        vec q = separation(x, peer_position(j)) / param.smoothing;
        if (dot(q, q) < 1.0) {
            float weight = add_liquid(wet, q, peer_radius(j)) * exp(LEAN * dot(q, lean(i)));
            weights += weight;
            wet.flow += weight * peer_velocity(j);
        }
    }
    wet.flow /= weights;
    Contact solid = nearest_collider(x, param.smoothing);
    float to_solid = leave_out_solids(wet, x, solid);
    bool escapes = kind(i) == SPRAY && dot(velocity(i) - wet.flow, wet.outward) > 0.5 * param.unit_speed;
    int now = wet.share < SPRAY_BELOW                                            ? SPRAY
              : wet.share > (kind(i) == BUBBLE ? SURFACES_BELOW : SINKS_ABOVE) ? BUBBLE
              : escapes                                                          ? SPRAY
                                                                                 : FOAM;
    set_kind(now);
    set_flow(wet.flow);
    if (now == FOAM) { // a step of Newton's method takes it back to the surface
        vec shift = (wet.share - FOAM_LEVEL) * param.smoothing / SURFACE_SLOPE * wet.outward;
        if (!(param.mid_frame && solid.found && surface_velocity(solid, x) != vec(0.0))) {
            set_position(slide(x, shift, radius(i))); // or the collider, a step ahead, may be past it
        }
        set_velocity(wet.flow);
    } else if (wet.share < SPRAY_BELOW && to_solid < 1.5 * radius(i)) {
        remove_particle(); // it has wetted something dry
    }
}
#endif

#ifdef KERNEL_advance
const float AGEING_OFF_SURFACE = 0.25;

// As `slide`, but as a moving collider sees the path, so that even a thin one sweeps it along.
vec move(vec x, vec travel, float r) {
    Contact near = nearest_collider(x, r + 2.0 * max(param.smoothing, length(travel)));
    vec carried = near.found ? near.normal * dot(near.normal, surface_velocity(near, x)) * world.dt : vec(0.0);
    return push_out(slide(x + carried, travel - carried, r), r);
}

// A bubble's buoyancy, against the half of its volume of liquid that it carries, starts it at 2 g.
// Drag holds it to a speed through the liquid that goes as the root of its size.
vec bubble_velocity(vec v, vec liquid, float r) {
    float g = max(length(world.gravity), 1e-6);
    float rise = param.buoyancy * 0.75 * param.unit_speed * sqrt(r / max(param.largest, r));
    vec terminal = liquid - rise * world.gravity / g;
    return mix(terminal, v, exp(-2.0 * max(g, 1.0) * world.dt / max(rise, 1e-6)));
}

void advance(int i) {
    int now = param.dry ? SPRAY : kind(i);
    vec x = position(i);
    vec v = now == BUBBLE ? bubble_velocity(velocity(i), flow(i), radius(i)) : velocity(i);
    vec gained = now == SPRAY ? acceleration(x, v) * world.dt : vec(0.0);
    vec travel = (v + 0.5 * gained) * world.dt;
    vec end = move(x, travel, radius(i));
    bool blocked = now == SPRAY && distance(end, x + travel) > 0.1 * radius(i);
    set_position(end);
    set_velocity(blocked ? (end - x) / world.dt : v + gained);
    set_kind(now);
    if (now != FOAM && lifetime(i) > 0.0) {
        set_lifetime(lifetime(i) + (1.0 - AGEING_OFF_SURFACE) * world.dt);
    }
}
#endif
