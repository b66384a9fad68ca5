// Grains in a liquid that flows through them, as in unresolved CFD-DEM. A grain of mass m, which displaces
// the mass m_l of liquid, obeys
//
//     (m + C m_l) (dv - du) = (m - m_l) (g dt - du) + beta (u - v) dt
//
// where u is the liquid's velocity round it, C the coefficient of added mass, and beta that of drag. The
// pressure gradient is known only by what it does to the liquid, du - g dt, so any solver's liquid will do.
//
// Drag's reaction goes to the particles that were sampled. The rest must not: the liquid is not displaced, so a
// neutral cloud would weigh on it and sink as a plume. That is spread over the whole liquid instead.

const float ADDED_MASS = DIMENSIONS == 2 ? 1.0 : 0.5;
const float LEAST_VOIDAGE = 0.36;

// The grains answer du a step late, and a packed bed would overshoot. So they track u by an alpha-beta filter.
const float FLOW_GAIN = 0.4;
const float SUPPORT_GAIN = 0.04;

float volume_of_grain(float r) { return DIMENSIONS == 2 ? PI * r * r : 4.0 / 3.0 * PI * r * r * r; }

float sampling_weight(vec d) {
    float inverse_square = 1.0 / (param.sampling_radius * param.sampling_radius);
    float q = max(1.0 - dot(d, d) * inverse_square, 0.0);
    return q * q * q * inverse_square * (DIMENSIONS == 2 ? 4.0 / PI : 315.0 / (64.0 * PI * param.sampling_radius));
}

#if defined(KERNEL_sum_solid_fraction)
void sum_solid_fraction(int j) {
    vec x = peer_position(j);
    float fraction = 0.0;
    for_particles_near(i, x) {
        fraction += volume_of_grain(radius(i)) * sampling_weight(separation(position(i), x));
    }
    set_solid_fraction(fraction);
    reduce_liquid_mass(peer_mass(j));
}

#elif defined(KERNEL_push_liquid)
void push_liquid(int j) {
    vec x = peer_position(j);
    vec change = -vec(vec3(buoyancy_x(), buoyancy_y(), buoyancy_z())) / liquid_mass();
    for_particles_near(i, x) {
        change += sampling_weight(separation(position(i), x)) * drag_reaction(i);
    }
    kick_peer(change);
}

#else
struct Liquid {
    vec flow;
    float fullness; // the share of the kernel that it fills
    float density, viscosity;
    float solids, other_solids; // the fraction of grains in it, with this one and without
};

float volume_of_liquid(int j) {
    float d = 2.0 * peer_radius(j);
    float cube = DIMENSIONS == 2 ? d * d : d * d * d;
#ifdef PEER_HAS_rest_density
    return peer_rest_density(j) > 0.0 ? peer_mass(j) / peer_rest_density(j) : cube;
#else
    return cube;
#endif
}

float viscosity_of_liquid(int j) {
#ifdef PEER_HAS_viscosity
    return peer_viscosity(j) > 0.0 ? peer_viscosity(j) : param.liquid_viscosity;
#else
    return param.liquid_viscosity;
#endif
}

Liquid sample_liquid(vec x, float own_volume) {
    vec momentum = vec(0.0);
    float fullness = 0.0;
    vec4 sums = vec4(0.0);
    for_peers(j, x) {
        float weight = sampling_weight(separation(x, peer_position(j)));
        float share = weight * volume_of_liquid(j);
        momentum += weight * peer_mass(j) * peer_velocity(j);
        fullness += share;
        sums += vec4(weight * peer_mass(j), share * vec3(viscosity_of_liquid(j), solid_fraction(j), solid_fraction(j) - own_volume * weight));
    }
    vec4 means = sums / max(fullness, 1e-20);
    return Liquid(momentum / max(sums.x, 1e-20), fullness, means.x, means.y, means.z, means.w);
}

// The share of the kernel that walls and colliders leave for liquid.
float open_share(vec x) {
    Surfaces near = surfaces_near(x, param.sampling_radius);
    float share = 1.0;
    for (int k = 0; k < 3; k++) {
        share *= near.at[k].found ? 0.5 + 0.5 * tanh(2.6 * max(near.at[k].distance, 0.0) / param.sampling_radius) : 1.0;
    }
    return share;
}

// The force over the speed of a lone sphere (Schiller and Naumann 1933, and Newton's 0.44), or of a
// cylinder (White 1991: C_d = 1 + 10 Re^(-2/3), with a floor where Stokes's flow has no answer).
float lone_drag(float d, float speed, Liquid liquid) {
    float inertial = liquid.density * speed * d; // Re times the viscosity
    float mu = liquid.viscosity;
#if DIMENSIONS == 2
    return max(0.5 * inertial + 5.0 * pow(inertial * mu * mu + 1e-30, 1.0 / 3.0), 2.0 * mu);
#else
    return PI * d * max(3.0 * mu + 0.45 * pow(inertial + 1e-30, 0.687) * pow(mu + 1e-30, 0.313), 0.055 * inertial);
#endif
}

// Those laws are for the undisturbed flow, but a grain drags along the liquid that it samples: as a blob of
// the kernel's size would move under the same force. Crowding then multiplies the drag (Wen and Yu 1966).
float drag_coefficient(float r, float speed, Liquid liquid) {
    float h = param.sampling_radius;
    float lone = lone_drag(2.0 * r, speed, liquid);
    float blob = (DIMENSIONS == 2 ? 6.0 : 10.0) * liquid.viscosity + 2.25 * liquid.density * speed * h;
    float carried = min(lone / (DIMENSIONS == 2 ? blob + 1e-20 : blob * h + 1e-20), 0.6);
    return lone / (1.0 - carried) * pow(max(1.0 - liquid.other_solids, LEAST_VOIDAGE), -4.7);
}

void feel_liquid(int i) {
    float volume = volume_of_grain(radius(i));
    Liquid liquid = sample_liquid(position(i), volume);
    float fullness = liquid.fullness / open_share(position(i));
    if (!(liquid.fullness > 1e-6)) {
        set_ambient_fullness(0.0);
        set_ambient_support(vec(0.0));
        return;
    }
    // The surface is where the kernel is half full. Within the liquid, its noise must not count.
    float wet = smoothstep(0.2, 0.8, fullness);
    vec fall = world.gravity * world.dt;
    vec expected = ambient_fullness(i) > 0.0 ? ambient_flow(i) : liquid.flow;
    vec support = ambient_support(i) + SUPPORT_GAIN * (liquid.flow - expected) / world.dt;
    vec du = fall + support * world.dt + FLOW_GAIN * (liquid.flow - expected);
    set_ambient_support(support);
    set_ambient_flow(expected + du);
    set_ambient_fullness(liquid.fullness);

    bool moves = pinned(i) == 0;
    float displaced = wet * liquid.density * volume;
    float mobility = moves ? 1.0 / (mass(i) + ADDED_MASS * displaced) : 0.0;
    vec settling = mobility * (mass(i) - displaced) * (fall - du);

    // Explicit drag is exact at rest and at the terminal speed. It turns implicit only as far as it must, to stay
    // stable: each grain has its share of the liquid to push against.
    vec slip = liquid.flow - velocity(i);
    float asked = min(fullness / 0.8, 1.0) * drag_coefficient(radius(i), length(slip), liquid) * world.dt;
    float stiffness = asked * (mobility + 2.0 * liquid.solids / (volume * liquid.density * liquid.fullness));
    vec drag = asked / max(stiffness, 1.0) * (slip - (1.0 - 1.0 / max(stiffness, 1.0)) * settling);
    set_drag_reaction(-drag / (liquid.density * liquid.fullness));

    if (moves) {
        vec change = du + settling + mobility * drag - fall; // the grain's own step adds the fall
        vec buoyancy = mass(i) * change - drag;
        set_velocity(velocity(i) + change);
        reduce_buoyancy_x(buoyancy.x);
        reduce_buoyancy_y(buoyancy.y);
        reduce_buoyancy_z(DIMENSIONS == 3 ? buoyancy[DIMENSIONS - 1] : 0.0);
    }
}
#endif
