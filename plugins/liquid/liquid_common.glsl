// What the kernels of the liquid solvers share: the smoothing kernel, phases, surface tension and walls.
// lattice.h finds the scales.

// Each particle stands for a cube of liquid.
float volume_of(float r) { return DIMENSIONS == 2 ? 4.0 * r * r : 8.0 * r * r * r; }
float radius_of(float volume) { return 0.5 * pow(volume, 1.0 / float(DIMENSIONS)); }

// Wendland's C2, under which particles do not pair up (Dehnen and Aly 2012). Its gradient is -F d.
float W(float r) {
    float q = r * param.inverse_reach;
    float u = max(1.0 - q, 0.0);
    return (u * u) * (u * u) * (param.value_scale + 4.0 * param.value_scale * q);
}

float F(float r) {
    float u = max(1.0 - r * param.inverse_reach, 0.0);
    return (u * u) * (u * param.fall_scale);
}

float W(vec d) { return W(length(d)); }
float F(vec d) { return F(length(d)); }

// A symmetric matrix is held as its diagonal and its shear. That of n n^T is n * n and shear_of(n).
#if DIMENSIONS == 2
vec shear_of(vec n) { return vec(n.x * n.y, 0.0); }
vec symmetric_times(vec diagonal, vec shear, vec u) { return diagonal * u + shear.x * u.yx; }
#else
vec shear_of(vec n) { return n * n.yzx; }
vec symmetric_times(vec diagonal, vec shear, vec u) { return diagonal * u + shear * u.yzx + shear.zxy * u.zxy; }
#endif

// A phase that is very much lighter than the heaviest is given more inertia than its own. It keeps its own
// weight, down to a tenth of what that inertia would have: with less, any nudge would send it drifting up.
float inertia_of(float rho0) { return max(rho0, param.lightest); }

vec excess_gravity(float rho0) { return (1.0 - max(rho0 / inertia_of(rho0), 0.1)) * world.gravity; }

// The limits bind only for a phase that was born after the frame was planned.
float viscosity_of(float own) { return clamp(own > 0.0 ? own : param.viscosity, param.thinnest, param.thickest); }

bool same_phase(float rho_i, float rho_j) { return abs(rho_j - rho_i) < 1e-3 * rho_i; }

// Unlike phases push each other apart with this share more than the pressure, which is a tension in
// their interface (Monaghan and Rafiee 2013). Without it they shred into drops too small to rise.
const float PHASE_REPULSION = 0.15;

// Particles nearer than this, in diameters, are parted by a spring that is no part of standard SPH.
// Where there is no pressure to keep them apart, they would bunch into a crust.
const float CORE_DISTANCE = 0.85;

// One that is smaller than its mass says grows back at this speed, unless it is being squeezed.
float grown_radius(float r, float m, float rho0, float compression, float speed) {
    float full = radius_of(m / rho0);
    return r < 0.9999 * full && compression < param.compressibility ? min(r + speed * world.dt, full) : r;
}

#ifdef EMITTER_INLETS
// A thread hangs from its pipe, if its viscous length (nu^2 / g)^(1/3) is over a diameter. Water falls freely.
bool held_by_inlet(vec x, inout vec v, float nu) {
    return nu * nu > length(world.gravity) * param.pitch * param.pitch * param.pitch && in_inlet(x, v);
}
#endif

// Brackbill, Kothe and Zemach 1992: a force of sigma kappa per area, spread over the outer layers. The
// curvature is fitted to how the inward normal turns along the surface, which is exact for a sphere.
vec2 curvature_terms(vec inward_i, vec inward_j, vec d, float f) {
    if (dot(inward_i, inward_j) <= 0.0) {
        return vec2(0.0);
    }
    vec n = normalize(inward_i);
    return f * dot(inward_j, inward_j) * vec2(dot(normalize(inward_j) - n, d), dot(d, d) - dot(d, n) * dot(d, n));
}

// The gradient is felt only on the liquid's side, where it adds up to a half.
vec surface_tension_force(vec inward_i, vec2 terms) {
    float curvature = clamp(float(DIMENSIONS - 1) * terms.x / max(terms.y, 1e-30), -1.0 / param.pitch, 1.0 / param.pitch);
    float on_surface = smoothstep(0.02, 0.05, length(inward_i) * param.pitch);
    return 2.0 * param.surface_tension * curvature * on_surface * inward_i;
}

#ifdef COLLIDER_PROPERTIES
// The share of a neighbourhood that lies behind surfaces at these distances, and its slope towards
// each. The force follows from that same slope, so a surface does no work: one that merely pushed back
// with the liquid's pressure would stir it for ever. In a corner, the liquid behind one surface is
// partly that behind another.
float boundary_volume(vec3 gaps, out vec3 slopes) {
    vec3 u = max(1.0 - max(gaps, 0.25 * param.pitch) / param.wall_reach, 0.0);
    vec3 unblocked = 1.0 - u * u * (param.wall_scale * u);
    slopes = u * u * param.wall_fall_scale * (unblocked.yzx * unblocked.zxy);
    return 1.0 - unblocked.x * unblocked.y * unblocked.z;
}

vec3 gaps_to(Surfaces near) { return vec3(near.at[0].distance, near.at[1].distance, near.at[2].distance); }

// The force per volume with which a surface resists a unit speed: x across it, and y along it. Given a
// slip, it grips by the viscosity that the liquid has at this resolution, and otherwise by the true one.
vec2 wall_drag(Contact wall, float slope, float mu, float resolved_mu) {
    float slip = properties_of(wall).slip;
    return slope / max(wall.distance, 0.5 * param.pitch) * vec2(mu, slip < 0.0 ? mu : (1.0 - slip) * max(mu, resolved_mu));
}

vec drag_force(vec2 drag, vec normal, vec u) { return -drag.y * u - (drag.x - drag.y) * dot(u, normal) * normal; }

// Between a body and the floor a real film drains, and carries the pressure of the liquid around it. A
// few layers of particles jam like grains, and where not even one fits there is no pressure at all. So
// the lift on a body's lowest part is found from its flanks. With a weight phi(z) that falls from 1 to 0
// above the floor, and s the offset along the floor from the body's middle, the divergence theorem gives
//
//     integral of -phi p n_z dA = integral of (rho g phi - p dphi/dz) (s . n) / (D - 1) dA.
//
// A body that closes faster than the film can drain feels the particles themselves.
const vec2 SINKING_FILM = vec2(3.0, 6.0); // where phi falls, in diameters
const vec2 FLOATING_FILM = vec2(0.7, 3.0);
// So that the sum's error cannot hold up a body that is only just denser, or hold down one just lighter.
const float SINKING_LIFT = 0.9;
const float FLOATING_LIFT = 1.15;

// The last layer on the deck of a floating body has no weight above to squeeze it off, and would hold
// the body under. It is given this share of gravity towards the edge.
const float RUNOFF = 0.25;

vec runoff_force(Contact body, vec x, float p, float rho0) {
    Properties own = properties_of(body);
    float head = -rho0 * dot(world.gravity, body.normal) * param.pitch;
    if (own.density <= 0.0 || own.density >= rho0 || head <= 0.0 || body.distance > param.pitch) {
        return vec(0.0);
    }
    vec s = x - own.position - dot(x - own.position, world.gravity) / dot(world.gravity, world.gravity) * world.gravity;
    return RUNOFF * head / param.pitch * (1.0 - smoothstep(1.0, 2.0, p / head)) * s / max(length(s), 0.1 * param.pitch);
}

// What a surface gets, per volume, from a particle that has the pressure p.
struct Reaction {
    vec force;
    vec lift;
    vec lift_point;
    float damping; // the rise in the force for a unit speed
    float drained; // how far the particle is in a film that bears nothing
    vec outflow;   // the least velocity that the particle must have, to leave a closing gap
};

Reaction plain_reaction(Contact body, vec x, float slope, float p) { return Reaction(-slope * p * body.normal, vec(0.0), x, 0.0, 0.0, vec(0.0)); }

Reaction reaction_of(Contact body, vec x, float slope, float p, float rho0, float mu) {
    Reaction on = plain_reaction(body, x, slope, p);
    Properties own = properties_of(body);
    vec2 film = param.pitch * (own.density > rho0 ? SINKING_FILM : FLOATING_FILM);
    Contact ground = floor_under(body, film.y);
    vec up = ground.normal;
    vec arm = x - body.distance * body.normal - own.position;
    float z = ground.distance + dot(arm, up);
    if (!ground.found || z > film.y) {
        return on;
    }

    float g = -dot(world.gravity, up);
    float weight = max(abs(own.density / rho0 - 1.0), 0.02) * g;
    float draining = min(0.25 * sqrt(weight * param.pitch), weight * rho0 * param.pitch * param.pitch / max(mu, 1e-30));
    float closing = dot(surface_velocity(ground, own.position) - surface_velocity(body, own.position), up);
    float drained = clamp(2.0 - closing / draining, 0.0, 1.0);

    float t = clamp((z - film.x) / (film.y - film.x), 0.0, 1.0);
    float phi = 1.0 - t * t * (3.0 - 2.0 * t);
    float phi_fall = 6.0 * t * (1.0 - t) / (film.y - film.x);
    vec s = arm - dot(arm, up) * up;
    float lift = (rho0 * g * phi + p * phi_fall) * dot(s, body.normal) / float(DIMENSIONS - 1);
    on.damping = closing > 0.5 * draining ? phi * max(dot(on.force, up), 0.0) / draining : 0.0;
    on.drained = drained * phi;
    on.force -= on.drained * dot(on.force, up) * up;
    on.lift = drained * (own.density > rho0 ? SINKING_LIFT : FLOATING_LIFT) * slope * lift * up;
    on.lift_point = x - s / float(DIMENSIONS);

    if (z < 1.1 * param.pitch && dot(body.normal, up) < -0.5) {
        vec way = length(s) > 0.1 * param.pitch ? s : 0.1 * param.pitch * vec(vec3(up.y, -up.x, 0.0));
        on.outflow = min(max(closing, 0.0) / max(z, 0.3 * param.pitch) / float(DIMENSIONS - 1), 0.5 * param.flow / length(way)) * way;
    }
    return on;
}

// Nor may such a particle bear the body by touching it.
float contact_radius(float r, float drained) { return r * (1.0 - 0.7 * drained); }

vec outflow_gain(Reaction on, vec v) {
    return on.outflow * max(1.0 - dot(v, on.outflow) / max(dot(on.outflow, on.outflow), 1e-30), 0.0);
}
#endif
