// What the cloth's kernels share.

const float TINY = 1e-30;
const float LEAD = 0.2; // see cloth_advance.glsl; as in cloth_schedule.c

vec unit_or_zero(vec v) { return v * inversesqrt(max(dot(v, v), TINY)); }

#if DIMENSIONS == 2
vec3 in_space(vec v) { return vec3(v, 0.0); }
#else
vec3 in_space(vec v) { return v; }
#endif

// Row k is the gradient, along the warp and the weft, of the function that is 1 at corner k and 0 at the others.
// All are zero for a triangle that bears no load.
struct Gradients {
    vec2 at0, at1, at2;
};

Gradients unpack_gradients(uvec4 words) {
    vec4 g = uintBitsToFloat(words);
    return Gradients(-g.xy - g.zw, g.xy, g.zw);
}

float rest_area(Gradients g) {
    float determinant = abs(g.at1.x * g.at2.y - g.at1.y * g.at2.x);
    return determinant > 0.0 ? 0.5 / determinant : 0.0;
}

// The columns of the deformation gradient: what has become of a unit of each thread.
struct Threads {
    vec warp, weft;
};

Threads threads_of(Gradients g, vec edge1, vec edge2) {
    return Threads(edge1 * g.at1.x + edge2 * g.at2.x, edge1 * g.at1.y + edge2 * g.at2.y);
}

float strain_of(Threads f) { return sqrt(max(dot(f.warp, f.warp), dot(f.weft, f.weft))) - 1.0; }

// Particles that are within two links of each other keep most of their distance instead. That lets no crease be sharper
// than a right angle, and so stops the triangles round a particle from folding through each other.
float contact_distance(float radii, vec rest_i, vec rest_j) {
    float at_rest = distance(rest_i, rest_j);
    return at_rest < 2.4 * radii ? 0.7 * at_rest : radii;
}

// For face_contact.glsl.
#define FOR_LINK_FACES(i, statement) for_links(e, corner, i) { ivec2 others = corner == 0 ? corners_of_links(e).yy : corners_of_links(e).xx; if (snapped(e) == 0 && alive(others.x)) { statement; } }
#if DIMENSIONS == 2
#define FOR_FACES(i, statement) FOR_LINK_FACES(i, statement)
#else
#define FOR_FACES(i, statement) FOR_LINK_FACES(i, statement) for_triangles(t, corner, i) { ivec2 others = other_corners(corners_of_triangles(t), corner); if (torn(t) == 0) { statement; } }
#endif
#define IS_LOOSE(i) true
#define LEAD_OF_POSITIONS LEAD
