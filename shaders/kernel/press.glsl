// Pushing on colliders. Only those that are measured or dynamic take any note.

#ifdef SILT_HAS_MEASURED
bool silt_is_measured(int row) { return row >= 0 && silt_words(SILT_COLLIDERS, row, 2).w != 0u; }

// A particle has two records a pass. Each is an impulse and 1 + the collider's row, then its moment
// and the mass that took part. With the row negated, it is a shift: mass times distance.
bool silt_can_record(int row) {
    return !silt_is_measured(row) || silt_reaction2.w == 0.0 || silt_reaction0.w == float(row + 1) ||
           silt_reaction2.w == float(row + 1);
}

void silt_add_reaction(float key, vec3 arm, vec3 impulse, float m) {
    if (silt_reaction0.w == 0.0 || silt_reaction0.w == key) {
        silt_reaction0 = vec4(silt_reaction0.xyz + impulse, key);
        silt_reaction1 = vec4(silt_reaction1.xyz + cross(arm, impulse), max(m, silt_reaction1.w));
    } else if (silt_reaction2.w == 0.0 || silt_reaction2.w == key) {
        silt_reaction2 = vec4(silt_reaction2.xyz + impulse, key);
        silt_reaction3 = vec4(silt_reaction3.xyz + cross(arm, impulse), max(m, silt_reaction3.w));
    }
}

float silt_share(int row, vec3 arm, vec3 n, float m) {
    vec3 lever = silt_unrotate(silt_floats(SILT_COLLIDERS, row, 1), cross(arm, n));
    return 1.0 / (1.0 + m * dot(silt_floats(SILT_COLLIDERS, row, 6), vec4(lever * lever, 1.0)));
}

vec3 silt_arm(Contact met, vec x) {
    return silt_vec3(x - met.distance * met.normal) - silt_floats(SILT_COLLIDERS, met.silt_row, 0).xyz;
}
#else
bool silt_can_record(int row) { return true; }
#endif

#ifdef SILT_IMPACT_PLACE
#define SILT_HITS_ARE_WATCHED
#endif

// A particle keeps its hardest hit of the frame, if its group is watched. See gpu_impact_rest.
void silt_note_impact(vec3 point, vec3 normal, float speed, uint collider) {
#ifdef SILT_IMPACT_PLACE
    bool earlier = SILT_IMPACT_REST.w == world.silt_frame;
    if (speed > (earlier ? uintBitsToFloat(SILT_IMPACT_PLACE.w) : world.silt_least_impact)) {
        uvec3 n = uvec3(ivec3(round(32767.0 * normal))) & 0xffffu;
        SILT_IMPACT_PLACE = floatBitsToUint(vec4(point, speed));
        SILT_IMPACT_REST = uvec4(n.x | n.y << 16u, n.z, collider, world.silt_frame);
    }
#endif
}

// Tells a program that watches for hits of one that `fly` did not find.
void report_hit(Contact met, vec x, float speed) {
    silt_note_impact(silt_vec3(x - met.distance * met.normal), silt_vec3(met.normal), speed, met.collider);
}

// The share of an overlap or of an approach that a particle of mass m at x takes: 1, unless it has
// met a dynamic body.
float share_against(Contact met, vec x, float m) {
#ifdef SILT_HAS_MEASURED
    if (silt_is_measured(met.silt_row)) {
        return silt_share(met.silt_row, silt_arm(met, x), silt_vec3(met.normal), m);
    }
#endif
    return 1.0;
}

// Gives the collider an impulse, and shifts a dynamic one by `shift` over its mass. `m` is the mass
// that bears on it, if the impulse was to stop an approach.
void press(Contact met, vec x, float m, vec impulse, vec shift) {
#ifdef SILT_HAS_MEASURED
    if (silt_is_measured(met.silt_row)) {
        silt_add_reaction(float(met.silt_row + 1), silt_arm(met, x), silt_vec3(impulse), m);
        if (shift != vec(0.0)) {
            silt_add_reaction(-float(met.silt_row + 1), silt_arm(met, x), silt_vec3(shift), m);
        }
    }
#endif
}
