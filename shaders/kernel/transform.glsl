// Rigid motion, and reading the rows of scenery_table.h.

#define SILT_NODES world.silt_sections[0] // where they start, how many there are, texels in each
#define SILT_COLLIDERS world.silt_sections[1]
#define SILT_FORCES world.silt_sections[2]
#define SILT_EMITTERS world.silt_sections[3]
#define SILT_BATCHES world.silt_sections[4]

#ifdef SILT_HAS_TABLE
uvec4 silt_words(ivec4 section, int row, int texel) {
    return silt_table(section.x + row * section.z + texel);
}

vec4 silt_floats(ivec4 section, int row, int texel) {
    return uintBitsToFloat(silt_words(section, row, texel));
}

// The row of the collider or emitter with this id, or -1.
int silt_find_row(ivec4 section, uint wanted) {
    int row = 0;
    SILT_SEARCH(row, section.y, silt_words(section, k, 0).w < wanted)
    return row < section.y && silt_words(section, row, 0).w == wanted ? row : -1;
}
#endif

vec3 silt_rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
vec3 silt_unrotate(vec4 q, vec3 v) { return silt_rotate(vec4(-q.xyz, q.w), v); }

struct SiltTransform {
    vec3 origin; // at the end of the step
    vec4 rotation;
    vec3 velocity; // velocity
    vec3 spin;
#ifdef SILT_HAS_GROWTH
    vec3 growth; // see gpu_collider
#define SILT_AND_GROWTH(value) , value
#else
#define SILT_AND_GROWTH(value)
#endif
};

const SiltTransform SILT_IDENTITY =
    SiltTransform(vec3(0.0), vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec3(0.0) SILT_AND_GROWTH(vec3(0.0)));

#ifdef SILT_HAS_TABLE
#ifdef SILT_HAS_GROWTH
vec3 silt_growth_of(ivec4 section, int row) {
    return section.x == SILT_COLLIDERS.x ? silt_floats(section, row, 8).xyz : vec3(0.0);
}
#endif

SiltTransform silt_transform_of(ivec4 section, int row) {
    return SiltTransform(silt_floats(section, row, 0).xyz, silt_floats(section, row, 1),
                     silt_floats(section, row, 2).xyz, silt_floats(section, row, 3).xyz
                     SILT_AND_GROWTH(silt_growth_of(section, row)));
}
#endif

#ifdef SILT_HAS_GROWTH
// Scales an arm along the axes that a quaternion has turned.
vec3 silt_stretch(vec4 q, vec3 factors, vec3 arm) { return silt_rotate(q, factors * silt_unrotate(q, arm)); }
#endif

// The mean velocity, over a time t, of the tip of an arm that turns steadily. This is Rodrigues's
// formula divided by t, as a series, which unlike a GPU's sine is exact for small angles.
vec3 silt_arc_velocity(vec3 spin, vec3 arm, float t) {
    float q = dot(spin, spin) * t * t;
    float sine = 1.0 - q / 6.0 * (1.0 - q / 20.0 * (1.0 - q / 42.0 * (1.0 - q / 72.0)));
    float versine = 1.0 - q / 12.0 * (1.0 - q / 30.0 * (1.0 - q / 56.0 * (1.0 - q / 90.0)));
    vec3 tangent = cross(spin, arm);
    return sine * tangent + 0.5 * t * versine * cross(spin, tangent);
}

// The mean velocity, over the time that is left of the step, of the frame's point that is now at x.
vec3 silt_velocity_at(SiltTransform transform, vec3 x, float left) {
    vec3 v = transform.velocity + silt_arc_velocity(transform.spin, x - transform.origin + transform.velocity * left, left);
#ifdef SILT_HAS_GROWTH
    v += silt_stretch(transform.rotation, transform.growth / (1.0 - transform.growth * left), x + v * left - transform.origin);
#endif
    return v;
}

// Where the frame's point that ends the step at x is, when this much time is left.
vec3 silt_earlier(SiltTransform transform, vec3 x, float left) {
#ifdef SILT_HAS_GROWTH
    x -= silt_stretch(transform.rotation, transform.growth * left, x - transform.origin);
#endif
    return x - (transform.velocity + silt_arc_velocity(transform.spin, x - transform.origin, -left)) * left;
}
