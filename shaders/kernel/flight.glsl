// Flight through a step under steady acceleration, with every bounce, slide and rest on the way.

// A particle that runs out of bounces spends the rest of the step where it is, and keeps its
// velocity. It loses time; it never passes through.
const int SILT_BOUNCES = 32;

const int BOUNCE = 0; // what a particle does on a hit
const int STOP = 1;
const int SILT_PAUSE = 2; // stops without a change of velocity, to meet the surface next step

// The first hit of a flight.
struct Impact {
    bool found;
    float speed; // of approach
    vec normal;
    uint collider; // its id; 0 for a wall
};

struct SiltFlight {
    vec3 x, v;
    float r, m;
    float left; // of the step
    vec3 owed;  // velocity that dynamic bodies could not take, though the path had to bend as if
};

// A surface that the particle is resting on, and the acceleration that it gives.
struct SiltSupport {
    int row;
    vec3 normal;
    vec3 push;
};

const SiltSupport SILT_UNSUPPORTED = SiltSupport(SILT_NOTHING, vec3(0.0), vec3(0.0));

// A body of finite mass gives way, so the particle gets only its share of the change in velocity.
void silt_record(inout SiltFlight f, int row, vec3 n, vec3 change) {
#ifdef SILT_HAS_MEASURED
    if (silt_is_measured(row)) {
        SiltTransform transform = silt_transform_of(SILT_COLLIDERS, row);
        vec3 arm = f.x - f.r * n - (transform.origin - transform.velocity * f.left);
        float share = silt_share(row, arm, change / max(length(change), 1e-30), f.m);
        f.owed -= (1.0 - share) * change;
        silt_add_reaction(float(row + 1), arm, -f.m * share * change, f.m * share);
    }
#endif
}

// Coulomb friction: takes up to `loss` from a sliding velocity.
vec3 silt_friction(vec3 sliding, float loss) {
    return sliding * max(1.0 - loss / max(length(sliding), 1e-30), 0.0);
}

// Holds a particle on the surface `upper` for the rest of the step. If it would slide straight back
// into `lower`, which it has just left, both hold it and it runs along their crease. Returns the
// velocity that it goes on with; u and that are relative to the surface.
vec3 silt_rest(vec3 u, vec3 a, float left, float friction, inout SiltSupport upper,
               inout SiltSupport lower) {
    vec3 n = upper.normal;
    vec3 m = lower.normal;
    vec2 forces = vec2(max(-dot(a, n), 0.0), 0.0);
    vec3 along = a + forces.x * n;
    vec3 crease = cross(n, m);
    float sine2 = dot(crease, crease);
    if (sine2 > 1e-8 && dot(u + 0.5 * left * along, m) < 0.0) {
        vec2 into = -vec2(dot(a, n), dot(a, m));
        forces = (into - dot(n, m) * into.yx) / sine2;
        along = crease * dot(a, crease) / sine2;
        u = crease * dot(u, crease) / sine2;
    }
    float loss = friction * (max(forces.x, 0.0) + max(forces.y, 0.0)) * left;
    lower.push = forces.y * m;
    upper.push = (silt_friction(u + along * left, loss) - u) / left - a - lower.push;
    return u;
}

Impact silt_fly(inout SiltFlight f, vec3 gravity, vec2 material, int on_hit) {
    Impact first = Impact(false, 0.0, vec(0.0), 0u);
    SiltSupport upper = SILT_UNSUPPORTED;
    SiltSupport lower = SILT_UNSUPPORTED;
    int stalls = 0; // resting contacts in a row that let no time pass
    silt_overlapping = false;
    for (int bounce = 1; f.left > 0.0; bounce++) {
        vec3 a = gravity + upper.push + lower.push;
        vec3 travel = (f.v + 0.5 * a * f.left) * f.left;
        SiltHit hit = silt_sweep(f.x, travel, f.r, f.left);
        SiltTransform transform = silt_transform_hit(hit.row);
        vec3 n = hit.normal;

        // Go as far as the hit, along the path as the collider sees it.
        float t = hit.fraction * f.left;
        vec3 carried = silt_velocity_at(transform, f.x, f.left) * f.left;
        f.left -= t;
        if (t > 0.0) {
            vec3 at_end = f.x + carried + hit.fraction * (travel - carried) + hit.depth * n;
            f.x = silt_earlier(transform, at_end, f.left);
            f.v += a * t;
            silt_record(f, upper.row, upper.normal, upper.push * t);
            silt_record(f, lower.row, lower.normal, lower.push * t);
        }
        if (hit.row == SILT_NOTHING) {
            break;
        }

        // The path is a chord of the parabola, and meets the surface early. The speed that the
        // fall would have had keeps the energy right.
        vec3 surface = silt_velocity_at(transform, f.x, f.left);
#ifdef SILT_HAS_DEFORMING
        surface += silt_hit_flow;
#endif
        float closing = -dot(f.v - surface, n);
        vec3 u = f.v - surface + closing * n;
        float pull = -dot(gravity, n);
        closing = closing > 0.0 ? sqrt(closing * closing + dot(a, n) * dot(a, n) * t * f.left) : closing;
#ifdef SILT_IMPACT_PLACE
        silt_note_impact(f.x - f.r * n, n, closing, silt_collider_id(hit.row));
#endif
        if (!first.found) {
            first = Impact(true, max(closing, 0.0), vec(n), silt_collider_id(hit.row));
        }
        if (on_hit == SILT_PAUSE || bounce == SILT_BOUNCES || !silt_can_record(hit.row)) {
            f.x += surface * f.left;
            break;
        }

        vec2 own = silt_material(hit.row, material);
        float rebound = closing > 0.0 ? own.x * closing : -closing;
        u = silt_friction(u, own.y * (rebound + closing));
        bool rests = rebound <= 0.5 * pull * f.left; // it would be back before the step ends
        stalls = rests && t == 0.0 ? stalls + 1 : 0;
        bool stops = on_hit == STOP || stalls > 3; // or is wedged
        lower = SILT_UNSUPPORTED;
        if (t == 0.0 && rests) {
            lower = SiltSupport(upper.row, upper.normal, vec3(0.0));
        }
        upper = SILT_UNSUPPORTED;
        if (stops) {
            u = vec3(0.0);
        } else if (rests && f.left > 0.0) {
            upper = SiltSupport(hit.row, n, vec3(0.0));
            u = silt_rest(u, gravity, f.left, own.y, upper, lower);
        } else {
            u += rebound * n;
        }
        silt_record(f, hit.row, n, surface + u - f.v - (stops ? gravity * f.left : vec3(0.0)));
        f.v = surface + u;
        if (stops) {
            f.x += surface * f.left;
            break;
        }
    }
    if (silt_overlapping) {
        f.x = silt_vec3(push_out(vec(f.x), f.r));
    }
    f.x = silt_vec3(inside_walls(vec(f.x), f.r));
    f.v += f.owed;
    return first;
}

// Flies a particle of radius r and mass m through the step, under acceleration a. A wall or collider
// that has its own restitution or friction overrides these. `on_hit` is BOUNCE, or STOP to end on
// the first surface met, moving with it.
Impact fly(inout vec x, inout vec v, vec a, float r, float m, float restitution, float friction,
           int on_hit) {
    SiltFlight f = SiltFlight(silt_vec3(x), silt_vec3(v), r, m, world.dt, vec3(0.0));
    Impact first = silt_fly(f, silt_vec3(a), vec2(restitution, friction), on_hit);
    x = vec(f.x);
    v = vec(f.v);
    return first;
}
