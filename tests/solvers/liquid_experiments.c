#include "liquid_experiments.h"

const char *const liquid_solvers[2] = {"sph", "dfsph"};

double mean_of(const char *quantity) {
    silt_spread spread;
    OK(silt_group_reduce(fx.group, quantity, &spread, &fx.error));
    return spread.mean;
}

// Martin and Moyce 1952: a column of width a and height 2 a, and its front Z at time T.
uint32_t check_martin_and_moyce(const char *solver, int across) {
    static const double measured[][2] = {{0.41, 1.11}, {0.84, 1.22}, {1.19, 1.44},
                                         {1.63, 1.89}, {1.98, 2.33}, {2.32, 2.78},
                                         {2.65, 3.22}, {2.98, 3.67}, {3.33, 4.11}};
    const double a = 0.05715;
    double radius = a / across / 2;
    load_scene(test_format(
        "dimensions: 2\ndomain: {max: [0.5, 0.2]}\ngroups: {a: {solver: %s, radius: %.9g, "
        "sources: [{fill: box, max: [%.9g, %.9g]}]}}",
        solver, radius, a * 1.0001, a * 2.0001));
    double range[2] = {1, -1};
    uint32_t steps = 0;
    plot_begin("martin_moyce", "T", "front Z");
    for (size_t i = 0; i < SILT_COUNT(measured); i++) {
        double left = measured[i][0] / sqrt(2 * 9.81 / a) - silt_world_time(fx.world);
        for (int half = 0; half < 2; half++) {
            step(1, left / 2);
            steps += stats().substeps;
        }
        double front = (stats().max_position[0] + radius) / a;
        double ahead = front / measured[i][1] - 1;
        NEAR(ahead, 0.075, 0.175);
        range[0] = fmin(range[0], ahead);
        range[1] = fmax(range[1], ahead);
        plot_point(test_format("%s, %d across", solver, across), measured[i][0], front);
        plot_point("+Martin and Moyce", measured[i][0], measured[i][1]);
    }
    report("%d across: the front is %+.1f%% to %+.1f%% ahead, in %u steps", across, 100 * range[0],
           100 * range[1], steps);
    return steps;
}

// Kleefsman et al. 2005: when 2 cm of water reach two gauges.
uint32_t check_kleefsman(const char *solver, double radius) {
    static const double gauges[][2] = {{1.488, 0.218}, {0.992, 0.368}};
    load_scene(test_format("domain: {max: [3.22, 1, 1]}\ncolliders: [{shape: box, position: "
                           "[0.744, 0.0805, 0.5], size: [0.161, 0.161, 0.403]}]\n"
                           "groups: {a: {solver: %s, radius: %g, sources: [{fill: box, min: [%.9g, "
                           "0, 0], max: [3.2201, %.9g, 1]}]}}\n"
                           "probes: [{type: height, position: [%g, 0, 0.5]}, "
                           "{type: height, position: [%g, 0, 0.5]}]",
                           solver, radius, 3.22 - 2 * radius * round(0.614 / radius),
                           2.0001 * radius * round(0.275 / radius), gauges[0][0], gauges[1][0]));
    double arrivals[2] = {0};
    uint32_t steps = 0;
    plot_begin("kleefsman", "time, s", "depth, m");
    for (int frame = 1; frame <= (validating() ? 60 : 44); frame++) {
        step(1, 0.01);
        steps += stats().substeps;
        for (size_t g = 0; g < 2; g++) {
            double gauge[SILT_PROBE_VALUES];
            OK(silt_probe_read(silt_world_probe(fx.world, g), gauge, &fx.error));
            double depth = gauge[1];
            arrivals[g] = arrivals[g] == 0 && depth >= 0.02 ? frame / 100.0 : arrivals[g];
            plot_point(test_format("%s, x = %g", solver, gauges[g][0]), frame / 100.0, depth);
        }
    }
    report("arrives at %.2f and %.2f s, in %u steps", arrivals[0], arrivals[1], steps);
    for (int g = 0; g < 2; g++) {
        plot_point("+Kleefsman et al.", gauges[g][1], 0.02);
        NEAR(arrivals[g], gauges[g][1], 0.07);
    }
    return steps;
}

void open_tank(const char *solver, double width, double radius, const char *more,
               const char *params, const char *sources) {
    load_scene(test_format("dimensions: 2\ndomain: {max: [%g, 1]}\n%s\ngroups: {a: {solver: %s, "
                           "radius: %g, params: {%s}, sources: [%s]}}",
                           width, more, solver, radius, params, sources));
}

// Against rho g h, with the depth that the liquid's volume gives.
void check_still(const char *series, double depth, double floor, double pitch, double tolerance) {
    run_for(validating() ? 3 : 1.6);
    particles p = read_particles();
    const float *pressure = silt_snapshot_field(p.snapshot, "pressure");
    double worst = 0;
    plot_begin("hydrostatic", "depth, as a share", "pressure over rho g H");
    for (int band = 0; band < (int)lround(depth / (2 * pitch)); band++) {
        double sums[3] = {0}; // of 1, depth and pressure
        for (uint32_t i = 0; i < p.count; i++) {
            if ((int)((p.x[i][1] - floor) / (2 * pitch)) == band) {
                sums[0]++;
                sums[1] += 1 - (p.x[i][1] - floor) / depth;
                sums[2] += pressure[i] / (1000 * 9.81 * depth);
            }
        }
        NEAR(sums[2] / sums[0], sums[1] / sums[0], tolerance);
        worst = fmax(worst, fabs(sums[2] - sums[1]) / sums[0]);
        plot_point(series, sums[1] / sums[0], sums[2] / sums[0]);
        plot_point("=rho g h", sums[1] / sums[0], sums[1] / sums[0]);
    }
    double fastest = 0;
    for (int look = 0; look < (validating() ? 20 : 1); look++) {
        run_for(validating() ? 0.5 : 0.1);
        fastest = fmax(fastest, rms_speed() / sqrt(9.81 * depth));
    }
    report("%s: pressure within %.1f%%, mean compression %.2f%%, rms speed at most %.2f%% of "
           "sqrt(g H), first layer at %.2f radii",
           series, 100 * worst, 100 * mean_of("compression"), 100 * fastest,
           (stats().min_position[1] - floor) / (pitch / 2));
    REQUIRE(stats().count == p.count);
    NEAR(mean_of("compression"), 0, 0.01);
    NEAR(fastest, 0, 0.01);
    NEAR(stats().min_position[1] - floor, pitch / 2, 0.1 * pitch);
}

double open_wave(const char *solver, int across) {
    double pitch = 0.6 / across;
    double k = M_PI / 0.6;
    double w = sqrt(9.81 * k * tanh(k * 0.3));
    uint32_t count = (uint32_t)(across * across / 2);
    float(*x)[3] = test_alloc(count, sizeof *x);
    float(*v)[3] = test_alloc(count, sizeof *v);
    for (int i = 0; i < (int)count; i++) {
        int row = i / across;
        x[i][0] = (float)((i % across + 0.5) * pitch);
        x[i][1] = (float)((row + 0.5) * pitch);
        v[i][0] = (float)(-0.03 * w * cosh(k * x[i][1]) / sinh(k * 0.3) * sin(k * x[i][0]));
        v[i][1] = (float)(0.03 * w * sinh(k * x[i][1]) / sinh(k * 0.3) * cos(k * x[i][0]));
    }
    open_tank(solver, 0.6, pitch / 2, "", "", "");
    add_particles(count, x, v, (float)(pitch / 2));
    return w;
}
