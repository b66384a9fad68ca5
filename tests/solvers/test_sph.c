// The sph solver against theory. `make validate` runs the long forms.
#include "liquid_experiments.h"

GPU_TEST(physics, still_water_is_hydrostatic) {
    open_tank("sph", validating() ? 0.4 : 0.1, 0.005, "", "",
              validating() ? "{fill: box, max: [0.4, 0.3]}" : "{fill: box, max: [0.1, 0.16]}");
    check_still("2D", validating() ? 0.3 : 0.16, 0, 0.01, 0.05);
    if (validating()) {
        load_scene("domain: {max: [0.3, 1, 0.3]}\ngroups: {a: {solver: sph, sources: [{fill: box, "
                   "max: [0.3, 0.48, 0.3]}]}}");
        check_still("3D", 0.48, 0, 0.02, 0.05);
    }
}

// The fill is wider than the tank, and skips what is outside it.
SLOW_TEST(physics, still_water_in_a_mesh_is_hydrostatic_too) {
    write_scratch("tank.obj",
                  "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
                  "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\nf 3 4 8 7\n");
    load_scene(
        "domain: {walls: open}\ncolliders: [{shape: mesh, file: tank.obj, container: true, "
        "position: [0.2, 0.2, 0.2], scale: [0.28, 0.7, 0.28]}]\n"
        "groups: {a: {solver: sph, radius: 0.02, sources: [{fill: box, max: [0.6, 0.6, 0.6]}]}}");
    REQUIRE(stats().count == 7 * 7 * 10);
    check_still("3D, in a mesh", 0.4, 0.2, 0.04, 0.05);
}

// A wave's height goes as the centre of mass's sway.
// Numerical damping takes about 30% in a period. The bounds allow half as much, or a third more.
SLOW_TEST(physics, a_small_wave_keeps_most_of_its_height) {
    double k = M_PI / 0.6;
    double w = open_wave("sph", validating() ? 80 : 40);
    double peaks[2] = {0};
    plot_begin("wave", "time over the period", "sway of the centre of mass, mm");
    for (int frame = 1; frame <= (validating() ? 120 : 56); frame++) {
        step(1, 2 * M_PI / w / 40);
        double sway = 0.3 - mean_of("x");
        peaks[frame > 40] = fmax(peaks[frame > 40], sway);
        plot_point("sph", frame / 40.0, 1000 * sway);
    }
    double linear_theory = 2 * 0.03 / (k * k * 0.6 * 0.3);
    report("its first crest is %.2f of theory's, and the next %.0f%% of that",
           peaks[0] / linear_theory, 100 * peaks[1] / peaks[0]);
    NEAR(peaks[0] / linear_theory, 0.9, 0.1); // after a quarter period of that damping
    REQUIRE(peaks[1] > 0.6 * peaks[0] && peaks[1] < 0.85 * peaks[0]);
}

SLOW_TEST(physics, relaxation_takes_longer_steps_and_holds_together) {
    uint32_t substeps[2];
    for (int ddr = 0; ddr < 2; ddr++) {
        open_tank("sph", 0.6, 0.01, "", ddr ? "method: ddr" : "", "{fill: box, max: [0.2, 0.3]}");
        step(1, 1.0 / 60);
        substeps[ddr] = stats().substeps;
    }
    run_for(5);
    report("%u substeps against %u; settled %.3f m deep", substeps[1], substeps[0],
           2 * mean_of("y"));
    REQUIRE(substeps[1] <= 6 && 2 * substeps[1] <= substeps[0]);
    NEAR(2 * mean_of("y"), 0.1, 0.015);
    NEAR(rms_speed(), 0, 0.05);
}

SLOW_TEST(physics, sound_slows_once_a_flow_has_settled) {
    open_tank("sph", 0.6, 0.01, "", "", "{fill: box, max: [0.1, 0.6]}");
    step(1, 1.0 / 60);
    uint32_t first = stats().substeps;
    run_for(3);
    report("from %u steps a frame to %u", first, stats().substeps);
    REQUIRE(3 * stats().substeps <= 2 * first);
    NEAR(mean_of("compression"), 0, 0.005);
}

// A fall from the tap gives 2.9 m/s.
SLOW_TEST(physics, a_tap_and_an_overfull_start_do_not_spray) {
    open_tank("sph", 0.4, 0.01, "", "",
              "{emit: cone, position: [0.2, 0.4], direction: [0, -1], angle: 0, radius: 0.04, "
              "speed: 1, rate: 200, stop: 0.5},"
              "{fill: box, max: [0.4, 0.06], count: 100}");
    for (int frame = 0; frame < 90; frame++) {
        step(1, 1.0 / 60);
        NEAR(stats().max_speed, 0, 5);
        NEAR(stats().max_position[1], 0, 0.5);
    }
    NEAR(2 * mean_of("y"), 0.2, 0.02);
    NEAR(stats().min_radius, 0.01, 1e-5);
}

TEST(physics, a_step_forced_too_long_stops_with_its_cause) {
    open_tank("sph", 0.6, 0.01, "", "substeps: 2", "{fill: box, max: [0.2, 0.3]}");
    REFUSED(silt_world_step(fx.world, 1.0 / 60, &fx.error), SILT_ERROR_UNSTABLE,
            "step 1 would be unstable");
    CONTAINS(fx.error.message, "the speed of sound");
    open_tank("sph", 0.6, 0.01, "", "substeps: 15, sound_speed: 10, surface_tension: 9000",
              "{fill: box, max: [0.2, 0.3]}");
    REFUSED(silt_world_step(fx.world, 1.0 / 60, &fx.error), SILT_ERROR_UNSTABLE, "surface tension");
}

// The arrays of the viscous solve are made only when the water thickens.
TEST(physics, water_has_no_arrays_for_what_it_does_not_do) {
    open_tank("sph", 0.3, 0.005, "", "", "{fill: box, max: [0.3, 0.2]}");
    step(2, 1.0 / 60);
    double thin = (double)silt_device_get_info(fx.device)->bytes_in_use;
    set_param("viscosity", 100);
    step(2, 1.0 / 60);
    double thick = (double)silt_device_get_info(fx.device)->bytes_in_use;
    CHECK(thin < 0.7 * thick, "%.0f bytes when thin, and %.0f when thick", thin, thick);
    REQUIRE(stats().max_speed < 0.5);
}

BACKEND_TEST(physics, a_column_collapses_as_martin_and_moyces_did) {
    check_martin_and_moyce("sph", validating() ? 25 : 12);
    if (validating()) {
        check_martin_and_moyce("sph", 50);
    }
}

SLOW_TEST(physics, a_dam_breaks_as_kleefsmans_did) {
    check_kleefsman("sph", validating() ? 0.01 : 0.025);
}
