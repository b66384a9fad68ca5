// Contacts between the outer particles of bodies, or of two parts of one.
//
// Bare spheres would nest in one another's hollows, and slip through a stretched surface. So where a surface is
// flat, its particles act as overlapping discs that face the way it does (after Macklin et al. 2014).

// A disc's radius, in a pair's two radii.
const float DISC = 1.3;

// What a particle may touch until the next sort.
const int NOTHING = 0, OTHER_BODIES = 1, ANYTHING = 2;

// Outwards, as the gradient of the body's volume. Inside the body it is zero.
#define SUM_AREA(sum, at, i) for_tetrahedra(e, corner, i) { ivec4 c = corners_of_tetrahedra(e); sum += is_whole(c) ? at_corner(cofactor(EDGES(at, c)), corner) : vec(0.0); }

#ifdef KERNEL_find_surface
void find_surface(int i) {
    vec area = vec(0.0);
    SUM_AREA(area, rest_position, i)
    float width = DIMENSIONS == 3 ? squared(radius(i)) : radius(i);
    set_rest_area(length(area) > 0.1 * width ? area : vec(0.0));
}
#else

// Parts of one body that are within four diameters at rest meet only if they face each other across a gap.
bool can_meet(int i, int j) {
    if (body(i) != body(j) || body(i) == 0u) {
        return true;
    }
    vec d = (rest_position(i) - rest_position(j)) / (radius(i) + radius(j));
    if (dot(d, d) > 16.5) {
        return true;
    }
    vec facing = direction_of(rest_area(j)) - direction_of(rest_area(i));
    return dot(d, facing) > 1.5 * max(length(facing), 1.0);
}
#endif

#ifdef KERNEL_find_partners
bool is_exposed(int i) { return body(i) == 0u || rest_area(i) != vec(0.0); }

void find_partners(int i) {
    bool found = false;
    if (is_exposed(i)) {
        for_within(j, i, param.contact_range, param.skin) {
            if (is_exposed(j) && can_meet(i, j)) {
                found = true;
                break;
            }
        }
    }
    vec area = vec(0.0);
    if (found) {
        SUM_AREA(area, position, i)
    }
    // The two sides of a crushed part are as near as if they had passed through each other, and contacts would
    // knot it. So it ignores its own body until it has its shape again.
    float strain = stress(i) / (param.shear * modulus_or_usual(youngs_modulus(i)));
    bool is_crushed = (1.0 + expansion(i)) * length(rest_area(i)) < 0.45 * length(area) || strain > (crushed(i) != 0 ? 0.6 : 3.0);
    set_crushed(int(is_crushed));
    set_partners(!found ? NOTHING : is_crushed ? OTHER_BODIES : ANYTHING);
    set_facing(flatness(i) * direction_of(area));
}
#endif

#ifdef KERNEL_collide
// The most of an overlap that a contact undoes in a step, and the share of an approach that it stops.
const float MOST_SPRING = 0.4, DASHPOT = 0.25;

// That of a cube of its material, N/m.
float stiffness_of(int i) {
    return (param.lame + 2.0 * param.shear) * modulus_or_usual(youngs_modulus(i)) * (DIMENSIONS == 3 ? 2.0 * radius(i) : 1.0);
}

void collide(int i) {
    vec impulse = vec(0.0);
    vec slip = vec(0.0);
    float load = 0.0;
    float shares = 0.0;
    float hardest = 0.0;
    if (partners(i) != NOTHING) {
        for_within(j, i, param.contact_range, 0.0) {
            int needed = body(i) == body(j) ? ANYTHING : OTHER_BODIES;
            if (min(partners(i), partners(j)) < needed || !alive(j) || !can_meet(i, j)) {
                continue;
            }
            float span = radius(i) + radius(j);
            vec d = separation(position(i), position(j));
            vec n = facing(j) - facing(i);
            n = direction_of(n + max(1.0 - length(n), 0.0) * direction_of(d));
            float apart = dot(d, n) / span;
            float aside = dot(d, d) / squared(span) - squared(apart);
            float share = squared(max(1.0 - aside / squared(DISC), 0.0)) * smoothstep(-1.0, -0.5, apart);
            float reduced_mass = 1.0 / (1.0 / mass(i) + 1.0 / mass(j));
            load += share * clamp(5.0 - 4.0 * apart, 0.0, 1.0) * 2.0 * reduced_mass / mass(i);
            if (apart >= 1.0) {
                continue;
            }
            share *= reduced_mass / max(max(crowding(i), crowding(j)), 1.0);

            vec travel = (velocity(i) - velocity(j)) * world.dt;
            vec sliding = travel - dot(travel, n) * n;
            float stiffness = 4.0 * squared(world.dt) / (reduced_mass / stiffness_of(i) + reduced_mass / stiffness_of(j));
            float spring = min(stiffness * (5.0 - 4.0 * apart), MOST_SPRING);
            // It lets go of what parts at over a few percent of the speed of sound, or bodies that start in one
            // another would burst apart.
            float parting = dot(travel, n) / (0.01 * span * sqrt(stiffness));
            float push = max(spring * (1.0 - apart) * span * clamp(2.0 - parting, 0.0, 1.0) - DASHPOT * dot(travel, n), 0.0);
            vec held = 0.5 * (grip(i) - grip(j));
            vec drag = spring * (held - dot(held, n) * n + sliding) + 0.5 * DASHPOT * sliding;
            drag *= min(param.friction * push / max(length(drag), 1e-30), 1.0);
            impulse += share * (push * n - drag);
            slip += share * sliding;
            shares += share;
            hardest = share > 0.0 ? max(hardest, push / spring) : hardest;
        }
    }
    // Static friction is a spring that has been stretched by all the sliding so far, up to Coulomb's limit.
    vec stretched = shares > 0.0 ? grip(i) + slip / shares : vec(0.0);
    set_grip(stretched * min(param.friction * hardest / max(length(stretched), 1e-30), 1.0));
    set_crowding(load);
    set_contact_force(impulse / squared(world.dt));
}
#endif
