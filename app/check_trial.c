#include "check_trial.h"

#include "base/error.h"
#include "base/random.h"
#include "base/vector.h"

static const double frame_time = 1.0 / 120;
static const float radius = CHECKED_RADIUS;

void free_snapshots(snapshots *run) {
    silt_snapshot_destroy(run->early);
    silt_snapshot_destroy(run->last);
    *run = (snapshots){0};
}

// A block near the floor, off its lattice a little and moving every which way.
static bool add_block(solver_check *check, silt_group *group) {
    enum { COUNT = 216 };
    int side = check->dimensions == 2 ? 12 : 6;
    float x[COUNT][3];
    float v[COUNT][3];
    float radii[COUNT];
    uint64_t random = 1;
    for (int i = 0; i < COUNT; i++) {
        const int site[3] = {i % side, check->dimensions == 2 ? i / side : i / side % side,
                             i / side / side};
        for (int axis = 0; axis < 3; axis++) {
            float noise = (float)random_between(&random, -1, 1);
            x[i][axis] = radius * (1.1F + 2.05F * (float)site[axis] + 0.02F * noise);
            v[i][axis] = 0.5F * noise;
        }
        radii[i] = radius;
    }
    const silt_values values[] = {{"position", x}, {"velocity", v}, {"radius", radii}};
    return silt_group_add(group, COUNT, values, SILT_COUNT(values), &check->error);
}

// An octahedron with an image on it, or in 2D a square.
static silt_mesh *make_mesh(solver_check *check) {
    static const float square[4][2] = {{0.1F, 0.3F}, {0.3F, 0.1F}, {0.5F, 0.3F}, {0.3F, 0.5F}};
    static const float corners[6][3] = {{0.1F, 0.3F, 0.3F}, {0.5F, 0.3F, 0.3F}, {0.3F, 0.1F, 0.3F},
                                        {0.3F, 0.5F, 0.3F}, {0.3F, 0.3F, 0.1F}, {0.3F, 0.3F, 0.5F}};
    static const float uvs[6][2] = {{0, 0.5F}, {1, 0.5F},    {0.5F, 0},
                                    {0.5F, 1}, {0.4F, 0.4F}, {0.6F, 0.6F}};
    static const uint32_t faces[8][3] = {{1, 3, 5}, {3, 0, 5}, {0, 2, 5}, {2, 1, 5},
                                         {3, 1, 4}, {0, 3, 4}, {2, 0, 4}, {1, 2, 4}};
    silt_mesh_desc desc = {sizeof desc, 6, *corners, 8, .indices = *faces, .uvs = *uvs};
    return check->dimensions == 2 ? silt_mesh_create_polygon(*square, 4, &check->error)
                                  : silt_mesh_create(&desc, &check->error);
}

static bool generate(solver_check *check, silt_group *group, const silt_generator *generator) {
    bool takes_mesh = generator->flags & SILT_GENERATOR_TAKES_MESH;
    silt_mesh *mesh = takes_mesh ? make_mesh(check) : NULL;
    if (!takes_mesh) { // if it has such a key
        silt_group_set_param(group, "position", (const double[3]){0.5, 0.5, 0.5}, NULL);
    }
    bool made = (mesh || !takes_mesh) &&
                silt_group_generate_with(group, generator->name, mesh, radius, 1, &check->error);
    silt_mesh_destroy(mesh);
    return made;
}

// A layer that is just about to hit the group: from above, or from below if there is no room.
static bool add_peer(solver_check *check, silt_world *world, silt_group *group,
                     const trial *tried) {
    enum { SIDE = 4, COUNT = SIDE * SIDE };
    const silt_stats *stats = silt_group_stats(group, &check->error);
    silt_snapshot *own = stats ? silt_snapshot_create(group, &check->error) : NULL;
    if (!own) {
        return false;
    }
    float up = stats->max_position[1] + 4 * radius < 1 ? 1 : -1;
    const float(*at)[3] = silt_snapshot_field(own, "position");
    const float *aim = (const float[3]){0.5F, 0.5F, 0.5F};
    for (uint32_t i = 0; i < silt_snapshot_count(own); i++) {
        aim = i == 0 || up * at[i][1] > up * aim[1] ? at[i] : aim;
    }
    float x[COUNT][3];
    float v[COUNT][3] = {0};
    bool follows = silt_solver_follows(check->solver);
    float radii[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int site[3] = {i % SIDE, 0, i / SIDE};
        for (int axis = 0; axis < 3; axis += 2) {
            float first = fminf(fmaxf(aim[axis] - 2.4F * radius, 1.1F * radius), 1 - 8 * radius);
            x[i][axis] = first + 2.05F * radius * (float)site[axis];
        }
        x[i][1] = aim[1] + up * ((float)stats->max_radius + radius);
        v[i][1] = (follows ? -3 : -0.5F) * up; // a follower is shown a splash
        radii[i] = radius;
    }
    silt_snapshot_destroy(own);
    const silt_values values[] = {{"position", x}, {"velocity", v}, {"radius", radii}};
    silt_group *peer = silt_group_create(world, "peer", tried->peer, &check->error);
    return peer &&
           silt_group_add(peer, check->dimensions == 2 ? SIDE : COUNT, values, SILT_COUNT(values),
                          &check->error) &&
           (follows ? silt_group_follow(group, peer, &check->error)
                    : silt_group_set_touch_as(group, peer, &tried->touch, &check->error));
}

// Kernels are compiled for what their scene has, so one scene has nothing and the other everything.
static bool add_scenery(solver_check *check, silt_world *world) {
    silt_collider_desc ball = silt_collider_defaults();
    ball.radius = 0.05F;
    ball.motion = (silt_motion){.position = {0.6F, 0.06F, 0.1F}};
    ball.measured = true;
    silt_collider_desc mesh = ball; // as a stretched sphere is
    mesh.scale[1] = 2;
    mesh.motion.position[1] = 0.8F;
    silt_force_desc drag = silt_force_defaults();
    return silt_collider_add(world, &ball, &check->error) &&
           silt_collider_add(world, &mesh, &check->error) &&
           silt_force_add(world, &drag, &check->error);
}

static bool state_is_finite(solver_check *check, const silt_snapshot *state, int frame) {
    const uint32_t *ids = silt_snapshot_field(state, "id");
    const silt_field *field = NULL;
    for (size_t f = 0; (field = silt_solver_field(check->solver, f)); f++) {
        const float *values =
            field->type <= SILT_VECTOR ? silt_snapshot_field(state, field->name) : NULL;
        size_t words = field->type == SILT_VECTOR ? 3 : 1;
        for (size_t i = 0; values && i < words * silt_snapshot_count(state); i++) {
            if (!isfinite(values[i])) {
                return silt_fail(&check->error, SILT_ERROR_UNSTABLE,
                                 "in frame %d, the %s of particle %u is %g", frame, field->name,
                                 ids[i / words], values[i]);
            }
        }
    }
    return true;
}

static bool surface_is_finite(solver_check *check, silt_group *group) {
    silt_surface *surface = silt_surface_create(group, &check->error);
    bool finite = surface && (surface->vertex_count == 0 ||
                              all_finite(*surface->positions, 3 * (int)surface->vertex_count) ||
                              silt_fail(&check->error, SILT_ERROR_UNSTABLE,
                                        "its drawn elements are not finite"));
    silt_free(surface);
    return finite;
}

bool run_trial(solver_check *check, const trial *tried, bool with_scenery, snapshots *run) {
    silt_world_desc desc = silt_world_defaults();
    desc.dimensions = check->dimensions;
    // What a generator makes round the origin would be crushed into the corner, and burst.
    for (int axis = 0; tried->generator && tried->peer && axis < 3; axis++) {
        desc.min[axis] = -1;
    }
    silt_world *world = silt_world_create(check->device, &desc, &check->error);
    silt_group *group = world && (!with_scenery || add_scenery(check, world))
                            ? silt_group_create(world, "check", check->solver, &check->error)
                            : NULL;
    bool ok =
        group && silt_group_compile(group, &check->error) &&
        (tried->generator ? generate(check, group, tried->generator) : add_block(check, group)) &&
        (!tried->peer || add_peer(check, world, group, tried));
    for (int frame = 1; ok && frame <= FRAMES; frame++) {
        silt_snapshot *state = silt_world_step(world, frame_time, &check->error)
                                   ? silt_snapshot_create(group, &check->error)
                                   : NULL;
        ok = state && state_is_finite(check, state, frame);
        if (frame == COMPARED_FRAME || frame == FRAMES) {
            *(frame == FRAMES ? &run->last : &run->early) = state;
        } else {
            silt_snapshot_destroy(state);
        }
    }
    ok = ok && surface_is_finite(check, group);
    silt_world_destroy(world);
    return ok;
}
