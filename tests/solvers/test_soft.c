// The soft solver, against the theory of elasticity. `make validate` runs the long forms. The short
// ones are in 2D, and share two mixes of scenery, since most of their time is compiling.
#include "grains.h"

// What the solver has unless a scene says.
static const double usual_modulus = 1e5, usual_ratio = 0.3, usual_density = 1000;

// Vectors are given for 3D, and lose their last number in 2D.
static const char *vector_of(int dimensions, double x, double y, double z) {
    return dimensions == 2 ? test_format("[%.9g, %.9g]", x, y)
                           : test_format("[%.9g, %.9g, %.9g]", x, y, z);
}

// It is as deep as `depth`, from z = 0.4.
static const char *slab(int dimensions, const double corner[2], const double size[3],
                        const char *keys) {
    return test_format(
        "{fill: box, min: %s, max: %s, %s}", vector_of(dimensions, corner[0], corner[1], 0.4),
        vector_of(dimensions, corner[0] + size[0], corner[1] + size[1], 0.4 + size[2]), keys);
}

static const char *soft_scene(int dimensions, double gravity, double radius, const char *keys,
                              const char *sources) {
    return test_format("dimensions: %d\ngravity: %s\ngroups: {a: {solver: soft, radius: %g, "
                       "sources: [%s], %s}}\n",
                       dimensions, vector_of(dimensions, 0, -gravity, 0), radius, sources, keys);
}

static int most_dimensions(void) {
    return validating() ? 3 : 2;
}

static double distance(const float a[3], const float b[3]) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

static double mean_of(const float (*values)[3], uint32_t first, uint32_t end, int axis) {
    double sum = 0;
    for (uint32_t i = first; i < end; i++) {
        sum += values[i][axis];
    }
    return sum / (end - first);
}

// The mean shift along y of the particles that started furthest along x.
static double tip_shift(particles rest) {
    particles now = read_particles();
    double sum = 0;
    int count = 0;
    for (uint32_t i = 0; i < rest.count; i++) {
        if (rest.x[i][0] == rest.x[rest.count - 1][0]) {
            sum += (double)now.x[i][1] - rest.x[i][1];
            count++;
        }
    }
    return sum / count;
}

// The beam is let go straight, and swings about its sag. Its first two turns give that, since they
// die away in a steady ratio. It is clamped at the centres of its last pinned particles.
static void check_cantilever(int dimensions, int across, double slenderness, double ratio) {
    double thickness = 0.04;
    double radius = thickness / across / 2;
    double length = slenderness * thickness + radius;
    double modulus = usual_modulus / (dimensions == 2 ? 1 - ratio * ratio : 1);
    double rigidity = modulus * thickness * thickness / 12 / usual_density; // EI over mass a metre
    double gravity = 0.02 * length * 8 * rigidity / pow(length, 4);
    load_scene(
        soft_scene(dimensions, gravity, radius,
                   test_format("params: {poisson_ratio: %g}, pins: [{min: %s, max: %s}]", ratio,
                               vector_of(dimensions, 0, 0, 0), vector_of(dimensions, 0.1, 1, 1)),
                   slab(dimensions, (double[]){0.1 - 4 * radius, 0.5},
                        (double[]){length + 3 * radius, thickness, thickness}, "")));
    particles rest = read_particles();
    double period = 2 * M_PI * length * length / (3.516 * sqrt(rigidity));
    double lowest = 0;
    double highest = -INFINITY;
    for (int frame = 1; frame <= 56; frame++) {
        step(1, period / 50);
        double shift = tip_shift(rest);
        lowest = frame < 38 ? fmin(lowest, shift) : lowest;
        highest = frame > 38 ? fmax(highest, shift) : highest;
        REQUIRE(isfinite(shift));
    }
    double sag = -lowest * lowest / (2 * lowest - highest);
    double x = length - radius;
    double theory =
        gravity * x * x * (6 * length * length - 4 * length * x + x * x) / 24 / rigidity;
    report("%dD, %d particles thick, ratio %g: the tip sags %.3f of beam theory's", dimensions,
           across, ratio, sag / theory);
    NEAR(sag / theory, 1, 0.1);
}

SLOW_TEST(physics, soft_cantilever_sags_as_beam_theory_says) {
    check_cantilever(2, 4, 6, usual_ratio);
    if (validating()) {
        check_cantilever(2, 8, 6, usual_ratio);
        check_cantilever(2, 4, 6, 0.49);
    }
}

VALIDATION_TEST(physics, soft_cantilever_in_3d_sags_as_beam_theory_says) {
    check_cantilever(3, 4, 6, usual_ratio);
    if (fx.target == TARGET_COMPUTE) {
        check_cantilever(3, 8, 6, usual_ratio);
        check_cantilever(3, 4, 6, 0.49);
    }
}

// Of the cells between the particles of a cube of `side` each way, in order of id. Two Gauss points
// along each axis are exact for a trilinear cell.
static double enclosed_volume(particles p, int dimensions, uint32_t side) {
    const uint32_t strides[] = {1, side, side * side};
    int corners = 1 << dimensions;
    double volume = 0;
    for (uint32_t i = 0; i < p.count * (uint32_t)corners; i++) {
        uint32_t cell = i >> dimensions;
        if (cell % side == side - 1 || cell / side % side == side - 1 ||
            cell / side / side == side - 1) {
            continue;
        }
        double m[3][3] = {[2][2] = dimensions == 2};
        for (int k = 0; k < corners * dimensions; k++) {
            int along = k >> dimensions;
            double weight = 1;
            uint32_t particle = cell;
            for (int axis = 0; axis < dimensions; axis++) {
                uint32_t upper = (uint32_t)k >> axis & 1;
                particle += upper * strides[axis];
                weight *= axis == along ? 2.0 * upper - 1
                                        : 0.5 + (upper == (i >> axis & 1) ? 0.5 : -0.5) / sqrt(3);
            }
            for (int axis = 0; axis < dimensions; axis++) {
                m[along][axis] += weight * p.x[particle][axis];
            }
        }
        for (int k = 0; k < 3; k++) {
            volume += m[0][k] * (m[1][(k + 1) % 3] * m[2][(k + 2) % 3] -
                                 m[1][(k + 2) % 3] * m[2][(k + 1) % 3]);
        }
    }
    return volume / corners;
}

// A plate comes down to `gap` above the floor in `seconds`, waits a tenth of one, and goes up
// again.
static const char *press(int dimensions, double height, double gap, double seconds) {
    const double heights[] = {height, gap, gap, 2 * height};
    const double times[] = {0, seconds, seconds + 0.1, 3 * seconds + 0.1};
    const char *keyframes = "";
    for (size_t k = 0; k < SILT_COUNT(times); k++) {
        keyframes = test_format("%s{time: %g, position: %s}, ", keyframes, times[k],
                                vector_of(dimensions, 0.5, heights[k] + 0.05, 0.5));
    }
    return test_format("colliders: {plate: {shape: box, size: %s, keyframes: [%s]}}",
                       vector_of(dimensions, 2, 0.1, 2), keyframes);
}

static double volume_lost(int dimensions, uint32_t side, double ratio, double friction) {
    double size = 0.02 * side;
    load_scene(test_format(
        "%s%s",
        soft_scene(dimensions, 9.81, 0.01,
                   test_format("params: {poisson_ratio: %g, friction: %g}", ratio, friction),
                   slab(dimensions, (double[]){0.4, 0}, (double[]){size, size, size}, "")),
        press(dimensions, size, 0.02 + 0.7 * (size - 0.02), 0.15)));
    double before = enclosed_volume(read_particles(), dimensions, side);
    NEAR(before, pow(size - 0.02, dimensions), 1e-4 * before);
    run_for(0.24);
    NEAR(stats().max_position[1] - stats().min_position[1], 0.7 * (size - 0.02), 0.01 * size);
    return 1 - enclosed_volume(read_particles(), dimensions, side) / before;
}

// The free sides bear no stress: mu (a^2 - 1) + lambda J (J - 1) = 0, where a is their stretch.
static double loss_in_theory(int dimensions, double ratio, double height) {
    double volume = 1;
    for (int round = 0; round < 1000; round++) {
        volume -= 0.01 * (pow(volume / height, 2.0 / (dimensions - 1)) - 1 +
                          2 * ratio / (1 - 2 * ratio) * volume * (volume - 1));
    }
    return 1 - volume;
}

SLOW_TEST(physics, soft_keeps_its_volume_when_squeezed) {
    for (int dimensions = 2; dimensions <= most_dimensions(); dimensions++) {
        for (int rough = 0; rough <= validating(); rough++) {
            double lost = volume_lost(dimensions, 8, 0.49, 0.5 * rough);
            double theory = loss_in_theory(dimensions, 0.49, 0.7);
            report("%dD, squeezed by 30%% with friction %g: it loses %.2f%% (with none, in theory "
                   "%.2f%%)",
                   dimensions, 0.5 * rough, 100 * lost, 100 * theory);
            REQUIRE(lost > 0);
            // In plane strain all of the bulge is one way, and theory itself gives about 2%.
            NEAR(lost, rough ? 0 : theory, !rough ? 0.15 * theory : dimensions == 3 ? 0.02 : 0.04);
        }
    }
}

// The most that a distance within a body differs from what it was.
static double distortion(particles rest) {
    particles now = read_particles();
    const uint32_t *bodies = silt_snapshot_field(now.snapshot, "body");
    double most = 0;
    for (uint32_t i = 0; i < rest.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            double change = fabs(distance(now.x[i], now.x[j]) - distance(rest.x[i], rest.x[j]));
            REQUIRE(isfinite(change));
            most = bodies[i] == bodies[j] ? fmax(most, change) : most;
        }
    }
    return most;
}

static void check_crushing(int dimensions, double ratio, double friction) {
    load_scene(test_format(
        "%s%s",
        soft_scene(
            dimensions, 0.1, 0.01,
            test_format("params: {poisson_ratio: %g, friction: %g}", ratio, friction),
            test_format("%s, {fill: sphere, position: %s, radius: 0.08}",
                        slab(dimensions, (double[]){0.2, 0}, (double[]){0.12, 0.16, 0.12}, ""),
                        vector_of(dimensions, 0.72, 0.08, 0.5))),
        press(dimensions, 0.16, 0.0205, 0.15)));
    particles rest = read_particles();
    run_for(0.2);
    NEAR(stats().max_position[1], stats().min_position[1], 0.001);
    run_for(0.7);
    report("%dD, ratio %g, friction %g: every distance is back within %.3f mm", dimensions, ratio,
           friction, 1000 * distortion(rest));
    NEAR(distortion(rest), 0, 0.0016);
}

SLOW_TEST(physics, soft_recovers_from_being_crushed_flat) {
    check_crushing(2, usual_ratio, 0.5);
    for (int dimensions = 2; validating() && dimensions <= 3; dimensions++) {
        if (dimensions == 3) {
            check_crushing(3, usual_ratio, 0.5);
        }
        if (fx.target == TARGET_COMPUTE) {
            check_crushing(dimensions, 0, 0.1);
            check_crushing(dimensions, 0.49, 0.5);
        }
    }
}

VALIDATION_TEST(physics, soft_recovers_from_being_turned_inside_out) {
    for (int dimensions = 2; dimensions <= most_dimensions(); dimensions++) {
        load_scene(
            soft_scene(dimensions, 0, 0.01, "",
                       slab(dimensions, (double[]){0.44, 0.44}, (double[]){0.12, 0.12, 0.12}, "")));
        particles rest = read_particles();
        float(*x)[3] = test_alloc(rest.count, sizeof *x);
        for (uint32_t i = 0; i < rest.count; i++) {
            memcpy(x[i], rest.x[i], sizeof x[i]);
            x[i][1] = 0.5F - 0.5F * (x[i][1] - 0.5F);
        }
        OK(silt_group_set_values(fx.group, rest.count, &(silt_values){"position", x}, 1,
                                 &fx.error));
        run_for(0.4);
        NEAR(distortion(rest), 0, 0.0012); // it may come out spinning
        NEAR(enclosed_volume(read_particles(), dimensions, 6), pow(0.1, dimensions),
             0.01 * pow(0.1, dimensions));
    }
}

static double spin_about_z(particles p) {
    double sum = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        sum += p.mass[i] * ((p.x[i][0] - 0.5) * p.v[i][1] - (p.x[i][1] - 0.5) * p.v[i][0]);
    }
    return sum;
}

VALIDATION_TEST(physics, soft_keeps_the_angular_momentum_of_a_spinning_block) {
    load_scene(
        soft_scene(2, 0, 0.01, "", slab(2, (double[]){0.4, 0.46}, (double[]){0.2, 0.08, 0}, "")));
    particles p = read_particles();
    float(*v)[3] = test_alloc(p.count, sizeof *v);
    for (uint32_t i = 0; i < p.count; i++) {
        v[i][0] = -30 * (p.x[i][1] - 0.5F);
        v[i][1] = 30 * (p.x[i][0] - 0.5F);
    }
    OK(silt_group_set_values(fx.group, p.count, &(silt_values){"velocity", v}, 1, &fx.error));
    double spin = spin_about_z(read_particles());
    run_for(0.25);
    double energy = stats().kinetic_energy;
    run_for(0.25);
    NEAR(spin_about_z(read_particles()), spin, 1e-4 * spin);
    NEAR(stats().kinetic_energy, energy, 1e-3 * energy); // damping spares a rigid motion
}

// The nearest that a particle before `split` is to one from there on.
static double gap_between(particles p, uint32_t split) {
    double least = INFINITY;
    for (uint32_t i = 0; i < split; i++) {
        for (uint32_t j = split; j < p.count; j++) {
            least = fmin(least, distance(p.x[i], p.x[j]));
        }
    }
    return least;
}

static void check_collision(int dimensions, double speed) {
    load_scene(soft_scene(
        dimensions, 0, 0.01, "",
        test_format(
            "%s, {fill: sphere, position: %s, radius: 0.06, particle_radius: 0.007, density: 2000}",
            slab(dimensions, (double[]){0.3, 0.42}, (double[]){0.12, 0.12, 0.12},
                 test_format("velocity: %s", vector_of(dimensions, speed, 0, 0))),
            vector_of(dimensions, 0.5, 0.49, 0.46))));
    uint32_t split = dimensions == 2 ? 36 : 216;
    silt_stats first = stats();
    double ball = dimensions == 2 ? M_PI * 0.06 * 0.06 : 4 * M_PI / 3 * pow(0.06, 3);
    NEAR(first.mass, 1000 * pow(0.12, dimensions) + 2000 * ball, 1e-4 * first.mass);
    double spin = spin_about_z(read_particles());
    double nearest = INFINITY;
    for (int frame = 0; frame < 20; frame++) {
        step(1, 0.012 / speed);
        nearest = fmin(nearest, gap_between(read_particles(), split));
        REQUIRE(stats().kinetic_energy < 1.0001 * first.kinetic_energy);
    }
    particles p = read_particles();
    double parting = mean_of(p.v, split, p.count, 0) - mean_of(p.v, 0, split, 0);
    double drift = stats().momentum[0] / first.momentum[0] - 1;
    double turn = (spin_about_z(p) - spin) / (0.06 * first.momentum[0]);
    report("%dD at %g m/s: they part at %.2f of that, and came within %.2f of touching; momentum "
           "changes by %.5f%%, and angular momentum by %.3f%%",
           dimensions, speed, parting / speed, nearest / 0.017, 100 * drift, 100 * turn);
    REQUIRE(parting > 0.3 * speed && mean_of(p.x, split, p.count, 0) > mean_of(p.x, 0, split, 0));
    REQUIRE(nearest > 0.3 * 0.017 && nearest < 0.025);
    NEAR(drift, 0, 1e-4);
    NEAR(stats().momentum[1], 0, 1e-4 * first.momentum[0]);
    NEAR(turn, 0, 0.05); // particles have no spin, so the couple of a contact is lost
}

SLOW_GPU_TEST(physics, soft_bodies_bounce_off_each_other_and_keep_their_momentum) {
    check_collision(2, 2);
    if (validating()) {
        check_collision(2, 10);
        check_collision(3, 2);
        check_collision(3, 10);
    }
}

// The upper jaw of a C is too long to hold itself up.
SLOW_TEST(physics, soft_body_rests_on_itself) {
    load_scene(
        soft_scene(2, 9.81, 0.01, "params: {damping: 0.02}",
                   "{fill: polygon, position: [0.2, 0], points: [[0, 0], [0.5, 0], [0.5, "
                   "0.06], [0.06, 0.06], [0.06, 0.14], [0.4, 0.14], [0.4, 0.2], [0, 0.2]]}"));
    particles rest = read_particles();
    double lowest = INFINITY;
    for (int frame = 0; frame < 30; frame++) {
        step(1, 1 / 60.0);
        particles now = read_particles();
        for (uint32_t i = 0; i < rest.count; i++) {
            lowest = rest.x[i][1] > 0.14 ? fmin(lowest, now.x[i][1]) : lowest;
        }
    }
    NEAR(lowest, 0.07, 0.01); // a radius above the lower jaw
}

// A block on a mat that is pinned, under gravity that is tilted.
static double slide_on_mat(int dimensions, double slope, double seconds) {
    double angle = atan(slope);
    load_scene(test_format(
        "dimensions: %d\ngravity: %s\ngroups: {a: {solver: soft, radius: 0.01, sources: [%s, %s]}}",
        dimensions, vector_of(dimensions, 9.81 * sin(angle), -9.81 * cos(angle), 0),
        slab(dimensions, (double[]){0.1, 0.04}, (double[]){0.16, 0.04, 0.08}, ""),
        slab(dimensions, (double[]){0.04, 0}, (double[]){0.7, 0.04, 0.08}, "pinned: 1")));
    uint32_t count = dimensions == 2 ? 16 : 64;
    run_for(0.1);
    double start = mean_of(read_particles().x, 0, count, 0);
    double speed = slope > 0.5 ? mean_of(read_particles().v, 0, count, 0) : 0;
    run_for(seconds);
    return mean_of(read_particles().x, 0, count, 0) - start - speed * seconds;
}

SLOW_TEST(physics, soft_bodies_stick_and_slide_by_coulombs_law) {
    for (int dimensions = 2; dimensions <= most_dimensions(); dimensions++) {
        double crept = slide_on_mat(dimensions, 0.4, 0.3);
        double theory = 9.81 * (1 - 0.5) / sqrt(2) * 0.2 * 0.2 / 2;
        double slid = slide_on_mat(dimensions, 1, 0.2);
        report("%dD: it creeps %.4f mm below the angle of friction, and slides %.3f as far as "
               "theory says above it",
               dimensions, 1000 * crept, slid / theory);
        NEAR(crept, 0, 2e-4);
        NEAR(slid, theory, 0.1 * theory);
    }
}

// With no damping, a bar that is stretched and let go rings with the period 2 L / c.
VALIDATION_TEST(physics, soft_bar_rings_at_the_speed_of_sound) {
    load_scene(soft_scene(2, 0, 0.005, "params: {damping: 0}",
                          slab(2, (double[]){0.3, 0.5}, (double[]){0.4, 0.03, 0}, "")));
    particles rest = read_particles();
    float(*v)[3] = test_alloc(rest.count, sizeof *v);
    for (uint32_t i = 0; i < rest.count; i++) {
        v[i][0] = (float)(0.1 * sin(M_PI * (rest.x[i][0] - 0.5) / 0.4));
    }
    OK(silt_group_set_values(fx.group, rest.count, &(silt_values){"velocity", v}, 1, &fx.error));
    double energy = stats().kinetic_energy;
    double period = 0.8 / sqrt(usual_modulus / (1 - usual_ratio * usual_ratio) / usual_density);
    step(8, period / 4);
    NEAR(stats().kinetic_energy, energy, 0.15 * energy);
    step(1, period / 4);
    double phase = asin(sqrt(stats().kinetic_energy / energy));
    report("its frequency is within %.1f%%", 100 * phase / (4.5 * M_PI));
    NEAR(phase / (4.5 * M_PI), 0, 0.03);
}

VALIDATION_TEST(physics, soft_bears_a_dynamic_body_and_passes_its_weight_on) {
    load_scene(test_format(
        "%scolliders: {floor: {shape: box, position: [0.5, 0.05], size: [1, 0.1], measure: true}, "
        "load: {shape: box, position: [0.5, 0.25], size: [0.2, 0.1], mass: 100}}",
        soft_scene(2, 9.81, 0.005, "params: {damping: 0.02}",
                   slab(2, (double[]){0.35, 0.1}, (double[]){0.3, 0.1, 0}, ""))));
    run_for(2);
    silt_collider *floor = silt_world_collider(fx.world, 0);
    double force = -60 * silt_collider_get_state(floor)->impulse[1];
    report("the floor bears %.4f of the weight", force / (130 * 9.81));
    NEAR(force, 130 * 9.81, 0.02 * 130 * 9.81);
    NEAR(silt_collider_get_state(silt_world_collider(fx.world, 1))->position[1], 0.246, 0.003);
}

TEST(physics, soft_bodies_that_start_in_one_another_part_gently) {
    load_scene(soft_scene(2, 0, 0.01, "",
                          "{fill: circle, position: [0.45, 0.5], radius: 0.08}, "
                          "{fill: circle, position: [0.56, 0.5], radius: 0.08}"));
    run_for(0.2);
    particles p = read_particles();
    REQUIRE(gap_between(p, p.count / 2) > 0.02 && stats().max_speed < 2);
}

// Ragged bodies have the stiffest vibrations. Noise would grow in any that the step did not suit.
static void check_ragged(int dimensions, double share, double ratio) {
    enum { SIDE = 6 };
    float x[SIDE * SIDE * SIDE][3] = {0};
    float v[SIDE * SIDE * SIDE][3] = {0};
    uint32_t count = 0;
    for (int site = 0; site < SIDE * SIDE * (dimensions == 3 ? SIDE : 1); site++) {
        for (int axis = 0, rest = site; axis < dimensions; axis++, rest /= SIDE) {
            x[count][axis] = 0.4F + (0.02F + 0.002F * (float)axis) * (float)(rest % SIDE);
            v[count][axis] = (float)test_random(-0.01, 0.01);
        }
        count += test_random(0, 1) < share;
    }
    load_scene(soft_scene(dimensions, 0, 0.01,
                          test_format("params: {poisson_ratio: %g, damping: 0}", ratio), ""));
    add_particles(count, x, v, 0.01F);
    double energy = stats().kinetic_energy;
    for (int frame = 0; frame < 10; frame++) {
        step(1, 0.02);
        REQUIRE(stats().kinetic_energy < 2 * energy);
    }
}

VALIDATION_TEST(physics, soft_bodies_of_any_shape_are_stable) {
    for (int k = 0; k < 18; k++) {
        check_ragged(2 + k / 9, 0.5 + 0.2 * (k / 3 % 3), (double[]){0, 0.3, 0.49}[k % 3]);
    }
}

// A column of height H settles by rho g H^2 / 2 E, whatever its size.
VALIDATION_TEST(physics, soft_column_settles_by_hookes_law_at_any_scale) {
    for (int k = 0; k < 3; k++) {
        double height = 0.004 * pow(100, k);
        double modulus = 50 * usual_density * 9.81 * height;
        double period = 4 * height / sqrt(modulus / usual_density);
        load_scene(test_format("dimensions: 2\ndomain: {max: [%g, %g]}\ngroups: {a: {solver: soft, "
                               "radius: %g, params: "
                               "{youngs_modulus: %g, poisson_ratio: 0, damping: %g}, sources: "
                               "[{fill: box, max: [%g, %g]}]}}",
                               2 * height, 2 * height, height / 64, modulus, period / 20,
                               height / 4, height));
        double top = stats().max_position[1];
        step(10, period);
        double sunk = (top - stats().max_position[1]) / (0.01 * height);
        report("%g m high: it settles %.3f as far as theory says", height, sunk);
        NEAR(sunk, 1, 0.1);
    }
}

TEST(physics, soft_joins_a_lattice_and_leaves_other_particles_loose) {
    const float lattice[][3] = {{0.1F, 0.1F}, {0.12F, 0.1F}, {0.1F, 0.13F}, {0.2F, 0.13F}};
    const float scattered[][3] = {{0.5F, 0.1F}, {0.53F, 0.11F}, {0.507F, 0.14F}};
    load_scene(soft_scene(2, 9.81, 0.01, "", ""));
    add_particles(4, lattice, NULL, 0.01F);
    add_particles(3, scattered, NULL, 0.01F);
    const uint32_t *bodies = silt_snapshot_field(read_particles().snapshot, "body");
    REQUIRE(memcmp(bodies, (uint32_t[]){1, 1, 1, 0, 0, 0, 0}, 7 * sizeof *bodies) == 0);
    run_for(0.3);
    NEAR(distance(read_particles().x[0], read_particles().x[2]), 0.03, 0.002);
    NEAR(read_particles().x[3][1], 0.01, 1e-4);

    const float three[] = {0.01F, 0.01F, 0.01F};
    const silt_values values[] = {{"position", scattered}, {"radius", three}, {"volume", three}};
    REFUSED(silt_group_add(fx.group, 3, values, 3, &fx.error), SILT_ERROR_INPUT, "on a lattice");
    REFUSED(try_scene(soft_scene(2, 0, 0.01, "", "{fill: box, youngs_modulus: -1}")),
            SILT_ERROR_INPUT, "negative");
    REFUSED(try_scene(soft_scene(2, 0, 0.01, "", "{fill: box, max: [0.5, 0.02]}")),
            SILT_ERROR_INPUT, "at most 0.005");
    REFUSED(try_scene(soft_scene(2, 0, 0.01, "params: {poisson_ratio: 0.5}", "")), SILT_ERROR_INPUT,
            "0.49");
}

// Whatever the radius, the surface that is drawn is the shape that was filled.
TEST(meshes, a_solid_carries_the_shape_of_its_fill) {
    static const struct {
        const char *source;
        double volume;
    } fills[] = {
        {"{fill: box, min: [0.1, 0.2, 0.3], max: [0.33, 0.31, 0.47]}", 0.23 * 0.11 * 0.17},
        {"{fill: sphere, radius: 0.1}", 4e-3 * M_PI / 3},
        {"{fill: mesh, model: bumpy_ball, position: [0.5, 0.5, 0.5], scale: 0.1}", 3.6e-3}};
    for (size_t k = 0; k < SILT_COUNT(fills); k++) {
        load_scene(soft_scene(3, 0, 0.013, "", fills[k].source));
        silt_surface *surface = silt_surface_create(fx.group, &fx.error);
        OK(surface);
        double volume = 0;
        for (uint32_t at = 0; at < 3 * surface->triangle_count; at++) {
            const uint32_t *face = surface->triangles[at / 3];
            const float *b = surface->positions[face[1]];
            const float *c = surface->positions[face[2]];
            volume += surface->positions[face[0]][at % 3] / 6.0 *
                      ((double)b[(at + 1) % 3] * c[(at + 2) % 3] -
                       (double)b[(at + 2) % 3] * c[(at + 1) % 3]);
        }
        silt_free(surface);
        NEAR(volume, fills[k].volume, 0.02 * fills[k].volume);
        NEAR(stats().mass, usual_density * fills[k].volume, 0.01 * stats().mass);
    }
}
