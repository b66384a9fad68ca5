// What all of flip's kernels share. A node is a cell's centre. Component a of a node's vector lies on the
// cell's lower face along axis a (Harlow and Welch 1965).

#define for_axes(a) for (int a = 0; a < DIMENSIONS; a++)
#define below(n, a) node_near(n, -axis_step(a))
#define above(n, a) node_near(n, axis_step(a))

float sum_of(vec v) { return dot(v, vec(1.0)); }
float product_of(vec v) { return v.x * v.y * (DIMENSIONS == 3 ? v[DIMENSIONS - 1] : 1.0); }

// The quadratic B-spline along each axis, of an offset in cells.
vec spline(vec offset) {
    vec d = abs(offset);
    return mix(0.75 - d * d, 0.5 * (1.5 - d) * (1.5 - d), greaterThan(d, vec(0.5)));
}

// The share of that spline that is on the near side of a plane, at a distance in cells.
float share_within(float distance) {
    float d = min(abs(distance), 1.5);
    float tail = 1.5 - d;
    return 0.5 + sign(distance) * (d < 0.5 ? d * (0.75 - d * d / 3.0) : 0.5 - tail * tail * tail / 6.0);
}

// Its inverse, which is close near the surface: how far a node is under that, in cells.
float depth_for(float fullness) {
    float excess = min(fullness, 1.0) - 0.5;
    return 4.0 / 3.0 * excess * (1.0 + 1.13 * excess * excess);
}

bool is_liquid(float fullness) { return fullness > 0.5; }

// Colliders are looked for this many cells away. A node keeps how much nearer than that its own is, so that
// one that is missing has none.
const float SOLID_REACH = 2.0;
#define velocity_of_solid(met, x) surface_velocity_near(met, x, (SOLID_REACH + 1.0) * param.cell)
#define gap_at(n) (SOLID_REACH - nearness(n))

#ifdef COLLIDER_PROPERTIES
// A gap of fewer cells than this, between a dynamic body and its floor, holds a film that has no particles.
const float FILM = 0.6;

float height_over(Contact ground, Contact body, vec x) {
    return ground.distance + dot(x - properties_of(body).position, ground.normal);
}
#endif

#if !defined(KERNEL_begin) && !defined(KERNEL_note_residual)
vec face_position(vec centre, int a) { return centre - 0.5 * vec(axis_step(a)) * lattice_spacing; }

// Whether the lower face of this cell is on or beyond a closed wall.
bool is_walled(ivec cell, int a) {
    ivec outside = ivec(lessThan(cell, axis_step(a))) | ivec(greaterThanEqual(cell, lattice_cells));
    return dot(vec(outside), param.closed) > 0.0;
}
#endif

float ratio(float a, float b) { return b > 0.0 ? a / b : 0.0; }
