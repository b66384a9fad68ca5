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
