// One small step (Macklin et al. 2019), in which each particle gathers the pull of its own elements, meets the
// particles that were listed for it, and then the walls and colliders.
//
//     v' = v + a dt
//     x' = x + (v' + LEAD a dt) dt
//
// So positions lead by LEAD of a step, which damps the shortest waves and hardly touches the long ones. A lead of 1
// would be a Jacobi iteration of XPBD. That also adds dt^2 / m to every compliance, which is left out here so that
// stiffness does not depend on the step.

// The first Piola-Kirchhoff stress of E/2 (|warp| - 1)^2 + E/2 (|weft| - 1)^2 + G/2 shear^2 (Baraff and Witkin 1998).
// Shear is measured by the two diagonals, so that it does not stiffen as the cloth stretches.
Threads stress_of(Threads f) {
    vec rising = f.warp + f.weft;
    vec falling = f.warp - f.weft;
    vec4 squares = vec4(dot(f.warp, f.warp), dot(f.weft, f.weft), dot(rising, rising), dot(falling, falling));
    vec4 inverse_lengths = inversesqrt(max(squares, TINY));
    // Threads that are skewed or taut stiffen each other, by up to as much again. Where that is more than the step
    // was chosen for, they give.
    float skew = 0.25 * abs(squares.z - squares.w) * inverse_lengths.x * inverse_lengths.y;
    float stiffening = 2.0 - (1.0 - skew) * min(min(inverse_lengths.x, inverse_lengths.y), 1.0);
    vec2 tension = param.stretch_modulus * min(param.most_stiffening / stiffening, 1.0) * (1.0 - inverse_lengths.xy);
    float shear = 0.5 * param.shear_modulus * (squares.z * inverse_lengths.z - squares.w * inverse_lengths.w);
    rising *= shear * inverse_lengths.z;
    falling *= shear * inverse_lengths.w;
    return Threads(tension.x * f.warp + rising - falling, tension.y * f.weft + rising + falling);
}

#ifdef KERNEL_advance_grid
// The same force as below, for a whole sheet. There a particle's neighbours follow from its index, and its six
// triangles have threads for edges, so it takes a quarter of the fetches.
vec pull_of_elements(int i, vec x) {
    uvec4 place = grid_place(i);
    ivec4 steps = ivec4(place.y) >> ivec4(0, 1, 2, 3) & 1; // east, west, north and south, where there is more
    steps *= ivec4(1, -1, int(place.x), -int(place.x));
    ivec4 sides = i + steps;
    ivec2 diagonals = i + steps.xy + steps.zw;
    vec4 has = vec4(notEqual(steps, ivec4(0))) * vec4(alive(sides.x), alive(sides.y), alive(sides.z), alive(sides.w));
    vec2 has_corner = has.xy * has.zw * vec2(alive(diagonals.x), alive(diagonals.y));
    vec east = separation(position(sides.x), x), west = separation(position(sides.y), x);
    vec north = separation(position(sides.z), x), south = separation(position(sides.w), x);
    vec north_east = separation(position(diagonals.x), x), south_west = separation(position(diagonals.y), x);

    vec2 pitch = uintBitsToFloat(place.zw);
    vec2 g = 1.0 / max(pitch, 1e-15);
    Threads upper_left = stress_of(Threads(-west * g.x, north * g.y));
    Threads lower_right = stress_of(Threads(east * g.x, -south * g.y));
    vec along_warp = has_corner.x * stress_of(Threads(east * g.x, (north_east - east) * g.y)).warp -
                     has_corner.y * stress_of(Threads(-west * g.x, (west - south_west) * g.y)).warp +
                     has.x * has.w * lower_right.warp - has.y * has.z * upper_left.warp;
    vec along_weft = has_corner.x * stress_of(Threads((north_east - north) * g.x, north * g.y)).weft -
                     has_corner.y * stress_of(Threads((south - south_west) * g.x, -south * g.y)).weft +
                     has.y * has.z * upper_left.weft - has.x * has.w * lower_right.weft;
    return 0.5 * (pitch.y * along_warp + pitch.x * along_weft);
}
#elif defined(KERNEL_advance)
vec pull_of_elements(int i, vec x) { return pull(i); }
#else
// In a pass of its own, since with the rest it would read more arrays than some devices can.
void gather_pull(int i) {
    vec x = position(i);
    vec force = vec(0.0);
#if DIMENSIONS == 3
    for_triangles(t, corner, i) {
        ivec4 corners = corners_of_triangles(t);
        Gradients g = unpack_gradients(gradients(t));
        ivec2 others = corner == 0 ? corners.yz : corner == 1 ? corners.zx : corners.xy;
        vec4 turned = corner == 0 ? vec4(g.at1, g.at2) : corner == 1 ? vec4(g.at2, g.at0) : vec4(g.at0, g.at1);
        g = Gradients(-turned.xy - turned.zw, turned.xy, turned.zw);
        Threads stress = stress_of(threads_of(g, separation(position(others.x), x), separation(position(others.y), x)));
        bool whole = alive(others.x) && alive(others.y);
        force -= (whole ? rest_area(g) : 0.0) * (stress.warp * g.at0.x + stress.weft * g.at0.y);
    }
#endif
    for_links(e, corner, i) {
        ivec4 ends = corners_of_links(e);
        int j = corner == 0 ? ends.y : ends.x;
        vec d = separation(position(j), x);
        float modulus = snapped(e) != 0 || !alive(j) ? 0.0 : woven(e) != 0 ? param.stretch_modulus : param.rope_modulus;
        force += modulus * (d / rest_length(e) - unit_or_zero(d));
    }
    set_pull(force);
}
#endif

#ifndef KERNEL_gather_pull
// The shares of an overlap, and of a slip, that one contact takes out in a step. Several act at once.
const float CONTACT_RATE = 0.25, FRICTION_RATE = 0.15;

// The change of velocity that the listed particles give. Each of a pair finds the opposite impulse.
vec kick_of_contacts(int i, vec x, vec v) {
    vec kick = vec(0.0);
    uvec4 listed = param.self_collision ? contacts(i) : uvec4(0u);
    uvec4 later = more_contacts(i);
    do { // which costs llvmpipe one round less than a `while`
        int j = listed.x != 0u ? int(listed.x) - 1 : i;
        listed = uvec4(listed.yzw, later.x);
        later = uvec4(later.yzw, 0u);

        vec d = separation(x, position(j));
        vec normal = unit_or_zero(d);
        vec relative = v - velocity(j);
        float overlap = contact_distance(radius(i) + radius(j), rest_position(i), rest_position(j)) - dot(d, normal);
        float push = CONTACT_RATE * max(overlap / world.dt - dot(relative, normal), 0.0);
        vec slip = relative - dot(relative, normal) * normal;
        float grip = min(FRICTION_RATE, param.friction * push * inversesqrt(max(dot(slip, slip), TINY)));
        kick += (alive(j) ? contact_mass(j) / (contact_mass(i) + contact_mass(j)) : 0.0) * (push * normal - grip * slip);
    } while (listed.x != 0u);
    return kick * contact_mass(i) / mass(i);
}

// What a contact does to a velocity u, by Coulomb's law, if it must take `approach` from it.
vec contact_kick(vec u, vec normal, float approach, float friction) {
    vec slip = u - dot(u, normal) * normal;
    return approach * normal - slip * min(friction * approach * inversesqrt(max(dot(slip, slip), TINY)), 1.0);
}

// Takes x, which has travelled at u for the step, out of the walls and colliders. No step is as long as the radius, so
// none passes a surface. Only the approach is taken from u, so a particle that starts buried gains no speed.
void meet_solids(int i, inout vec x, inout vec u) {
    float r = radius(i);
    float kept = max(clearance(i) * (1.0 + min(peak_strain(i), 0.5)), r); // so that no corner of a collider fits between particles
    float m = mass(i) / (1.0 + LEAD); // of a change in u, only that share stays in the velocity
    for (int k = 0; k < 3; k++) {
        Contact met = nearest_collider(x, kept);
        float depth = met.found ? kept - met.distance : 0.0;
        Contact wall = nearest_wall(x, r - depth);
        if (wall.found) {
            met = wall;
            depth = r - wall.distance;
        }
        if (depth <= (k == 0 ? 0.0 : 0.01 * r)) {
            break;
        }
        float share = share_against(met, x, m);
        vec relative = u - surface_velocity(met, x);
        float approach = clamp(-dot(relative, met.normal), 0.0, depth / world.dt);
        vec kick = share * contact_kick(relative, met.normal, approach, friction_of(met, param.friction));
        press(met, x, share * m, -m * kick, vec(0.0));
        report_hit(met, x, approach);
        x += kick * world.dt + (depth - approach * world.dt) * met.normal;
        u += kick;
    }
}

void advance(int i) {
    vec x = position(i);
    vec v = velocity(i);
    vec force = pull_of_elements(i, x);
    vec kick = (force / mass(i) + load(i) - drag_rate(i) * v) * world.dt + kick_of_contacts(i, x, v);
    vec u = v + (1.0 + LEAD) * kick / max(2.0 * drag_rate(i) * world.dt, 1.0); // drag never reverses a motion
    if (pinned(i) != 0) {
        set_velocity(vec(0.0));
        return;
    }
    x += u * world.dt;
    meet_solids(i, x, u);
    set_position(x);
    set_velocity(v + (u - v) / (1.0 + LEAD));
}

void advance_grid(int i) { advance(i); }
#endif
