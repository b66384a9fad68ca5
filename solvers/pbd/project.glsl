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

const float EASING = 10.0;  // diameters a second, at which slack overlap is pushed out
const float REGROWTH = 1.0; // radii a second, at which slack is lost anyway
const float THRUST = 0.3;   // diameters of overlap that no step's travel or load explains
const float CRUSHED = 0.03; // diameters of overlap
const float SHEAR = 0.5;    // stiffness across a contact, beside that along it
const float BOND_GAP = 0.1; // diameters, over which cohesion fades

struct Grain {
    vec x, v;
    float r, m, crowd, slack;
    uint id;
};

Grain grain(int i) {
    return Grain(position(i), velocity(i), radius(i), mass(i), crowd(i), slack(i), id(i));
}

struct Sums {
    vec correction, easing;
    float overlap;
    int contacts, idlers;       // that bear load, and that overlap without
    float deepest, unexplained; // overlaps, in metres
};

// Grains at the very same place have no normal, and those crushed into a row along a wall could never
// buckle out of it. So theirs leans, in a direction that is the pair's own.
vec leaning(Grain a, Grain b, vec d, float lean) {
    uint bits = tag_of(tag_of(a.id) * tag_of(b.id));
    vec way = vec(vec3(uvec3(bits) >> uvec3(0u, 5u, 10u) & 31u) / 15.5 - 1.0);
    return normalize(d + (a.id < b.id ? lean : -lean) * (a.r + b.r) * way);
}

// Takes an overlap that may not bear load, or not all of it, and returns the part that may not.
float ease(Grain a, Grain b, vec n, float overlap, float share, inout Sums sums) {
    float diameter = a.r + b.r;
    float idle = a.slack + b.slack;
    if (min(a.crowd, b.crowd) == 0.0 || overlap - idle > THRUST * diameter) {
        float part = (a.crowd == 0.0) == (b.crowd == 0.0) ? 0.5 : float(a.crowd == 0.0);
        sums.unexplained = max(sums.unexplained, a.slack + part * (overlap - idle));
        idle = max(idle, overlap);
    }
    sums.easing += share * clamp(min(overlap, idle), 0.0, EASING * diameter * world.dt) * n;
    sums.idlers += int(overlap > 0.0);
    sums.deepest = max(sums.deepest, overlap);
    return idle;
}

vec cohesion(Grain a, Grain b, vec n, float overlap) {
    float r = min(a.r, b.r);
    float section = DIMENSIONS == 2 ? 2.0 * r : PI * r * r;
    float fade = clamp(1.0 + overlap / (BOND_GAP * (a.r + b.r)), 0.0, 1.0);
    return -param.cohesion * section * fade / a.m * world.dt * world.dt * n;
}

// Coulomb's law: the slip that a contact can hold is in proportion to its depth.
vec2 held(vec2 slip, float depth) {
    float demand = SHEAR * length(slip);
    return demand <= param.grip * depth ? slip : slip * (param.friction * depth / demand);
}

void meet(Grain a, int j, Memory known, inout Sums sums) {
    Grain b = grain(j);
    float share = pinned(j) != 0 ? 1.0 : b.m / (a.m + b.m);
    float diameter = a.r + b.r;
    vec d = separation(a.x, b.x);
    float nearness = inversesqrt(max(dot(d, d), 1e-36));
    vec n = d * nearness;
    float overlap = diameter - dot(d, n);

    float idle = a.slack + b.slack;
    if (idle > 0.0 || min(a.crowd, b.crowd) == 0.0 || overlap > CRUSHED * diameter) {
        float lean = min(a.crowd, b.crowd) > 1.0 ? min((overlap - idle) / diameter - CRUSHED, 0.1) : 0.0;
        lean = nearness * min(a.r, b.r) > 1e4 ? 1.0 : lean;
        n = lean > 0.0 ? leaning(a, b, d, lean) : n;
        idle = ease(a, b, n, overlap, share, sums);
    }
    if (param.cohesion > 0.0 && param.first) {
        sums.correction += cohesion(a, b, n, overlap);
    }

    vec travel = (a.v - b.v) * world.dt;
    float depth = max(overlap - idle - dot(travel, n), 0.0);
    if (depth > 0.0 || overlap > idle) {
        uint tag = tag_of(b.id);
        Tangents across = tangents(n, a.id < b.id ? 1.0 : -1.0);
        vec2 slip = held(recall(known, tag) * diameter + travel * across, idle > 0.0 ? 0.0 : depth);
        remember(sums.contacts, tag, slip / diameter);

        float count = max(max(a.crowd, b.crowd), 1.0);
        float weight = param.relaxation / (count + max(param.relaxation - 1.0, 0.0));
        sums.correction += share * weight * (depth * n - SHEAR * (across * slip));
        sums.overlap += max(overlap - idle, 0.0) / diameter;
        sums.contacts++;
    }
}

// Only a step's first projection is remembered. Later ones see velocities that the grains never have.
Sums project(int i, Grain own, bool first) {
    Sums sums = Sums(vec(0.0), vec(0.0), 0.0, 0, 0, 0.0, 0.0);
    for_within(j, i, 1.0, param.margin) {
        // Loading the memory afresh is far cheaper than holding registers for it. This is just i, but
        // a compiler that knew so could move the loads out of the loop.
        int me = i + (j >> 31);
        meet(own, j, Memory(tags(me), slips(me), more_slips(me)), sums);
    }
    // The counts are from the last step. Many new contacts at once would overshoot.
    sums.correction *= min((own.crowd + 2.0) / float(max(sums.contacts, 1)), 1.0);
    sums.easing *= 2.0 / float(max(sums.idlers, 2));

    if (first) {
        set_contacts(sums.contacts);
        set_overlap(sums.overlap / float(max(sums.contacts, 1)));
        // A count that flickered would make the stiffness flicker too, and the pile tremble.
        set_crowd(max(float(max(sums.contacts, 1)), own.crowd - 2.0 * world.dt));
        set_slack(max(min(own.slack, sums.deepest) - REGROWTH * own.r * world.dt, sums.unexplained));
        Memory memory = remembered(sums.contacts);
        set_tags(memory.tags);
        set_slips(memory.slips);
        set_more_slips(memory.more_slips);
    }
    return sums;
}

#ifdef KERNEL_iterate
void iterate(int i) {
    vec correction = project(i, grain(i), param.first).correction;
    set_velocity(pinned(i) == 0 ? velocity(i) + correction / world.dt : vec(0.0));
}
#else
// Contacts damp only relative motion, so a deep pile would go on bouncing as a whole for seconds.
// This drag acts on touching grains far slower than one that has fallen its own height. By default
// it is at most 4% of their weight, and it holds nothing up.
float settling(Grain own) {
    float slow = max(0.35 * sqrt(length(world.gravity) * own.r), 1e-30);
    return min(param.settling * slow / own.r * world.dt, 1.0) * max(1.0 - length(own.v) / slow, 0.0);
}

void project_and_fly(int i, bool first) {
    Grain own = grain(i);
    Sums sums = project(i, own, first);
    vec x = own.x;
    vec v = vec(0.0);
    if (pinned(i) == 0) {
        vec a = acceleration(x, own.v);
        bool gripping = length(own.v) <= 0.1 * length(a) * world.dt;
        float friction = own.slack > 0.0 ? 0.0 : gripping ? param.grip : param.friction;
        v = own.v * (sums.contacts > 0 ? 1.0 - settling(own) : 1.0);
        v += a * world.dt + sums.correction / world.dt;
        x = slide(x, sums.easing, own.r);
        fly(x, v, vec(0.0), own.r, own.m, 0.0, friction, BOUNCE);
    }
    set_position(x);
    set_velocity(v);
}

void advance(int i) { project_and_fly(i, true); }
void finish(int i) { project_and_fly(i, false); }
#endif
