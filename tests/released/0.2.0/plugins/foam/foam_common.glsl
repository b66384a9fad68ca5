// The liquid as a smooth field: the share of the open space round a point that it fills.

const int SPRAY = 0;
const int FOAM = 1;
const int BUBBLE = 2;

// The kernel is (1 - q^2)^2, for a distance q in units of its reach. This is its integral.
const float KERNEL_VOLUME = DIMENSIONS == 2 ? PI / 3.0 : 32.0 * PI / 105.0;
const float SURFACE_SLOPE = 35.0 / 32.0; // of the share across a flat surface, in those units

// 1 - q^2, for an offset in those units.
float nearness(vec q) { return max(1.0 - dot(q, q), 0.0); }

// A particle of the liquid stands for the cube round it. This is that over the kernel's integral.
float volume_of(float r) {
    float side = 2.0 * r / param.smoothing;
    return side * side * (DIMENSIONS == 2 ? 1.0 : side) / KERNEL_VOLUME;
}

#if defined(KERNEL_survey_liquid) || defined(KERNEL_classify)
struct Wetness {
    float share;
    vec outward; // down its gradient; of length 1 at a flat surface
    vec flow;    // the liquid's mean velocity
};

// Leaves out the part of the kernel that is behind a plane. Across a plane the kernel sums to
// (1 - s^2)^3, and the polynomial is the integral of that.
//
// What is left lies further out than the point, and so flows towards the plane faster. That speed
// is taken to fall in a straight line to nothing at the plane, or bubbles would pile up there.
void leave_out(inout Wetness wet, float gap, vec normal, vec plane_velocity) {
    float s = clamp(gap / param.smoothing, 0.0, 1.0);
    float t = s * s;
    float open = 0.5 + s * (35.0 - t * (35.0 - t * (21.0 - 5.0 * t))) / 32.0;
    wet.share /= open;
    float section = (1.0 - t) * (1.0 - t) * (1.0 - t);
    wet.outward = (wet.outward + wet.share * section * normal) / open;
    float further = 35.0 / 256.0 * section * (1.0 - t) / open;
    wet.flow -= further / (s + further) * min(dot(wet.flow - plane_velocity, normal), 0.0) * normal;
}

// Without this, a solid would pass for air. Returns the distance to the nearest, up to the reach.
float leave_out_solids(inout Wetness wet, vec x, Contact solid) {
    leave_out(wet, solid.distance, solid.normal, surface_velocity(solid, x));
    float least = solid.distance;
    vec inward = inside_walls(x, param.smoothing) - x;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        vec normal = vec(0.0);
        normal[axis] = sign(inward[axis]);
        float gap = normal[axis] > 0.0 ? x[axis] - world.domain_min[axis] : world.domain_max[axis] - x[axis];
        gap = normal[axis] == 0.0 ? param.smoothing : gap;
        leave_out(wet, gap, normal, vec(0.0));
        least = min(least, gap);
    }
    return least;
}

// Adds a particle of radius r, from which the point lies at q. Returns its weight.
float add_liquid(inout Wetness wet, vec q, float r) {
    float part = nearness(q) * volume_of(r);
    wet.share += part * nearness(q);
    wet.outward += 4.0 / SURFACE_SLOPE * part * q;
    return part * nearness(q);
}
#endif
