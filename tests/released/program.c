// Uses the libraries as a program built for 0.1.0 does, and checks what they give it.
// Usage: program compute|fragment PLUGIN.so
#include <silt/io.h>

#include <math.h>
#include <stdlib.h>

SILT_GLSL(source, "program.glsl");

static silt_error error;
static silt_registry *registry;
static silt_device *device;

static void expect(bool truth, int line) {
    if (!truth) {
        fprintf(stderr, "program.c:%d fails. The last error: %s\n", line, error.message);
        exit(1);
    }
}

#define EXPECT(truth) expect(truth, __LINE__)
#define EXPECT_NEAR(value, expected) EXPECT(fabs((value) - (double)(expected)) < 1e-4)

// A new member may not go in the padding after the last one, which holds anything.
#define SPOIL_PADDING(desc, last)                                                                  \
    spoil((char *)&(desc).last + sizeof(desc).last, (char *)&(desc) + sizeof(desc))

static void spoil(char *from, const char *to) {
    memset(from, 0xff, (size_t)(to - from));
}

static silt_world *new_world(void) {
    silt_world_desc desc = silt_world_defaults();
    desc.gravity[1] = -10;
    silt_world *world = silt_world_create(device, &desc, &error);
    EXPECT(world);
    return world;
}

static silt_group *new_group(silt_world *world, const char *name, const silt_solver *solver) {
    silt_group *group = solver ? silt_group_create(world, name, solver, &error) : NULL;
    EXPECT(group);
    return group;
}

// Three balls in a row fall at 8 m/s^2 towards a slab, and the last is removed.
static void try_plugin(const char *path) {
    silt_world *world = new_world();
    silt_group *group = new_group(world, "row", silt_registry_load(registry, path, &error));
    silt_collider_desc slab = silt_collider_defaults();
    slab.shape = SILT_SHAPE_BOX;
    slab.motion = (silt_motion){.position = {0.5F, -0.25F, 0.5F}};
    SPOIL_PADDING(slab, measured);
    EXPECT(silt_collider_add(world, &slab, &error));
    EXPECT(silt_group_set_param(group, "lift", (const double[]){0, 2, 0}, &error) &&
           silt_group_set_param(group, "doomed", &(double){2}, &error) &&
           silt_group_set_param(group, "balls", &(double){3}, &error));
    EXPECT(silt_group_generate(group, 0.05F, 1, &error) && silt_world_step(world, 0.1, &error));

    silt_snapshot *balls = silt_snapshot_create(group, &error);
    EXPECT(balls && silt_snapshot_count(balls) == 2);
    const float *position = silt_snapshot_field(balls, "position");
    const float *room = silt_snapshot_field(balls, "room");
    EXPECT_NEAR(position[1], 0.46);
    EXPECT_NEAR(room[0], 0.375);
    EXPECT_NEAR(room[1], 0.21);
    EXPECT_NEAR(room[2], 0.54);
    EXPECT(*(const int32_t *)silt_snapshot_field(balls, "touching") == 1111);
    EXPECT(*(const uint32_t *)silt_snapshot_field(balls, "paint") == 0x0100ff00);
    silt_snapshot_destroy(balls);
    const silt_stats *stats = silt_group_stats(group, &error);
    EXPECT(stats && stats->substeps == 3);
    EXPECT_NEAR(stats->momentum[1], 2 * 0.15 * -0.8);
    silt_world_destroy(world);
}

// Returns the `total` that the solver leaves with the second of two particles.
static uint32_t try_own_solver(const silt_solver_desc *desc) {
    silt_world *world = new_world();
    silt_group *group = new_group(world, "own", silt_registry_add(registry, desc, &error));
    const silt_values values[] = {
        {"position", (const float[6]){0.2F, 0.2F, 0.2F, 0.8F, 0.8F, 0.8F}},
        {"radius", (const float[]){0.1F, 0.1F}},
        {"parent", (const int32_t[]){-1, 0}}};
    EXPECT(silt_group_add(group, 2, values, desc->fields.count > 1 ? 3 : 2, &error) &&
           silt_world_step(world, 0.1, &error));
    silt_snapshot *both = silt_snapshot_create(group, &error);
    EXPECT(both);
    uint32_t total = ((const uint32_t *)silt_snapshot_field(both, "total"))[1];
    silt_snapshot_destroy(both);
    silt_world_destroy(world);
    return total;
}

static void try_links_and_compute(void) {
    static const silt_field fields[] = {
        {.name = "total", .type = SILT_UINT},
        {.name = "parent", .type = SILT_INT, .flags = SILT_FIELD_LINK},
        {.name = "blade", .type = SILT_INT, .flags = SILT_FIELD_BLADE}};
    static const silt_kernel chain[] = {{"look_up", &source, "id parent", "total"}};
    static const silt_kernel poll[] = {{"vote", &source, "id workgroup", "tally"},
                                       {"read_votes", &source, "tally", "total"}};
    static const silt_solver_desc linked = {SILT_SOLVER_HEADER, .name = "chain",
                                            .fields = SILT_TABLE(fields),
                                            .kernels = SILT_TABLE(chain)};
    static const silt_solver_desc compute = {
        SILT_SOLVER_HEADER, .name = "poll", .flags = SILT_SOLVER_COMPUTE_ONLY,
        .fields = {fields, 1, sizeof *fields}, .kernels = SILT_TABLE(poll)};
    EXPECT(try_own_solver(&linked) == 100);
    EXPECT(silt_device_get_info(device)->backend != SILT_BACKEND_COMPUTE ||
           try_own_solver(&compute) == 201);
}

static void check_picture(silt_world *world) {
    enum { SIDE = 64 };
    static uint8_t pixels[SIDE * SIDE][4];
    silt_view view = silt_view_defaults();
    view.width = view.height = SIDE;
    view.transparent = true;
    silt_canvas *canvas = silt_canvas_create(device, SIDE, SIDE, &error);
    EXPECT(canvas && silt_canvas_draw(canvas, world, &view, &error) &&
           silt_canvas_take(canvas, &pixels[0][0], &error));
    silt_canvas_destroy(canvas);
    int blue = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        blue += pixels[i][3] == 255 && pixels[i][2] > 2 * pixels[i][0];
    }
    EXPECT(blue > 10 && pixels[0][3] == 0);
}

// Water from a tap, and a tree of 16 nodes in the wind.
static void try_built_in_solvers(void) {
    silt_world *world = new_world();
    silt_group *water = new_group(world, "water", silt_registry_find(registry, "sph", &error));
    silt_group *tree = new_group(world, "tree", silt_registry_find(registry, "verlet", &error));
    silt_emitter_desc tap = silt_emitter_defaults();
    tap.shape = SILT_EMIT_SPHERE;
    tap.motion = (silt_motion){.position = {0.5F, 0.5F, 0.5F}};
    tap.radius = 0.3F;
    tap.rate = 2000;
    tap.particle_radius[0] = tap.particle_radius[1] = 0.04F;
    SPOIL_PADDING(tap, local);
    silt_force_desc wind = silt_force_defaults();
    wind.vector[0] = 5;
    SPOIL_PADDING(wind, gusts);
    silt_style style = silt_style_defaults();
    style.color[0] = style.color[1] = 0;
    style.color[2] = 1;
    SPOIL_PADDING(style, opacity_over_life);
    EXPECT(silt_emitter_add(water, &tap, &error) && silt_force_add(world, &wind, &error) &&
           silt_group_set_style(water, &style, &error));
    EXPECT(silt_group_set_param(tree, "depth", &(double){4}, &error) &&
           silt_group_set_param(tree, "height", &(double){0.5}, &error) &&
           silt_group_set_param(tree, "position", (const double[]){0.5, 0, 0.5}, &error) &&
           silt_group_generate(tree, 0.01F, 1, &error) && silt_world_step(world, 0.02, &error));
    const silt_stats *drops = silt_group_stats(water, &error);
    const silt_stats *nodes = silt_group_stats(tree, &error);
    EXPECT(drops && drops->count == 40 && drops->momentum[0] > 0 && nodes && nodes->count == 16);
    check_picture(world);
    silt_world_destroy(world);
}

static void try_files(void) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = "scene.yaml";
    silt_scene *scene = silt_scene_load(&desc, registry, &error);
    EXPECT(scene && silt_scene_get_info(scene)->fps == 200 &&
           silt_scene_get_info(scene)->view->width == 64);
    silt_world *world = silt_scene_create_world(scene, device, &error);
    EXPECT(world && silt_checkpoint_read(world, "frame_5.silt", NULL, NULL, &error));
    EXPECT(silt_world_frame(world) == 5 && silt_export(world, "opened.csv", &error));
    silt_world_destroy(world);
    silt_scene_destroy(scene);
}

int main(int count, char **arguments) {
    EXPECT(count == 3);
    silt_device_desc desc = silt_device_defaults();
    desc.backend =
        strcmp(arguments[1], "compute") == 0 ? SILT_BACKEND_COMPUTE : SILT_BACKEND_FRAGMENT;
    registry = silt_registry_create(NULL, 0, &error);
    device = silt_device_create(&desc, &error);
    EXPECT(registry && device);
    try_plugin(arguments[2]);
    try_links_and_compute();
    try_built_in_solvers();
    try_files();
    silt_device_destroy(device);
    silt_registry_destroy(registry);
    return 0;
}
