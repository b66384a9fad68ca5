// Going back and forth among a world's frames.
#include "tests/support/harness.h"

enum { FRAMES = 40 };

static silt_timeline *timeline;
static particles seen[FRAMES + 1];

// With room for about so many.
static void begin(double checkpoints) {
    load_scene(
        "dimensions: 2\ngroups: {a: {solver: vfx, radius: 0.02, params: {collide: true}, sources: "
        "[{fill: box, count: 90}, {emit: point, position: [0.5, 0.8], rate: 20, speed: 1, "
        "lifetime: 0.3}]}}");
    size_t size = 0;
    silt_free(silt_world_save(fx.world, &size, &fx.error));
    silt_timeline_destroy(timeline);
    timeline =
        silt_timeline_create(fx.world, 1.0 / 60, (size_t)(checkpoints * (double)size), &fx.error);
    OK(timeline);
}

static void play_to(uint32_t last) {
    seen[silt_world_frame(fx.world)] = read_particles();
    while (silt_world_frame(fx.world) < last) {
        OK(silt_timeline_step(timeline, &fx.error));
        seen[silt_world_frame(fx.world)] = read_particles();
        const silt_timeline_info *info = silt_timeline_get_info(timeline);
        REQUIRE(info->bytes <= info->budget);
    }
}

static bool is_as(particles then) {
    particles now = read_particles();
    return now.count == then.count && !memcmp(now.id, then.id, now.count * sizeof *now.id) &&
           !memcmp((const void *)now.x, (const void *)then.x, now.count * sizeof *now.x) &&
           !memcmp((const void *)now.v, (const void *)then.v, now.count * sizeof *now.v);
}

// Wherever it ends, the world is as it was there.
static uint32_t seek(uint32_t frame) {
    uint32_t promised = silt_timeline_nearest(timeline, frame);
    OK(silt_timeline_seek(timeline, frame, UINT32_MAX, &fx.error));
    REQUIRE(silt_world_frame(fx.world) == promised);
    CHECK(is_as(seen[promised]), "frame %u is not as it was", promised);
    return promised;
}

SLOW_TEST(timeline, every_frame_comes_back_to_the_bit_within_any_budget) {
    static const double budgets[] = {4, 1.5, 1000};
    for (size_t i = 0; i < (validating() ? SILT_COUNT(budgets) : 1); i++) {
        begin(budgets[i]);
        play_to(FRAMES);
        static const uint32_t frames[] = {39, 0, 17, 16, 31, 2, FRAMES};
        for (size_t k = 0; k < SILT_COUNT(frames); k++) {
            REQUIRE(seek(frames[k]) == frames[k]);
        }
        REQUIRE(silt_timeline_get_info(timeline)->reached == FRAMES);
    }
    begin(1.5);
    OK(silt_timeline_seek(timeline, FRAMES, 3, &fx.error));
    REQUIRE(silt_world_frame(fx.world) == 3 && seek(FRAMES) == FRAMES);

    begin(0.5);
    play_to(5);
    REQUIRE(silt_timeline_get_info(timeline)->first == 5 && seek(0) == 5);
    silt_timeline_destroy(timeline);
}

TEST(timeline, an_edit_forgets_what_followed_it_and_keeps_what_came_before) {
    begin(6);
    play_to(FRAMES);
    particles unedited = seen[FRAMES];
    seek(15);
    set_param("restitution", 0.9);
    silt_timeline_edit(timeline);
    REQUIRE(silt_timeline_get_info(timeline)->reached == 15);
    REQUIRE(seek(14) <= 14 && seek(0) == 0 && seek(15) == 15);
    play_to(20);

    // A force that is dragged is an edit in each frame.
    silt_force_desc wind = silt_force_defaults();
    silt_force *force = silt_force_add(fx.world, &wind, &fx.error);
    for (uint32_t frame = 21; frame <= 25; frame++) {
        wind.vector[0] = (float)frame;
        OK(silt_force_set(force, &wind, &fx.error));
        silt_timeline_edit(timeline);
        play_to(frame);
    }
    silt_force_remove(force);
    silt_timeline_edit(timeline);
    play_to(FRAMES);
    REQUIRE(!is_as(unedited));
    for (uint32_t frame = 0; frame <= FRAMES; frame += 4) {
        REQUIRE(seek(frame) == frame || frame < 26);
    }

    // Playing on from before the edits is a run that had the new parameter from there.
    seek(0);
    play_to(10);
    REQUIRE(silt_timeline_get_info(timeline)->reached == 10 && seek(3) == 3);
    begin(0);
    set_param("restitution", 0.9);
    step(10, 1.0 / 60);
    REQUIRE(is_as(seen[10]));
    silt_timeline_destroy(timeline);
}

TEST(timeline, a_world_that_has_failed_goes_back) {
    begin(100);
    play_to(6);
    silt_force_desc blast = silt_force_defaults();
    blast.kind = SILT_FORCE_ATTRACTOR;
    blast.strength = 1e30F;
    silt_force *force = silt_force_add(fx.world, &blast, &fx.error);
    silt_timeline_edit(timeline);
    REQUIRE(force && !(silt_timeline_step(timeline, NULL) && silt_timeline_step(timeline, NULL)));
    silt_force_remove(force);
    silt_timeline_edit(timeline);
    seek(5);
    OK(silt_timeline_seek(timeline, 0, 0, &fx.error) && silt_timeline_step(timeline, &fx.error));
    REQUIRE(is_as(seen[1]));
    silt_timeline_destroy(timeline);
}
