// A sub-emitter's children: how many each parent has had in the frame, and each one of them. A child
// starts where its parent was at that moment, and flies the rest of the frame. Its random numbers depend
// on the emitter, on its parent and on how many that has had before.

// gpu_litter_rule. Times count from the frame's start.
layout(std140) uniform SiltParams {
    int when;
    uint count;
    float rate;
    float min_speed;
    vec2 open;
    float frame_time;
    float parent_step;
    uint first_new_id;
    int row;
    int color_word;
    float color_share;
    uint parent_color;
    uint base_color;
    float pitch;
    bool outlives;
    vec2 owed;
} rule;

const int ALIVE = 0;
const int BIRTH = 1;
const int HIT = 2;
const int DEATH = 3;

// A parent's way through the frame, for as long as it lived.
struct Path {
    vec3 x0, v0, x1, v1;
    float time, age; // at its start
    float span;      // s
    float last_age;
    bool dead;
};

// One that its solver removed has moved through a step by which it has not aged.
Path path_of(int parent) {
    vec4 from = origin0(parent);
    vec4 place = parent_place(parent);
    vec2 life = uintBitsToFloat(parent_life(parent).xy);
    bool expired = life.y > 0.0 && life.x >= life.y;
    bool dead = !silt_is_alive(place);
    return Path(from.xyz, origin1(parent).xyz, silt_vec3(vec(place)), silt_vec3(vec(parent_motion(parent))),
                origin1(parent).w, from.w, life.x - from.w + (dead && !expired ? rule.parent_step : 0.0),
                expired ? life.y : life.x, dead);
}

bool has_left(vec3 x) {
    vec3 outside = max(silt_vec3(world.domain_min) - x, x - silt_vec3(world.domain_max));
    return dot(max(outside, 0.0), vec3(SILT_OPEN)) > 0.0;
}

// See gpu_impact_rest.
vec3 hit_normal(int parent) {
    uvec2 words = impact_rest(parent).xy;
    return normalize(vec3(ivec3(words.x << 16u, words.x, words.y << 16u) >> 16) + vec3(0.0, 1e-6, 0.0));
}

// How far along its path, in seconds, its birth, hit or death came. It nears a surface at the mean of its
// speeds at the two ends.
float moment_of(int parent, Path path) {
    if (rule.when == HIT) {
        vec4 hit = uintBitsToFloat(impact_place(parent));
        vec3 n = hit_normal(parent);
        float gap = dot(silt_vec3(separation(vec(path.x0), vec(hit))), n) - abs(parent_place(parent).w);
        return clamp(2.0 * gap / max(hit.w - dot(path.v0, n), 1e-20), 0.0, max(path.span, 0.0));
    }
    float lifetime = uintBitsToFloat(parent_life(parent).y);
    return rule.when == BIRTH ? 0.0 : lifetime > 0.0 ? min(lifetime - path.age, path.span) : path.span;
}

// How many it had had, at a steady rate, when the emitter was first and last open in this frame. The ages
// are the very same numbers in one frame and the next, so none is lost or made twice.
uvec2 steady_serials(Path path) {
    if (rule.owed.y > 0.0) { // under an animated rate, all parents keep one beat
        vec2 shares = clamp((path.time + vec2(0.0, path.last_age - path.age)) / rule.frame_time, 0.0, 1.0);
        vec2 owed = min(rule.owed.x + (rule.owed.y - rule.owed.x) * shares, rule.owed.y);
        return uvec2(owed.x, path.dead ? max(owed.x, owed.y) : rule.owed.y);
    }
    vec2 ages = clamp(path.age + (rule.open - path.time), path.age, max(path.last_age, path.age));
    return uvec2(min(rule.rate * ages + 0.5, 4e9));
}

#ifdef SILT_COUNTING
uint word_of(uint word) { return word; }
uint word_of(uvec2 words) { return words[rule.color_word & 1]; }
uint word_of(uvec4 words) { return words[rule.color_word & 3]; }

void silt_run(int parent) {
    Path path = path_of(parent);
    float time = path.time + moment_of(parent, path);
    bool happened = rule.when == BIRTH ? parent_id(parent) >= rule.first_new_id
                    : rule.when == HIT ? impact_rest(parent).w == world.silt_frame &&
                                             uintBitsToFloat(impact_place(parent).w) > rule.min_speed
                                       : path.dead && !has_left(path.x1);
    uvec2 serials = steady_serials(path);
    counts = path.age < 0.0                                           ? 0u
             : rule.when == ALIVE                                     ? serials.y - serials.x
             : happened && time >= rule.open.x && time < rule.open.y ? rule.count
                                                                      : 0u;
    uint own = rule.color_word < 0 ? 0u : word_of(parent_colors(parent));
    colors = own != 0u ? own : rule.parent_color;
}
#else
vec3 channels_of(uint color) { return vec3(uvec3(color) >> uvec3(16u, 8u, 0u) & 255u); }

// On the cubic that has the path's positions and velocities at both ends.
vec3 place_along(Path path, float s) {
    vec3 chord = silt_vec3(separation(vec(path.x1), vec(path.x0)));
    vec3 bow = (1.0 - s) * (path.v0 * path.span - chord) - s * (path.v1 * path.span - chord);
    return path.x0 + s * (chord + (1.0 - s) * bow);
}

#ifdef SILT_SPREADS
// Particles that must not overlap are laid in a cube, clear of walls and colliders. Others are
// scattered through a ball, on their parent's side of any surface.
vec3 spread(vec3 x, int nth, float r) {
    float reach = silt_floats(SILT_EMITTERS, rule.row, 4).x;
    vec3 offset = silt_within(vec3(0.0, 1.0, 0.0), PI) * reach * pow(silt_next() + 1e-12, 1.0 / float(DIMENSIONS));
    int side = 1;
    while (rule.pitch > 0.0 && uint(side * side * (DIMENSIONS == 3 ? side : 1)) < rule.count) {
        side++;
    }
    float room = side > 1 ? 0.5 * float(side) * rule.pitch : r;
    vec centre = inside_walls(push_out(vec(x), room), room);
    if (side > 1) {
        offset = (vec3(nth % side, nth / side % side, nth / (side * side)) - 0.5 * float(side - 1)) * rule.pitch;
    }
    return silt_vec3(centre + vec(offset) * min(sweep(centre, vec(offset), r).distance, 1.0));
}
#endif

// Ids and frame numbers differ from one period to the next. So in a world with a period, a parent is known
// by how it moves, and by what it drew at its birth. The last bits are dropped to hide rounding, and the
// offset keeps that from showing round 0.
uint key_of(int parent, Path path) {
    if (!(world.silt_loop_time > 0.0)) {
        return parent_id(parent);
    }
    float r = abs(parent_place(parent).w);
    uvec3 x = floatBitsToUint(path.x0 + 0.37 * r) >> 7u;
    uvec3 v = floatBitsToUint(path.v0 + 0.37 * r) >> 7u;
    uint key = silt_hash(floatBitsToUint(r) + silt_hash(parent_life(parent).y));
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        key = silt_hash(silt_hash(key + x[axis]) + v[axis]);
    }
    return key;
}

void silt_run(int child) {
    int nth;
    int parent = silt_parent_of(child, nth);
    Path path = path_of(parent);
    uint serial = uint(nth) + (rule.when == ALIVE ? steady_serials(path).x
                               : rule.when == HIT && !(world.silt_loop_time > 0.0) ? silt_hash(world.silt_frame) : 0u);
    float along = rule.when == ALIVE ? (float(serial) + 0.5) / rule.rate - path.age : moment_of(parent, path);
    if (rule.owed.y > 0.0) {
        along = (float(serial + 1u) - rule.owed.x) / (rule.owed.y - rule.owed.x) * rule.frame_time - path.time;
        serial += silt_hash(floatBitsToUint(world.time));
    }
    float share = clamp(along / max(path.span, 1e-20), 0.0, 1.0);
    float left = clamp(rule.frame_time - path.time - along, 0.0, 2.0 * rule.frame_time);

    uint stream = silt_words(SILT_EMITTERS, rule.row, 9).y;
    silt_state = silt_hash(silt_hash(silt_hash(key_of(parent, path) + stream) + serial) ^ stream);
    vec3 traits = silt_draw_traits(rule.row);
    vec4 aim = silt_floats(SILT_EMITTERS, rule.row, 5);
    vec3 x = place_along(path, share);
    vec3 inherited = mix(path.v0, path.v1, share);
    if (rule.when == HIT) { // the velocity that it came with, mirrored in the surface
        vec4 hit = uintBitsToFloat(impact_place(parent));
        aim = vec4(hit_normal(parent), min(aim.w, 0.5 * PI));
        x = hit.xyz + 1.01 * traits.x * aim.xyz;
        inherited = path.v0 + silt_vec3(world.gravity) * along;
        inherited += (hit.w - dot(inherited, aim.xyz)) * aim.xyz;
    }
    vec3 own = silt_within(aim.xyz, aim.w);
    own *= silt_between(silt_floats(SILT_EMITTERS, rule.row, 7).xy);
    vec3 v = silt_floats(SILT_EMITTERS, rule.row, 4).w * inherited + silt_floats(SILT_EMITTERS, rule.row, 6).xyz;
#ifdef SILT_SPREADS
    x = spread(x, nth, traits.x);
#endif

    // Those in a cube fly as one, or they would end in each other.
    vec3 later = rule.pitch > 0.0 ? own : vec3(0.0);
    SiltFlight f = SiltFlight(silt_vec3(inside_walls(vec(x), traits.x)), v + own - later, traits.x, traits.y, left, vec3(0.0));
    silt_fly(f, silt_vec3(silt_acceleration(vec(f.x), vec(f.v), left)), vec2(0.0), SILT_PAUSE);

    silt_start_values(SILT_EMITTERS.x + rule.row * SILT_EMITTERS.z + 12);
    set_id(silt_id_of(child));
    set_position(vec(f.x));
    set_velocity(vec(f.v + later));
    set_radius(traits.x);
    set_mass(traits.y);
    set_age(left);
    set_lifetime(traits.z);
    set_emitter(silt_words(SILT_EMITTERS, rule.row, 0).w);
#ifdef SILT_SET_COLOR
    if (rule.color_share > 0.0 && colors(parent) != 0u) {
        uvec3 mixed = uvec3(mix(channels_of(rule.base_color), channels_of(colors(parent)), rule.color_share) + 0.5);
        SILT_SET_COLOR(0x01000000u | mixed.r << 16u | mixed.g << 8u | mixed.b);
    }
#endif
    if (traits.z > 0.0 && left >= traits.z && !rule.outlives) {
        remove_particle();
    }
    silt_apply_walls(silt_out0);
    SILT_GUARD_LOOPS
}
#endif
