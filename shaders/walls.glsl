// The domain's walls. The engine applies open and periodic ones after every kernel that writes
// positions. Closed ones are physics, so a kernel asks for them.

// The nearest position at which a particle of radius r is within the closed walls.
vec inside_walls(vec x, float r) {
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        if (SILT_CLOSED[axis]) {
            float room = min(r, 0.5 * world.silt_period[axis]);
            float low = world.domain_min[axis] + room;
            float high = world.domain_max[axis] - room;
            // Unlike clamp, this lets a NaN through to be reported.
            x[axis] = x[axis] < low ? low : x[axis] > high ? high : x[axis];
        }
    }
    return x;
}

// Bounces a particle that has flown, under gravity, into a closed wall. The walls' own restitution
// and friction win where they have them.
//
// At depth d, with speed s and gravity g into the wall, it struck at speed sqrt(s^2 - 2 g d), and
// did so 2 d / (s + that) ago. Replaying that time from the wall keeps the energy exact.
void bounce_off_walls(inout vec x, inout vec v, float r, float restitution, float friction) {
    float e = world.silt_wall_restitution < 0.0 ? restitution : world.silt_wall_restitution;
    float mu = world.silt_wall_friction < 0.0 ? friction : world.silt_wall_friction;
    vec far = inside_walls(x + sign(v) * vec(world.silt_period), r);
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        float into = sign(v[axis]);
        float depth = (x[axis] - far[axis]) * into;
        if (SILT_CLOSED[axis] && into != 0.0 && depth >= 0.0) {
            float speed = abs(v[axis]);
            float g = world.gravity[axis] * into;
            float impact = sqrt(max(speed * speed - 2.0 * g * depth, 0.0));
            float t = min(2.0 * depth / (speed + impact), world.dt);
            float rebound = e * impact - g * t;
            float height = (e * impact - 0.5 * g * t) * t;
            if (height < 0.0) { // it has fallen back already, and rests
                rebound = 0.0;
                height = 0.0;
            }
            x[axis] = far[axis] - into * height;

            // Coulomb: the wall takes sliding speed, up to mu times the change in normal speed.
            v[axis] = 0.0;
            float sliding = length(v);
            if (mu > 0.0 && sliding > 0.0) {
                v *= max(1.0 - mu * max(speed + rebound, 0.0) / sliding, 0.0);
            }
            v[axis] = -into * rebound;
        }
    }
    x = inside_walls(x, r);
}

#ifdef SILT_MOVES
bool silt_removed = false;

void remove_particle() { silt_removed = true; }

// A position that is not finite is left as it is, to be reported rather than removed.
void silt_apply_walls(inout vec4 place) {
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        float x = place[axis];
        float low = world.domain_min[axis];
        float high = world.domain_max[axis];
        if (SILT_PERIODIC[axis] && (x < low || x >= high)) {
            float period = world.silt_period[axis];
            x -= period * floor((x - low) / period);
            place[axis] = x < low || x >= high ? low : x;
        }
        if (SILT_OPEN[axis] && (x < low || x > high) && !isinf(x)) {
            silt_removed = true;
        }
    }
    if (silt_removed) {
        place.w = -abs(place.w);
    }
}
#endif
