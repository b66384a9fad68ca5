// Sleeping grains of the pbd solver, beside the same grains kept awake.
#include "grains.h"

#include "tests/support/spy.h"

// A bed five grains deep, on a measured shelf whose top is at y = 2.
typedef struct bed {
    const char *name;
    const char *colliders, *sources, *groups; // beyond the bed's own
    void (*disturb)(void);                    // once it sleeps
    const char *gravity;                      // from then on
} bed;

static const double bedtime = 1.5, diameter = 0.017;

static void lay(const bed *laid, bool disturbed, bool sleep) {
    load_scene(test_format(
        "dimensions: 2\ndomain: {max: [0.4, 30], walls: [periodic, closed]}\ngravity: %s\n"
        "colliders: [{shape: box, position: [0.2, 1.95], size: [1, 0.1], measure: true}, %s]\n"
        "groups: {a: {solver: pbd, radius: [0.007, 0.01], params: {sleep: %s, substeps: 24}, "
        "sources: [{fill: box, min: [0, 2.02], max: [0.4, 2.12], count: 80}, %s]}, %s}",
        disturbed && laid->gravity ? laid->gravity : "[0, -9.81]",
        laid->colliders ? laid->colliders : "", sleep ? "true" : "false",
        laid->sources ? laid->sources : "", laid->groups ? laid->groups : ""));
}

static double share_at_rest(void) {
    double share = 0;
    OK(silt_group_figure(fx.group, &(silt_figure){"", "rest", SILT_MEAN}, &share, &fx.error));
    return share;
}

static silt_collider *shelf(void) {
    return silt_world_collider(fx.world, 0);
}

static double load_on_shelf(void) { // kg
    return -60 * silt_collider_get_state(shelf())->impulse[1] / 9.81;
}

// Between the bed's own grains, which come first and are never lost.
static double rms_distance(particles a, particles b) {
    double sum = 0;
    for (int i = 0; i < 80; i++) {
        sum += pow(remainder(a.x[i][0] - b.x[i][0], 0.4), 2) + pow(a.x[i][1] - b.x[i][1], 2);
    }
    return sqrt(sum / 80) / diameter;
}

// From the same sleeping state, it must move as it does with every grain awake.
static void check_waking(const bed *laid) {
    lay(laid, false, true);
    run_for(bedtime);
    CHECK(share_at_rest() > 0.95, "%s: only %g rest", laid->name, share_at_rest());
    particles before = read_particles();
    saved_world state = save_world();
    particles after[2];
    for (int sleep = 0; sleep < 2; sleep++) {
        lay(laid, true, sleep);
        restore_world(state);
        if (laid->disturb) {
            laid->disturb();
        }
        run_for(0.1);
        after[sleep] = read_particles();
    }
    double moved = rms_distance(before, after[0]);
    double apart = rms_distance(after[0], after[1]);
    report("%s: grains move %.4f diameters, and sleep changes that by %.4f", laid->name, moved,
           apart);
    CHECK(moved > 0.02 && apart < 0.2 * moved, "%s: they move %g diameters, and differ by %g",
          laid->name, moved, apart);
}

static void check_each(const bed *beds, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (has_turn(k)) {
            check_waking(&beds[k]);
        }
    }
}

#define PROPS "{fill: box, min: [0.1, 2], max: [0.3, 2.02], particle_radius: 0.01"

#define SHOT                                                                                       \
    "{emit: point, position: [0.2, 2.12], velocity: [0, -3], particle_radius: 0.02, bursts: "      \
    "[{time: 1.502, count: 1}]}"

// Each of these comes within a frame, and unannounced.
BACKEND_TEST(physics, sleeping_grains_wake_when_struck_or_let_down) {
    static const bed beds[] = {
        {"a grain", .sources = SHOT},
        {"deaths below", .sources = PROPS ", lifetime: 1.505}"},
        {"a collider",
         .colliders = "{shape: circle, radius: 0.03, keyframes: [{time: 1.505, position: [0.2, "
                      "1.96]}, {time: 1.6, position: [0.2, 2]}]}"},
        {"a slow collider",
         .colliders = "{shape: box, size: [0.2, 0.02], keyframes: [{time: 1.505, position: "
                      "[0.2, 1.9899]}, {time: 1.6, position: [0.2, 1.9912]}]}"},
        {"a sinking collider", .colliders =
                                   "{shape: box, size: [0.2, 0.04], keyframes: [{time: 1.505, "
                                   "position: [0.2, 2]}, {time: 1.6, position: [0.2, 1.98]}]}"},
        {"a body", .colliders = "{shape: circle, radius: 0.02, position: [0.2, 2.3], mass: 3}, "
                                "{shape: box, size: [0.1, 0.02], friction: 0, keyframes: [{time: "
                                "1.3, position: [0.2, 2.27]}, "
                                "{time: 1.32, position: [0.5, 2.27]}]}"},
        {"another group",
         .groups = "b: {solver: vfx, radius: 0.02, touches: a, sources: [" SHOT "]}"},
    };
    check_each(beds, SILT_COUNT(beds));
}

// The bed would otherwise be taking one step a frame.
BACKEND_TEST(physics, sleeping_grains_fall_within_the_frame_in_which_their_support_dies) {
    lay(&(bed){.sources = PROPS ", lifetime: 3.001}"}, false, true);
    run_for(3);
    NEAR(stats().max_speed, 0, 0.001);
    step(1, 1.0 / 60);
    NEAR(stats().max_speed, 9.81 / 60, 0.05);
}

static void remove_shelf(void) {
    silt_collider_remove(shelf());
}

static void add_collider(void) {
    silt_collider_desc ball = silt_collider_defaults();
    ball.radius = 0.02F;
    ball.motion.position[0] = 0.2F;
    ball.motion.position[1] = 1.985F;
    OK(silt_collider_add(fx.world, &ball, &fx.error));
}

static void drag_shelf(void) {
    OK(silt_collider_move(shelf(), (float[]){0.2F, 1.94F, 0}, (float[3]){0}, &fx.error));
}

static void blow(void) {
    silt_force_desc wind = silt_force_defaults();
    wind.kind = SILT_FORCE_WIND;
    wind.strength = 2;
    wind.vector[0] = 3;
    OK(silt_force_add(fx.world, &wind, &fx.error));
}

static void lose_friction(void) {
    set_param("friction", 0);
}

static void remove_props(void) {
    OK(silt_group_remove(fx.group, (uint32_t[]){82, 83, 84, 85, 86, 87}, 6, &fx.error));
}

static void write_field(const char *name, const void *values) {
    OK(silt_group_set_values(fx.group, stats().count, &(silt_values){name, values}, 1, &fx.error));
}

static void kick(void) {
    float v[80][3] = {[5] = {1, 1}};
    write_field("velocity", v);
}

static void lift_props(void) {
    float x[90][3];
    memcpy(x, read_particles().x, sizeof x);
    for (int i = 80; i < 90; i++) {
        x[i][1] += 1;
    }
    write_field("position", x);
}

BACKEND_TEST(physics, sleeping_grains_wake_for_what_a_program_changes) {
    static const bed beds[] = {
        {"no shelf", .disturb = remove_shelf},
        {"a new collider", .disturb = add_collider},
        {"a dragged shelf", .disturb = drag_shelf},
        {"a parameter", .disturb = lose_friction},
        {"a wind", .disturb = blow},
        {"gravity", .gravity = "[6, -8]"},
        {"a velocity", .disturb = kick},
        {"removals", .sources = PROPS "}", .disturb = remove_props},
        {"positions", .sources = PROPS "}", .disturb = lift_props},
    };
    check_each(beds, SILT_COUNT(beds));
}

// Alone, the whole bed skips steps. Under a body, each grain does so by itself.
BACKEND_TEST(physics, sleeping_grains_pass_on_their_weight_and_what_lies_on_them) {
    static const bed beds[] = {
        {.name = "alone"},
        {"under a body",
         .colliders = "{shape: box, size: [0.15, 0.03], position: [0.2, 2.14], mass: 10}"},
    };
    for (size_t k = 0; k < SILT_COUNT(beds); k++) {
        lay(&beds[k], false, true);
        run_for(bedtime);
        for (int frame = 0; frame < 30; frame++) {
            step(1, 1.0 / 60);
            NEAR(share_at_rest(), 1, 0.05);
            NEAR(load_on_shelf() / (stats().mass + 10.0 * (double)k), 1, 0.01);
        }
        report("%s: %.4f of the weight", beds[k].name,
               load_on_shelf() / (stats().mass + 10.0 * (double)k));
    }
}

BACKEND_TEST(physics, sleeping_grains_go_on_exactly_from_a_checkpoint) {
    const bed laid = {.sources = "{emit: point, position: [0.2, 2.2], bursts: [{time: 1.2, "
                                 "count: 1}]}"};
    saved_world states[4];
    lay(&laid, false, true);
    for (int k = 0; k < 4; k++) {
        run_for(k == 0 ? 0.5 : 0.45); // to dozing off, asleep, and just struck
        states[k] = save_world();
    }
    for (int k = 0; k < 3; k++) {
        lay(&laid, false, true);
        restore_world(states[k]);
        run_for(0.45);
        REQUIRE(same_state(save_world(), states[k + 1]));
    }
}

static int dispatches;

static void GLAD_API_PTR count_dispatch(GLuint x, GLuint y, GLuint z) {
    dispatches++;
    GL(DISPATCHCOMPUTE, DispatchCompute)(x, y, z);
}

TEST(physics, a_settled_bed_takes_under_a_fifth_of_the_passes) {
    static const spy spies[] = {SPY(DispatchCompute, count_dispatch)};
    borrow(spies, SILT_COUNT(spies));
    int counts[2];
    for (int sleep = 0; sleep < 2; sleep++) {
        lay(&(bed){0}, false, sleep);
        run_for(bedtime);
        dispatches = 0;
        run_for(0.1);
        counts[sleep] = dispatches;
    }
    report("%d passes awake, and %d asleep", counts[0], counts[1]);
    REQUIRE(counts[1] > 0 && 5 * counts[1] < counts[0]);
    give_back();
}
