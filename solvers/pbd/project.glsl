// Position-based dynamics in small steps (Macklin et al. 2019):
//
//     predict   p = x + v dt
//     project   dp_i = mean over contacts of  w_i / (w_i + w_j) (depth n - slip)
//     derive    v = (p + dp - x) / dt
//
// The grain then flies at that velocity, so that walls and colliders take its load with exact
// Coulomb friction. A contact is averaged by the larger count of its two grains, which keeps momentum.
//
// An overlap that a grain is born with, or is thrust into, must not throw it out. That becomes slack,
// by which it acts as if smaller, and is eased out without adding velocity. Until then it has no
// friction, which would lock the strain in.

const float EASING = 10.0;     // diameters a second, at which slack overlap is pushed out
const float REGROWTH = 1.0;    // radii a second, at which slack is lost anyway
const float THRUST = 0.3;      // diameters of overlap that no step's travel or load explains
const float CRUSHED = 0.03;    // diameters of overlap
const float SHEAR = 0.5;       // stiffness across a contact, beside that along it
const float BOND_GAP = 0.1;    // diameters, over which cohesion fades

struct Sums {
    vec correction, easing;
    float overlap;
    int contacts, idlers; // that bear load, and that overlap without
    float deepest, unexplained; // overlaps, in metres
    Memory memory;
};

Memory memory_of(int i) { return Memory(tags(i), slips(i), more_slips(i)); }

float cross_section(float r) { return DIMENSIONS == 2 ? 2.0 * r : PI * r * r; }

// Coulomb's law: the slip that a contact can hold is in proportion to its depth.
vec2 held(vec2 slip, float depth) {
    float demand = SHEAR * length(slip);
    return demand <= param.grip * depth ? slip : slip * (param.friction * depth / demand);
}

// Grains at the very same place have no normal, and those crushed into a row along a wall could never
// buckle out of it. So theirs leans, in a direction that is the pair's own.
vec normal_of(int i, int j, vec d, float strain) {
    float lean = min(crowd(i), crowd(j)) > 1.0 ? min(strain - CRUSHED, 0.1) : 0.0;
    lean = length(d) < 1e-4 * min(radius(i), radius(j)) ? 1.0 : lean;
    if (lean > 0.0) {
        uint bits = tag_of(tag_of(id(i)) * tag_of(id(j)));
        d += lean * (radius(i) + radius(j)) * vec(vec3(uvec3(bits) >> uvec3(0u, 5u, 10u) & 31u) / 15.5 - 1.0);
    }
    return d * inversesqrt(max(dot(d, d), 1e-36));
}

void meet(int i, int j, Memory known, inout Sums sums) {
    vec d = separation(position(i), position(j));
    vec travel = (velocity(i) - velocity(j)) * world.dt;
    float diameter = radius(i) + radius(j);
    float order = id(i) < id(j) ? 1.0 : -1.0;
    float overlap = diameter - length(d);
    float idle = slack(i) + slack(j);
    vec n = order * normal_of(i, j, order * d, (overlap - idle) / diameter);
    float closing = -dot(travel, n);

#ifdef KERNEL_advance
    if (param.cohesion > 0.0) {
        float pull = param.cohesion * cross_section(min(radius(i), radius(j))) *
                     clamp(1.0 + overlap / (BOND_GAP * diameter), 0.0, 1.0);
        sums.correction -= pull / mass(i) * world.dt * world.dt * n;
    }
#endif
    if (overlap + max(closing, 0.0) <= 0.0) {
        return;
    }

    bool newborn = crowd(i) == 0.0;
    if (newborn || crowd(j) == 0.0 || overlap - idle > THRUST * diameter) {
        float part = newborn == (crowd(j) == 0.0) ? 0.5 : float(newborn);
        sums.unexplained = max(sums.unexplained, slack(i) + part * (overlap - idle));
        idle = max(idle, overlap);
    }
    float share = pinned(j) != 0 ? 1.0 : mass(j) / (mass(i) + mass(j));
    sums.easing += share * clamp(min(overlap, idle), 0.0, EASING * diameter * world.dt) * n;
    sums.idlers += int(min(overlap, idle) > 0.0);
    sums.deepest = max(sums.deepest, overlap);

    float depth = overlap - idle + closing;
    if (max(depth, overlap - idle) > 0.0) {
        depth = max(depth, 0.0);
        uint tag = tag_of(id(j));
        Tangents across = tangents(n, order);
        vec2 slip = held(recall(known, tag) * diameter + travel * across, idle > 0.0 ? 0.0 : depth);
        remember(sums.memory, tag, slip / diameter);

        float count = max(crowd(i), crowd(j));
        float weight = min(param.relaxation / max(count + max(param.relaxation - 1.0, 0.0), 1.0), 1.0);
        sums.correction += share * weight * (depth * n - SHEAR * (across * slip));
        sums.overlap += max(overlap - idle, 0.0) / diameter;
        sums.contacts++;
    }
}

// Few candidates touch, so they are listed first. That keeps a GPU's threads together in `meet`.
Sums project(int i) {
    const int LISTED = 16;
    int near[LISTED];
    int count = 0;
    Sums sums = Sums(vec(0.0), vec(0.0), 0.0, 0, 0, 0.0, 0.0, BLANK);
    Memory known = memory_of(i);
    vec x = position(i);
    for_neighbors(j, i) {
        vec d = separation(x, position(j));
        float reach = radius(i) + radius(j) + param.margin;
        if (dot(d, d) < reach * reach) {
            if (count < LISTED) {
                near[count++] = j;
            } else {
                meet(i, j, known, sums);
            }
        }
    }
    for (int k = 0; k < count; k++) {
        meet(i, near[k], known, sums);
    }
    // The counts are from the last step. Many new contacts at once would overshoot.
    sums.correction *= min((crowd(i) + 2.0) / max(float(sums.contacts), 1.0), 1.0);
    sums.easing *= 2.0 / float(max(sums.idlers, 2));

    if (param.first) { // later projections see velocities that the grains never have
        set_contacts(sums.contacts);
        set_overlap(sums.overlap / float(max(sums.contacts, 1)));
        // A count that flickered would make the stiffness flicker too, and the pile tremble.
        set_crowd(max(float(max(sums.contacts, 1)), crowd(i) - 2.0 * world.dt));
        set_slack(max(min(slack(i), sums.deepest) - REGROWTH * radius(i) * world.dt, sums.unexplained));
        set_tags(sums.memory.tags);
        set_slips(sums.memory.slips);
        set_more_slips(sums.memory.more_slips);
    }
    return sums;
}

#ifdef KERNEL_iterate
void iterate(int i) {
    vec correction = project(i).correction;
    set_velocity(pinned(i) == 0 ? velocity(i) + correction / world.dt : vec(0.0));
}
#else
// Contacts damp only relative motion, so a deep pile would go on bouncing as a whole for seconds.
// This drag acts on touching grains far slower than one that has fallen its own height. By default
// it is at most 4% of their weight, and it holds nothing up.
float settling(vec v, float r) {
    float slow = 0.35 * sqrt(length(world.gravity) * r);
    return 1.0 - min(param.settling * slow / r * world.dt, 1.0) * max(1.0 - length(v) / max(slow, 1e-30), 0.0);
}

void advance(int i) {
    Sums sums = project(i);
    vec x = position(i);
    vec v = vec(0.0);
    if (pinned(i) == 0) {
        v = velocity(i) * (sums.contacts > 0 ? settling(velocity(i), radius(i)) : 1.0);
        vec a = acceleration(x, v);
        bool gripping = length(v) <= 0.1 * length(a) * world.dt;
        v += a * world.dt + sums.correction / world.dt;
        x = slide(x, sums.easing, radius(i));
        float friction = slack(i) > 0.0 ? 0.0 : gripping ? param.grip : param.friction;
        fly(x, v, vec(0.0), radius(i), mass(i), 0.0, friction, BOUNCE);
    }
    set_position(x);
    set_velocity(v);
}
#endif
