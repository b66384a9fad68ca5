// Keyframes and prerolls against their closed forms, at several frame rates.
#include "tests/support/harness.h"

#define SPACE "dimensions: 2\ndomain: {min: [-9, -9], max: [9, 9]}\n"
#define WEIGHTLESS SPACE "gravity: [0, 0]\n"
#define KEYS(a, b, c, d) "keyframes: [{time: " #a ", value: " b "}, {time: " #c ", value: " d "}]"

static const int rates[] = {5, 24, 60, 240};

static silt_scene *read_text(const char *yaml) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.text = yaml;
    desc.path = "s.yaml";
    return silt_scene_load(&desc, fx.registry, &fx.error);
}

static void refuse_warning(void *user, const char *message) {
    CHECK(user, "%s", message);
}

// Loading afresh would compile the same shaders again.
static void restore(saved_world kept) {
    OK(silt_world_restore(fx.world, kept.bytes, kept.size, refuse_warning, NULL, &fx.error));
}

// From 0.13 s to 0.63 s, x goes from 0 to 8. A force of 3 acts along y from 0.21 s to 0.77 s.
SLOW_TEST(animation, gravity_and_forces_give_their_integrals_at_any_frame_rate) {
    load_scene(WEIGHTLESS "groups: {a: {solver: vfx}}\nforces: [{type: attractor, position: [0, "
                          "1e7], strength: 3, start: 0.21, stop: 0.77}]");
    add_particles(1, (const float[3]){0}, NULL, 0.01F);
    saved_world start = save_world();
    const silt_value_keyframe keys[] = {{0.13, {0}}, {0.63, {8}}};
    // By the end of the ramp: the speed, and the distance.
    const double gained[][2] = {[SILT_EASE_LINEAR] = {2, 2.0 / 6},
                                [SILT_EASE_SMOOTH] = {2, 2 * 0.15},
                                [SILT_EASE_STEP] = {0, 0}};
    for (silt_ease ease = 0; ease <= SILT_EASE_STEP; ease++) {
        silt_animation ramp = {sizeof ramp, ease, keys, 2, 0};
        OK(silt_world_animate(fx.world, "gravity", &ramp, &fx.error));
        for (size_t r = 0; r < SILT_COUNT(rates); r++) {
            restore(start);
            step(rates[r], 1.0 / rates[r]);
            particles p = read_particles();
            NEAR(p.v[0][0], gained[ease][0] + 8 * 0.37, 2e-5);
            NEAR(p.x[0][0], gained[ease][1] + (gained[ease][0] + 4 * 0.37) * 0.37, 4e-4);
            NEAR(p.v[0][1], 3 * 0.56, 2e-5);
            NEAR(p.x[0][1], 3 * 0.56 * (0.28 + 0.23), 4e-4);
            NEAR(silt_world_get_desc(fx.world)->gravity[0], 8, 0);
        }
    }
}

// The rate is 2000 t and the speed 1 + t, so the nth is born at sqrt((n - 1/2) / 1000).
SLOW_TEST(animation, a_rate_gives_its_integral_and_each_birth_its_own_time_and_speed) {
    load_scene(WEIGHTLESS "groups: {a: {solver: vfx, sources: [{emit: cone, angle: 0, rate: {" KEYS(
        0, "0", 1, "2000") "}, speed: {" KEYS(0, "1", 1, "2") "}}]}}");
    saved_world start = save_world();
    for (size_t r = 0; r < SILT_COUNT(rates); r++) {
        restore(start);
        for (int frame = 1; frame <= rates[r]; frame++) {
            step(1, 1.0 / rates[r]);
            NEAR(stats().count, 1000 * pow((double)frame / rates[r], 2), 0.5001);
        }
        particles p = read_particles();
        for (uint32_t i = 0; i < p.count; i++) {
            double born = sqrt((i + 0.5) / 1000);
            NEAR(p.v[i][1], 1 + born, 5e-4);
            NEAR(p.x[i][1], (1 + born) * (1 - born), 5e-4);
        }
    }
    silt_emitter *emitter = silt_group_emitter(fx.group, 0);
    const silt_value_keyframe pulse[] = {{0, {700}}, {0.03, {0}}, {0.1, {0}}};
    OK(silt_emitter_animate(emitter, "rate",
                            &(silt_animation){sizeof(silt_animation), SILT_EASE_STEP, pulse, 3, 1},
                            &fx.error));
    step(7, 1.0 / 7);
    NEAR(stats().count, 1210, 0);
    silt_emitter_desc desc = *silt_emitter_get_desc(emitter);
    desc.rate = 10;
    OK(silt_emitter_set(emitter, &desc, &fx.error));
    step(1, 1);
    NEAR(stats().count, 1220, 0);
}

VALIDATION_TEST(animation, a_nozzle_pours_the_integral_of_its_flow) {
    load_scene("dimensions: 2\ngroups: {a: {solver: sph, radius: 0.005, sources: [{emit: nozzle, "
               "position: [0.5, 0.4], direction: [0, -1], radius: 0.02, flow: {keyframes: [{time: "
               "0, value: 0}, {time: 0.3, value: 0.08}, {time: 0.6, value: 0}], ease: smooth}}]}}");
    saved_world start = save_world();
    for (int fps = 10; fps <= 60; fps += 50) {
        restore(start);
        step(fps * 7 / 10, 1.0 / fps);
        NEAR(stats().count, 0.024 / 1e-4, 2);
        CHECK(stats().max_speed < 2 * sqrt(4 + 2 * 9.81 * 0.4), "%g m/s", stats().max_speed);
    }
}

// It meets the floor at 0.5 s, when the restitution is half way from 0.2 to 1.
TEST(animation, a_parameter_changes_within_a_frame) {
    load_scene(WEIGHTLESS
               "groups: {a: {solver: vfx, params: {restitution: {" KEYS(0, "0.2", 1, "1") "}}}}");
    add_particles(1, (const float[3]){0, -7.99F}, (const float[3]){0, -2}, 0.01F);
    saved_world start = save_world();
    for (int fps = 1; fps <= 25; fps += 12) {
        restore(start);
        step(fps, 1.0 / fps);
        NEAR(read_particles().v[0][1], 1.2, 0.007);
    }
    REQUIRE(silt_group_is_animated(fx.group, "params.restitution"));
    set_param("restitution", 0.5);
    REQUIRE(!silt_group_is_animated(fx.group, "params.restitution"));
}

// A surface that moves at u sends off what it strikes at (1 + e) u.
SLOW_GPU_TEST(animation, a_collider_that_grows_strikes_at_the_speed_of_its_surface) {
    static const char *const shapes[] = {"circle, radius: 1", "box, size: [2, 2]",
                                         "polygon, points: [[-1, -1], [1, -1], [1, 1], [-1, 1]]"};
    for (size_t s = 0; s < (validating() ? SILT_COUNT(shapes) : 1); s++) {
        load_scene(test_format(WEIGHTLESS "groups: {a: {solver: vfx}}\ncolliders: [{shape: %s, "
                                          "restitution: 0.5, scale: {" KEYS(0, "0", 1, "3") "}}]",
                               shapes[s]));
        add_particles(2, (const float[]){0.6F, 0, 0, 0, -1.6F, 0}, NULL, 0.1F);
        step(8, 1.0 / 10);
        particles p = read_particles();
        NEAR(p.v[0][0], 4.5, 0.05);
        NEAR(p.v[1][1], -4.5, 0.05);
        NEAR(p.x[0][0], 0.6 + 4.5 * (0.8 - 0.5 / 3), 0.03);
    }
}

VALIDATION_TEST(animation, nothing_escapes_a_container_that_shrinks_and_turns) {
    load_scene("dimensions: 2\ngroups: {a: {solver: vfx, radius: 0.003, sources: [{fill: circle, "
               "radius: 0.2, count: 300, speed: 5}]}}\ncolliders: [{shape: polygon, solid: false, "
               "points: [[-1, -1], [1, -1], [1, 1], [-1, 1]], position: [0.5, 0.5], spin: 100, "
               "scale: {keyframes: [{time: 0, value: 0.3}, {time: 0.2, value: [0.05, 0.1]}, {time: "
               "0.4, value: 0.3}], loop: true, ease: smooth}}]");
    step(30, 1.0 / 30);
    particles p = read_particles();
    NEAR(p.count, 300, 0);
    for (uint32_t i = 0; i < p.count; i++) {
        NEAR(hypotf(p.x[i][0] - 0.5F, p.x[i][1] - 0.5F), 0, hypot(0.05, 0.1));
    }
}

VALIDATION_TEST(animation, sleeping_grains_wake_for_gravity_and_for_a_force_that_starts) {
    static const char *const changes[] = {
        "gravity: {" KEYS(0, "[0, -9.81]", 1.51, "[0, 9.81]") ", ease: step}",
        "forces: [{type: attractor, position: [0.1, 1e6], strength: 19.62, start: 1.51}]"};
    for (size_t k = 0; k < SILT_COUNT(changes); k++) {
        load_scene(test_format("dimensions: 2\ndomain: {max: [0.2, 1]}\ngroups: {a: {solver: pbd, "
                               "sources: [{fill: box, max: [0.2, 0.06]}]}}\n%s",
                               changes[k]));
        step(15, 0.1);
        NEAR(stats().max_speed, 0, 0.01);
        step(2, 0.1);
        NEAR(stats().momentum[1] / stats().mass, 9.81 * 0.19, 0.06);
    }
}

// A box that is shaken gains far more than a fall through it could give.
VALIDATION_TEST(animation, shaking_by_gravity_is_not_taken_for_a_blow_up) {
    load_scene("dimensions: 2\ndomain: {max: [0.3, 0.3]}\ngravity: {keyframes: [{time: 0, value: "
               "[0, 0]}, {time: 0.2, value: [900, 0]}, {time: 0.23, value: [-900, 0]}, {time: "
               "0.26, value: [0, 900]}], ease: step, loop: true}\ngroups: {a: {solver: elastic, "
               "params: {restitution: 0.99}, sources: [{fill: box, count: 20}]}}");
    step(20, 1.0 / 20);
    NEAR(stats().count, 20, 0);
    REQUIRE(stats().max_speed > 10);
}

TEST(animation, a_preroll_ends_at_frame_0_and_keyframes_count_from_there) {
    load_scene(SPACE "preroll: 0.51\nfps: 24\ngravity: {" KEYS(
        -0.2, "[0, 0]", 0, "[0, -10]") "}\ngroups: {a: {solver: vfx, sources: [{emit: point, rate: "
                                       "100}, {emit: point, "
                                       "bursts: [{time: 0, count: 7}]}]}}");
    NEAR(silt_world_time(fx.world), 0, 0);
    NEAR(silt_world_frame(fx.world), 0, 0);
    NEAR(stats().count, 51, 0);
    NEAR(read_particles().v[0][1], -1, 1e-5);
    step(1, 0.1);
    NEAR(stats().count, 68, 0);
    REFUSED(silt_world_set_preroll(fx.world, 1, &fx.error), SILT_ERROR_INPUT, "new, empty");
}

SLOW_TEST(animation, all_of_it_goes_on_from_a_checkpoint_to_the_bit) {
    const char *yaml = read_whole_file("tests/fuzz/seeds/animated.yaml", NULL);
    load_scene(yaml);
    saved_world kept[4];
    for (size_t k = 0; k < SILT_COUNT(kept); k++) {
        kept[k] = save_world();
        step(3, 1.0 / 30);
    }
    saved_world end = save_world();
    NEAR(silt_group_get_style(fx.group)->opacity, 0.2, 1e-6);
    silt_scene *scene = read_text(yaml);
    silt_world_destroy(fx.world);
    OK(fx.world = silt_scene_create_world_to_restore(scene, test_device(), &fx.error));
    silt_scene_destroy(scene);
    for (size_t k = 0; k < SILT_COUNT(kept); k++) {
        restore(kept[k]);
        NEAR(silt_group_get_style(silt_world_group(fx.world, 0))->opacity, 1 - 0.2 * (double)k,
             1e-6);
        step(12 - 3 * (int)k, 1.0 / 30);
        CHECK(same_state(save_world(), end), "from %zu", k);
    }
}

TEST(animation, a_world_repeats_only_if_its_keyframes_do) {
    static const char *const cases[][2] = {
        {"strength: {" KEYS(0, "1", 0.5, "2") ", loop: true}", NULL},
        {"strength: {" KEYS(0, "1", 0.3, "2") ", loop: true}", "`strength` do not repeat"},
        {"strength: {" KEYS(0, "1", 0.5, "2") "}", "`strength` do not repeat"},
        {"stop: 3", "starts or stops"}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        load_scene(test_format(SPACE
                               "period: 1\ngroups: {a: {solver: vfx}}\nforces: [{type: drag, %s}]",
                               cases[i][0]));
        if (cases[i][1]) {
            REFUSED(silt_world_repeats_from(fx.world, &(double){0}, &fx.error),
                    SILT_ERROR_UNSUPPORTED, cases[i][1]);
        } else {
            OK(silt_world_repeats_from(fx.world, &(double){0}, &fx.error));
        }
    }
}

TEST(animation, a_view_eases_and_loops) {
    silt_scene *scene = read_text(read_whole_file("tests/fuzz/seeds/animated.yaml", NULL));
    OK(scene);
    NEAR(silt_scene_view_at(scene, 2.25)->span, 1.25, 1e-6);
    NEAR(silt_scene_view_at(scene, 0.5)->background[0], (16.0 / 255 + 1) / 2, 1e-6);
    NEAR(silt_scene_view_at(scene, 7)->background[1], 0.5, 0);
    silt_scene_destroy(scene);
}

TEST(animation, a_restart_keeps_keyframes_until_their_parameter_is_set) {
    silt_scene *scene = read_text(
        WEIGHTLESS "groups: {a: {solver: vfx, params: {friction: {" KEYS(0, "0.2", 1, "1") "}}}}");
    OK(fx.world = silt_scene_create_world(scene, test_device(), &fx.error));
    for (int tuned = 0; tuned < 2; tuned++) {
        fx.group = silt_world_group(fx.world, 0);
        step(1, 0.5);
        if (tuned) {
            set_param("friction", 0.2);
        }
        silt_world *next = silt_scene_restart_world(scene, fx.world, test_device(), &fx.error);
        silt_world_destroy(fx.world);
        OK(fx.world = next);
        REQUIRE(silt_group_is_animated(silt_world_group(next, 0), "params.friction") == !tuned);
        OK(silt_scene_save(scene, NULL, scratch_path("out.yaml"), &fx.error));
        REQUIRE((strstr(read_whole_file(scratch_path("out.yaml"), NULL), "keyframes") == NULL) ==
                tuned);
    }
    silt_scene_destroy(scene);
}

TEST(animation, bad_keyframes_are_refused_with_their_line) {
    static const char *const cases[][2] = {
        {"forces: [{type: drag, strength: {" KEYS(1, "1", 1, "2") "}}]", "later than the one"},
        {"forces: [{type: drag, strength: {" KEYS(0, "1", 1, "-2") "}}]", "at least 0"},
        {"forces: [{type: drag, strength: {keyframes: []}}]", "a list of {time, value}"},
        {"forces: [{type: drag, strength: {keyframes: [{time: 0}]}}]", "needs a `value`"},
        {"forces: [{type: drag, strength: {" KEYS(0, "1", 1, "2") ", ease: up}}]",
         "linear, smooth"},
        {"forces: [{type: drag, start: {" KEYS(0, "1", 1, "2") "}}]", "cannot be animated"},
        {"forces: [{type: drag, start: 2, stop: 1}]", "at least 2"},
        {"fps: {" KEYS(0, "1", 1, "2") "}", "cannot be animated"},
        {"preroll: -1", "from 0"},
        {"gravity: {" KEYS(0, "[0, 0, 0]", 1, "2") "}", "a list of 3"},
        {"colliders: [{shape: box, size: {" KEYS(0, "1", 1, "2") "}}]", "cannot be animated"},
        {"colliders: [{shape: box, mass: 1, scale: {" KEYS(0, "1", 1, "2") "}}]", "with a mass"},
        {"colliders: [{shape: box, scale: {" KEYS(0, "1", 1, "-2") "}}]", "negative"},
        {"colliders: [{shape: box, ease: step}]", "needs `keyframes`"},
        {"colliders: [{shape: box, velocity: [1, 0, 0], position: {keyframes: [{time: 0, value: "
         "[0, 0, 0]}]}}]",
         "either"}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(test_format("groups: {a: {solver: vfx}}\n\n%s", cases[i][0])),
                SILT_ERROR_INPUT, cases[i][1]);
        CONTAINS(fx.error.message, ":3: ");
    }
    REFUSED(read_text(
                "groups: {a: {solver: vfx,\n params: {on_hit: {" KEYS(0, "die", 1, "stick") "}}}}"),
            SILT_ERROR_INPUT, "s.yaml:2: groups.a.params.on_hit: this cannot be animated");
    load_scene("groups: {a: {solver: vfx}}");
    silt_animation none = silt_animation_defaults();
    REFUSED(silt_world_animate(fx.world, "gravity", &none, &fx.error), SILT_ERROR_INPUT,
            "at least one");
    REFUSED(silt_group_animate(fx.group, "style.draw", &none, &fx.error), SILT_ERROR_INPUT,
            "style.opacity");
}
