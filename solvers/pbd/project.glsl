// Position-based dynamics in small steps (Macklin et al. 2019):
//
//     predict   p = x + v dt
//     project   dp_i = mean over contacts of  w_i / (w_i + w_j) (depth n - slip)
//     derive    v = (p + dp - x) / dt
//
// The grain then flies at that velocity, so that walls and colliders take its load with exact
// Coulomb friction. A contact is averaged by the larger count of its two grains, so that both take the
// same impulse. Only the settling drag, and the limit on many new contacts at once, are one-sided.
//
// An overlap that a grain is born with, or is thrust into, must not throw it out. That becomes slack,
// by which it acts as if smaller, and is eased out without adding velocity. Until then it has no
// friction, which would lock the strain in.

const float DEPENETRATION_SPEED = 10.0; // diameters a second, at which slack overlap is pushed out
const float SLACK_DECAY = 1.0;          // radii a second, at which slack is lost anyway
const float INTRUSION = 0.3;            // diameters of overlap that no step's travel or load explains
const float BUCKLING = 0.03;            // diameters of overlap, beyond which the normal is perturbed
const float SHEAR_RATIO = 0.5;          // tangential stiffness over normal stiffness
const float STIFFNESS = 0.6;            // the most of an overlap that a step corrects, in a crowd
const float CROWD_STIFFNESS = 3.75;     // and that summed over a grain's contacts
const float COHESION_RANGE = 0.1;       // diameters, over which cohesion fades

struct Grain {
    vec x, v;
    float r, m, crowd, slack;
    uint id;
    bool asleep;
};

Grain grain(int i) {
    return Grain(position(i), velocity(i), radius(i), mass(i), crowd(i), slack(i), id(i), asleep_at(i) != 0u);
}

struct Sums {
    vec correction, depenetration;
    float overlap;
    int contacts, slack_contacts; // that bear load, and that overlap without
    float deepest, new_slack;     // overlaps, in metres
    float stirring;           // the greatest squared speed of a neighbour
};

const Sums NO_SUMS = Sums(vec(0.0), vec(0.0), 0.0, 0, 0, 0.0, 0.0, 0.0);

// Sleep. A grain that has been still for a while takes only the full steps, one in eight, which all grains
// take together. For it, time runs slower. That leaves a balance of forces as it is, so loads still pass
// through sleepers, and whatever upsets the balance speeds them up and wakes them. Between full steps, a
// sleeper only looks out for what cannot wait: a quick neighbour, a collider, or another group's push.
const float WAKING_SPEED = 0.07; // times sqrt(g r)
const float RESTING_TIME = 8.0;  // times sqrt(r / g)

float square(float x) { return x * x; }

float waking_speed(float r) { return WAKING_SPEED * sqrt(length(world.gravity) * r); }

uint checksum(vec x, vec v) {
    uvec3 bits = floatBitsToUint(vec3(x.xy, x[DIMENSIONS - 1])) + 0x9e3779b1u * floatBitsToUint(vec3(v.xy, v[DIMENSIONS - 1]));
    return max(bits.x + 0x85ebca6bu * bits.y + 0xc2b2ae35u * bits.z, 1u);
}

bool sleeps_on(int i) {
    bool sleeps = !param.full_step && asleep_at(i) == checksum(position(i), velocity(i));
    if (sleeps) {
        float stirring = 0.0;
        for_within(j, i, 1.0, param.margin) {
            stirring = max(stirring, dot(velocity(j), velocity(j)));
        }
        sleeps = stirring <= square(waking_speed(radius(i)));
    }
    return sleeps;
}

// The settling drag would soon stop a grain that is slower than the waking speed. Where none acts, it
// has to be all but still.
float rest_after(int i, vec v, bool touching) {
    float waking = waking_speed(radius(i));
    float gain = world.dt * sqrt(length(world.gravity) / radius(i)) / RESTING_TIME;
    bool stopping = length(v) <= waking * (touching ? clamp(param.settling, 0.01, 1.0) : 0.01);
    return param.may_rest && length(v) <= waking ? clamp(rest(i) + (stopping ? gain : -gain), 0.0, 1.0) : 0.0;
}

// Grains at the very same place have no normal, and those crushed into a row along a wall could never
// buckle out of it. So theirs tilts, in a direction that is the pair's own.
vec perturbed_normal(Grain a, Grain b, vec d, float tilt) {
    uint bits = tag_of(tag_of(a.id) * tag_of(b.id));
    vec direction = vec(vec3(uvec3(bits) >> uvec3(0u, 5u, 10u) & 31u) / 15.5 - 1.0);
    return normalize(d + (a.id < b.id ? tilt : -tilt) * (a.r + b.r) * direction);
}

// Takes an overlap that may not bear load, or not all of it, and returns the part that may not.
float depenetrate(Grain a, Grain b, vec n, float overlap, float share, inout Sums sums) {
    float diameter = a.r + b.r;
    float unloaded = a.slack + b.slack;
    if (min(a.crowd, b.crowd) == 0.0 || overlap - unloaded > INTRUSION * diameter) {
        float part = (a.crowd == 0.0) == (b.crowd == 0.0) ? 0.5 : float(a.crowd == 0.0);
        sums.new_slack = max(sums.new_slack, a.slack + part * (overlap - unloaded));
        unloaded = max(unloaded, overlap);
    }
    sums.depenetration += share * clamp(min(overlap, unloaded), 0.0, DEPENETRATION_SPEED * diameter * world.dt) * n;
    sums.slack_contacts += int(overlap > 0.0);
    sums.deepest = max(sums.deepest, overlap);
    return unloaded;
}

vec cohesion(Grain a, Grain b, vec n, float overlap) {
    float r = min(a.r, b.r);
    float section = DIMENSIONS == 2 ? 2.0 * r : PI * r * r;
    float fade = clamp(1.0 + overlap / (COHESION_RANGE * (a.r + b.r)), 0.0, 1.0);
    return -param.cohesion * section * fade / a.m * world.dt * world.dt * n;
}

// Coulomb's law: the slip that a contact can hold is in proportion to its depth.
vec2 coulomb_limit(vec2 slip, float depth) {
    float shear = SHEAR_RATIO * length(slip);
    return shear <= param.grip * depth ? slip : slip * (param.friction * depth / shear);
}

void project_contact(Grain a, int j, History history, inout Sums sums) {
    Grain b = grain(j);
    float share = pinned(j) != 0 ? 1.0 : b.m / (a.m + b.m);
    float diameter = a.r + b.r;
    vec d = separation(a.x, b.x);
    float inverse_distance = inversesqrt(max(dot(d, d), 1e-36));
    vec n = d * inverse_distance;
    float overlap = diameter - dot(d, n);

    float unloaded = a.slack + b.slack;
    if (unloaded > 0.0 || min(a.crowd, b.crowd) == 0.0 || overlap > BUCKLING * diameter) {
        float tilt = min(a.crowd, b.crowd) > 1.0 ? min((overlap - unloaded) / diameter - BUCKLING, 0.1) : 0.0;
        tilt = inverse_distance * min(a.r, b.r) > 1e4 ? 1.0 : tilt;
        n = tilt > 0.0 ? perturbed_normal(a, b, d, tilt) : n;
        unloaded = depenetrate(a, b, n, overlap, share, sums);
    }
    if (param.cohesion > 0.0 && param.first) {
        sums.correction += cohesion(a, b, n, overlap);
    }

    sums.stirring = max(sums.stirring, dot(b.v, b.v));
    vec travel = (a.v - b.v) * world.dt;
    // The average suits the approach in this step. The overlap that is there already may be weighed more:
    // a mode that they correct by a and w is stable while 2 a + w < 4. So the same overlap takes fewer steps.
    float count = max(max(a.crowd, b.crowd), 1.0);
    float average = param.relaxation / (count + max(param.relaxation - 1.0, 0.0));
    float weight = max(average, param.stiffening * min(STIFFNESS, CROWD_STIFFNESS / (count + 0.5)));
    float depth = max(overlap - unloaded - average / weight * dot(travel, n), 0.0);
    if (depth > 0.0 || overlap > unloaded) {
        uint tag = tag_of(b.id);
        Tangents basis = tangents(n, a.id < b.id ? 1.0 : -1.0);
        vec2 held = stored_slip(history, tag);
        vec2 slip = coulomb_limit(held * diameter + travel * basis, unloaded > 0.0 ? 0.0 : depth);
        // The two copies of the slip stay equal, since it changes only in steps that both grains are sure to take.
        store_slip(sums.contacts, tag, (a.asleep || b.asleep) && !param.full_step ? held : slip / diameter);

        sums.correction += share * weight * (depth * n - SHEAR_RATIO * (basis * slip));
        sums.overlap += max(overlap - unloaded, 0.0) / diameter;
        sums.contacts++;
    }
}

// Only a step's first projection is remembered. Later ones see velocities that the grains never have.
Sums project(int i, Grain self, bool first) {
    Sums sums = NO_SUMS;
    for_within(j, i, 1.0, param.margin) {
#ifdef SILT_SOFTWARE
        int me = i;
#else
        // On a GPU, loading the history afresh is far cheaper than holding registers for it. This is just i, but
        // a compiler that knew so could move the loads out of the loop.
        int me = i + (j >> 31);
#endif
        project_contact(self, j, History(tags(me), slips(me), more_slips(me)), sums);
    }
    // The counts are from the last step. Many new contacts at once would overshoot.
    sums.correction *= min((self.crowd + 2.0) / float(max(sums.contacts, 1)), 1.0);
    sums.depenetration *= 2.0 / float(max(sums.slack_contacts, 2));

    set_asleep_at(0u);
    if (first) {
        set_contacts(sums.contacts);
        set_overlap(sums.overlap / float(max(sums.contacts, 1)));
        // A count that flickered would make the stiffness flicker too, and the pile tremble.
        set_crowd(max(float(max(sums.contacts, 1)), self.crowd - 2.0 * world.dt));
        set_slack(max(min(self.slack, sums.deepest) - SLACK_DECAY * self.r * world.dt, sums.new_slack));
        History history = packed_history(sums.contacts);
        set_tags(history.tags);
        set_slips(history.slips);
        set_more_slips(history.more_slips);
    }
    return sums;
}

#ifdef KERNEL_project_velocity
void project_velocity(int i) {
    if (!sleeps_on(i)) {
        vec correction = project(i, grain(i), param.first).correction;
        set_velocity(pinned(i) == 0 ? velocity(i) + correction / world.dt : vec(0.0));
    }
}
#else
// Contacts damp only relative motion, so a deep pile would go on bouncing as a whole for seconds.
// This drag acts on touching grains far slower than one that has fallen its own height. By default
// it is at most 4% of their weight, and it holds nothing up.
float settling_drag(Grain self) {
    float slow = max(0.35 * sqrt(length(world.gravity) * self.r), 1e-30);
    return min(param.settling * slow / self.r * world.dt, 1.0) * max(1.0 - length(self.v) / slow, 0.0);
}

void project_and_fly(int i, bool first) {
    bool sleeps = sleeps_on(i);
    Grain self = grain(i);
    Sums sums = NO_SUMS;
    if (!sleeps) {
        sums = project(i, self, first);
    }
    vec x = self.x;
    vec v = vec(0.0);
    uint collider = 0u;
    if (pinned(i) == 0) {
        vec a = acceleration(x, self.v);
        bool sticking = length(self.v) <= 0.1 * length(a) * world.dt;
        float friction = self.slack > 0.0 ? 0.0 : sticking ? param.grip : param.friction;
        v = self.v * (sums.contacts > 0 ? 1.0 - settling_drag(self) : 1.0);
        v += a * world.dt + sums.correction / world.dt;
        v = sleeps ? vec(0.0) : v; // a collider may yet run into it
        x = slide(x, sums.depenetration, self.r);
        // The mass counts only in what it gives to colliders.
        collider = fly(x, v, vec(0.0), self.r, param.span * self.m, 0.0, friction, BOUNCE).collider;
    }
    set_position(x);
    set_velocity(sleeps && collider == 0u ? self.v : v);
    if (!sleeps) {
        float rested = self.slack > 0.0 ? 0.0 : rest_after(i, v, sums.contacts > 0);
        // One that leans on a collider must press on it in every step that is taken.
        float soon = length(v) + 4.0 * distance(v, self.v);
        bool quiet = max(sums.stirring, soon * soon) <= square(waking_speed(self.r)) && (collider == 0u || param.stride > 0);
        set_rest(rested);
        set_asleep_at(rested == 1.0 && quiet && param.full_step ? checksum(x, v) : 0u);
    }
}

void advance(int i) { project_and_fly(i, true); }
void advance_iterated(int i) { project_and_fly(i, false); }
#endif
