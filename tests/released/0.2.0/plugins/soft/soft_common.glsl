// What the soft solver's kernels share.

const int CORNERS = DIMENSIONS + 1;
const mat IDENTITY = mat(1.0);

float squared(float x) { return x * x; }
vec direction_of(vec v) { return v / max(length(v), 1e-18); }

// The derivative of the determinant.
#if DIMENSIONS == 2
mat cofactor(mat m) { return mat(m[1].y, -m[1].x, -m[0].y, m[0].x); }
#else
mat cofactor(mat m) { return mat(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])); }
#endif

// The matrix whose columns are an element's edges from its first corner, by some field of positions.
#if DIMENSIONS == 2
#define EDGES(at, c) mat(separation(at(c.y), at(c.x)), separation(at(c.z), at(c.x)))
#else
#define EDGES(at, c) mat(separation(at(c.y), at(c.x)), separation(at(c.z), at(c.x)), separation(at(c.w), at(c.x)))
#endif

// Of vectors at an element's corners that sum to zero, a matrix holds all but the first.
vec at_corner(mat vectors, int corner) {
    return vectors * (corner == 0 ? vec(-1.0) : vec(equal(ivec3(corner), ivec3(1, 2, 3))));
}

bool is_whole(ivec4 corners) { return alive(corners.x) && alive(corners.y) && alive(corners.z) && alive(corners.w); }

float modulus_or_usual(float own) { return own > 0.0 ? own : param.youngs_modulus; }

// For face_contact.glsl.
#define FOR_FACES(i, statement) for_skin(e, corner, i) { ivec2 others = other_corners(corners_of_skin(e), corner); if (alive(others.x) && alive(others.y)) { statement; } }
#define IS_LOOSE(i) (body(i) == 0u)
