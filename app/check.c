// `silt check`: a conformance run of a solver, on every kind of OpenGL that this machine has.
#include "base/random.h"
#include "base/vector.h"
#include "commands.h"
#include "setup.h"

#include <stdlib.h>

enum { FRAMES = 6, COMPARED_FRAME = 2 };

static const double frame_time = 1.0 / 120;
static const float radius = 0.02F;
// The backends round differently, and a chaotic solver magnifies that. This early, it is still
// small.
static const double most_disagreement = 0.02; // the mean distance, in radii

typedef struct target {
    const char *name;
    silt_backend backend;
    uint32_t flags;
} target;

static const target targets[] = {{"compute", SILT_BACKEND_COMPUTE, 0},
                                 {"fragment", SILT_BACKEND_FRAGMENT, 0},
                                 {"fragment, ES", SILT_BACKEND_FRAGMENT, SILT_DEVICE_GLES}};

typedef struct trial {
    const silt_solver *solver;
    silt_device *device;
    int dimensions;
    silt_error error;
} trial;

typedef struct outcome {
    silt_snapshot *early, *last;
} outcome;

static void free_outcome(outcome *run) {
    silt_snapshot_destroy(run->early);
    silt_snapshot_destroy(run->last);
    *run = (outcome){0};
}

// A block near the floor, off its lattice a little and moving every which way.
static bool add_block(trial *t, silt_group *group) {
    enum { COUNT = 216 };
    int side = t->dimensions == 2 ? 12 : 6;
    float x[COUNT][3];
    float v[COUNT][3];
    float radii[COUNT];
    uint64_t random = 1;
    for (int i = 0; i < COUNT; i++) {
        const int site[3] = {i % side, t->dimensions == 2 ? i / side : i / side % side,
                             i / side / side};
        for (int axis = 0; axis < 3; axis++) {
            float chance = (float)random_between(&random, -1, 1);
            x[i][axis] = radius * (1.1F + 2.05F * (float)site[axis] + 0.02F * chance);
            v[i][axis] = 0.5F * chance;
        }
        radii[i] = radius;
    }
    const silt_values values[] = {{"position", x}, {"velocity", v}, {"radius", radii}};
    return silt_group_add(group, COUNT, values, SILT_COUNT(values), &t->error);
}

// Kernels are compiled for what their scene has, so one scene has nothing and the other everything.
static bool add_scenery(trial *t, silt_world *world) {
    silt_collider_desc ball = silt_collider_defaults();
    ball.radius = 0.05F;
    ball.motion = (silt_motion){.position = {0.6F, 0.06F, 0.1F}};
    ball.measured = true;
    silt_collider_desc mesh = ball; // as a stretched sphere is
    mesh.scale[1] = 2;
    mesh.motion.position[1] = 0.8F;
    silt_force_desc drag = silt_force_defaults();
    return silt_collider_add(world, &ball, &t->error) &&
           silt_collider_add(world, &mesh, &t->error) && silt_force_add(world, &drag, &t->error);
}

static bool all_finite(trial *t, const silt_snapshot *state, int frame) {
    const uint32_t *ids = silt_snapshot_field(state, "id");
    const silt_field *field = NULL;
    for (size_t f = 0; (field = silt_solver_field(t->solver, f)); f++) {
        const float *values =
            field->type <= SILT_VECTOR ? silt_snapshot_field(state, field->name) : NULL;
        size_t words = field->type == SILT_VECTOR ? 3 : 1;
        for (size_t i = 0; values && i < words * silt_snapshot_count(state); i++) {
            if (!isfinite(values[i])) {
                return silt_fail(&t->error, SILT_ERROR_UNSTABLE,
                                 "in frame %d, the %s of particle %u is %g", frame, field->name,
                                 ids[i / words], values[i]);
            }
        }
    }
    return true;
}

static bool play(trial *t, bool with_scenery, outcome *run) {
    silt_world_desc desc = silt_world_defaults();
    desc.dimensions = t->dimensions;
    silt_world *world = silt_world_create(t->device, &desc, &t->error);
    silt_group *group = world && (!with_scenery || add_scenery(t, world))
                            ? silt_group_create(world, "check", t->solver, &t->error)
                            : NULL;
    bool fine = group && silt_group_compile(group, &t->error) &&
                (silt_solver_generates(t->solver) ? silt_group_generate(group, radius, 1, &t->error)
                                                  : add_block(t, group));
    for (int frame = 1; fine && frame <= FRAMES; frame++) {
        silt_snapshot *state = silt_world_step(world, frame_time, &t->error)
                                   ? silt_snapshot_create(group, &t->error)
                                   : NULL;
        fine = state && all_finite(t, state, frame);
        if (frame == COMPARED_FRAME || frame == FRAMES) {
            *(frame == FRAMES ? &run->last : &run->early) = state;
        } else {
            silt_snapshot_destroy(state);
        }
    }
    silt_world_destroy(world);
    return fine;
}

static bool repeats(trial *t, const silt_snapshot *a, const silt_snapshot *b) {
    const silt_field *field = NULL;
    for (size_t f = 0; (field = silt_solver_field(t->solver, f)); f++) {
        const void *first = silt_snapshot_field(a, field->name);
        size_t size = (size_t)silt_snapshot_count(a) * (field->type == SILT_VECTOR ? 12 : 4);
        if (silt_snapshot_count(a) != silt_snapshot_count(b) ||
            (first && memcmp(first, silt_snapshot_field(b, field->name), size) != 0)) {
            return silt_fail(&t->error, SILT_ERROR_SOLVER,
                             "it does not repeat: two runs differ in %s", field->name);
        }
    }
    return true;
}

static bool agrees(trial *t, const silt_snapshot *a, const silt_snapshot *b, double *mean) {
    uint32_t count = silt_snapshot_count(a);
    if (count != silt_snapshot_count(b)) {
        return silt_fail(&t->error, SILT_ERROR_SOLVER, "the targets disagree: %u and %u particles",
                         count, silt_snapshot_count(b));
    }
    const float(*x)[3] = silt_snapshot_field(a, "position");
    const float(*y)[3] = silt_snapshot_field(b, "position");
    for (uint32_t i = 0; i < count; i++) {
        *mean += length(vsub(from_floats(x[i]), from_floats(y[i]))) / radius / count;
    }
    return *mean <= most_disagreement ||
           silt_fail(&t->error, SILT_ERROR_SOLVER,
                     "the targets disagree, by %.2g radii a particle after %d frames", *mean,
                     COMPARED_FRAME);
}

// The first target to pass leaves its run as `reference`.
static bool try_target(trial *t, const char *name, outcome *reference) {
    outcome runs[3] = {0};
    double apart = 0;
    bool fine = play(t, false, &runs[0]) && play(t, true, &runs[1]) && play(t, true, &runs[2]) &&
                repeats(t, runs[1].last, runs[2].last) &&
                (!reference->early || agrees(t, reference->early, runs[1].early, &apart));
    printf("%-13s %dD  ", name, t->dimensions);
    if (!fine) {
        printf("FAILED: %s\n", t->error.message);
    } else if (reference->early) {
        printf("compiles, stays finite, repeats, and agrees within %.1g radii\n", apart);
    } else {
        printf("compiles, stays finite and repeats\n");
        *reference = runs[1];
        runs[1] = (outcome){0};
    }
    fflush(stdout);
    for (size_t i = 0; i < SILT_COUNT(runs); i++) {
        free_outcome(&runs[i]);
    }
    return fine;
}

static int check(const options *given, const silt_solver *solver) {
    outcome references[2] = {0};
    int tried = 0;
    bool passed = true;
    printf("%s: its tables are sound\n", silt_solver_name(solver));
    for (const target *on = targets; on < targets + SILT_COUNT(targets); on++) {
        trial t = {.solver = solver, .error.message = "the solver is compute-only"};
        silt_device_desc desc = device_desc_for(given);
        desc.backend = on->backend;
        desc.flags = on->flags | SILT_DEVICE_DEBUG | SILT_DEVICE_MINIMUM_LIMITS;
        if (on->backend == SILT_BACKEND_COMPUTE || !silt_solver_needs_compute(solver)) {
            t.device = silt_device_create(&desc, &t.error);
        }
        if (!t.device) {
            printf("%-13s not tried: %s\n", on->name, t.error.message);
        }
        for (t.dimensions = 2; t.device && t.dimensions <= 3; t.dimensions++, tried++) {
            passed &= try_target(&t, on->name, &references[t.dimensions - 2]);
        }
        silt_device_destroy(t.device);
    }
    free_outcome(&references[0]);
    free_outcome(&references[1]);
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
    int status = solver ? check(given, solver) : report_setup_failure(&error);
    silt_registry_destroy(registry);
    return status;
}
