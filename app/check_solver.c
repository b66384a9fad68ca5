// `silt check`: a conformance run of a solver, on every kind of OpenGL that this machine has.
#include "base/random.h"
#include "base/vector.h"
#include "commands.h"
#include "setup.h"

enum { FRAMES = 6, COMPARED_FRAME = 2 };

static const double frame_time = 1.0 / 120;
static const float radius = 0.02F;
// The backends round differently, and a chaotic solver magnifies that. This early, it is still
// small.
static const double max_disagreement = 0.02; // the mean distance, in radii

typedef struct target {
    const char *name;
    silt_backend backend;
    uint32_t flags;
} target;

static const target targets[] = {{"compute", SILT_BACKEND_COMPUTE, 0},
                                 {"fragment", SILT_BACKEND_FRAGMENT, 0},
                                 {"fragment, ES", SILT_BACKEND_FRAGMENT, SILT_DEVICE_GLES}};

typedef struct solver_check {
    const silt_solver *solver;
    silt_device *device;
    int dimensions;
    silt_error error;
} solver_check;

typedef struct snapshots {
    silt_snapshot *early, *last;
} snapshots;

static void free_snapshots(snapshots *run) {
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

static bool simulate(solver_check *check, bool with_scenery, snapshots *run) {
    silt_world_desc desc = silt_world_defaults();
    desc.dimensions = check->dimensions;
    silt_world *world = silt_world_create(check->device, &desc, &check->error);
    silt_group *group = world && (!with_scenery || add_scenery(check, world))
                            ? silt_group_create(world, "check", check->solver, &check->error)
                            : NULL;
    const silt_generator *generator = silt_solver_generator(check->solver, 0);
    bool ok = group && silt_group_compile(group, &check->error) &&
              (generator && !(generator->flags & SILT_GENERATOR_TAKES_MESH)
                   ? silt_group_generate(group, radius, 1, &check->error)
                   : add_block(check, group));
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
    silt_world_destroy(world);
    return ok;
}

static bool repeats(solver_check *check, const silt_snapshot *a, const silt_snapshot *b) {
    const silt_field *field = NULL;
    for (size_t f = 0; (field = silt_solver_field(check->solver, f)); f++) {
        const void *first = silt_snapshot_field(a, field->name);
        size_t size = (size_t)silt_snapshot_count(a) * (field->type == SILT_VECTOR ? 12 : 4);
        if (silt_snapshot_count(a) != silt_snapshot_count(b) ||
            (first && memcmp(first, silt_snapshot_field(b, field->name), size) != 0)) {
            return silt_fail(&check->error, SILT_ERROR_SOLVER,
                             "it does not repeat: two runs differ in %s", field->name);
        }
    }
    return true;
}

static bool agrees(solver_check *check, const silt_snapshot *a, const silt_snapshot *b,
                   double *mean) {
    uint32_t count = silt_snapshot_count(a);
    if (count != silt_snapshot_count(b)) {
        return silt_fail(&check->error, SILT_ERROR_SOLVER,
                         "the targets disagree: %u and %u particles", count,
                         silt_snapshot_count(b));
    }
    const float(*x)[3] = silt_snapshot_field(a, "position");
    const float(*y)[3] = silt_snapshot_field(b, "position");
    for (uint32_t i = 0; i < count; i++) {
        *mean += length(vsub(from_floats(x[i]), from_floats(y[i]))) / radius / count;
    }
    return *mean <= max_disagreement ||
           silt_fail(&check->error, SILT_ERROR_SOLVER,
                     "the targets disagree, by %.2g radii a particle after %d frames", *mean,
                     COMPARED_FRAME);
}

// The first target to pass leaves its run as `reference`.
static bool try_target(solver_check *check, const char *name, snapshots *reference) {
    snapshots runs[3] = {0};
    double apart = 0;
    bool ok = simulate(check, false, &runs[0]) && simulate(check, true, &runs[1]) &&
              simulate(check, true, &runs[2]) && repeats(check, runs[1].last, runs[2].last) &&
              (!reference->early || agrees(check, reference->early, runs[1].early, &apart));
    printf("%-13s %dD  ", name, check->dimensions);
    if (!ok) {
        printf("FAILED: %s\n", check->error.message);
    } else if (reference->early) {
        printf("compiles, stays finite, repeats, and agrees within %.1g radii\n", apart);
    } else {
        printf("compiles, stays finite and repeats\n");
        *reference = runs[1];
        runs[1] = (snapshots){0};
    }
    fflush(stdout);
    for (size_t i = 0; i < SILT_COUNT(runs); i++) {
        free_snapshots(&runs[i]);
    }
    return ok;
}

static int check_targets(const options *given, const silt_solver *solver) {
    snapshots references[2] = {0};
    int tried = 0;
    bool passed = true;
    printf("%s: its tables are sound\n", silt_solver_name(solver));
    for (const target *on = targets; on < targets + SILT_COUNT(targets); on++) {
        solver_check check = {.solver = solver, .error.message = "the solver is compute-only"};
        silt_device_desc desc = device_desc_for(given);
        desc.backend = on->backend;
        desc.flags = on->flags | SILT_DEVICE_DEBUG | SILT_DEVICE_MINIMUM_LIMITS;
        if (on->backend == SILT_BACKEND_COMPUTE || !silt_solver_needs_compute(solver)) {
            check.device = silt_device_create(&desc, &check.error);
        }
        if (!check.device) {
            printf("%-13s not tried: %s\n", on->name, check.error.message);
        }
        for (check.dimensions = 2; check.device && check.dimensions <= 3;
             check.dimensions++, tried++) {
            passed &= try_target(&check, on->name, &references[check.dimensions - 2]);
        }
        silt_device_destroy(check.device);
    }
    free_snapshots(&references[0]);
    free_snapshots(&references[1]);
    puts(!tried ? "Nothing could be tried."
         : passed
             ? "It passes. That says nothing of its physics: try its step and its reach in a scene."
             : "It fails.");
    return passed && tried ? 0 : EXIT_FAILED;
}

int command_check(const options *given) {
    silt_error error;
    silt_registry *registry = open_registry(given, &error);
    const silt_solver *solver = registry ? find_solver(registry, given->operand, &error) : NULL;
    int status = solver ? check_targets(given, solver) : report_setup_failure(&error);
    silt_registry_destroy(registry);
    return status;
}
